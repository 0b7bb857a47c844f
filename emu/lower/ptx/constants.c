/* constants.c: PTX's literals and constant expressions, which are C's on 64-bit integers. */
#include "emu/abi.h"
#include "emu/lower/ptx/syntax.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* OPERATOR(text, precedence, result of a and b, or of sa and sb, their signed forms) */
#define BINARY_OPERATORS(OPERATOR)                                                                                     \
    OPERATOR("||", 1, a || b)                                                                                          \
    OPERATOR("&&", 2, (a && b))                                                                                        \
    OPERATOR("|", 3, a | b)                                                                                            \
    OPERATOR("^", 4, a ^ b)                                                                                            \
    OPERATOR("&", 5, (a & b))                                                                                          \
    OPERATOR("==", 6, a == b)                                                                                          \
    OPERATOR("!=", 6, a != b)                                                                                          \
    OPERATOR("<", 7, sa < sb)                                                                                          \
    OPERATOR("<=", 7, sa <= sb)                                                                                        \
    OPERATOR(">", 7, sa > sb)                                                                                          \
    OPERATOR(">=", 7, sa >= sb)                                                                                        \
    OPERATOR("<<", 8, a << (b & 63))                                                                                   \
    OPERATOR(">>", 8, sa >> (b & 63))                                                                                  \
    OPERATOR("+", 9, a + b)                                                                                            \
    OPERATOR("-", 9, a - b)                                                                                            \
    OPERATOR("*", 10, (a * b))                                                                                         \
    OPERATOR("/", 10, sb == -1 ? -a : (uint64_t)(sa / sb))                                                             \
    OPERATOR("%", 10, a % b)

static int precedence_of(const char *token)
{
#define OPERATOR(text, precedence, result) {text, precedence},
    static const struct {
        const char *text;
        int precedence;
    } operators[] = {BINARY_OPERATORS(OPERATOR)};
#undef OPERATOR
    for (size_t i = 0; i < COUNT_OF(operators); i++)
        if (strcmp(token, operators[i].text) == 0)
            return operators[i].precedence;
    return 0;
}

static uint64_t apply(const struct lexer *lexer, const char *token, uint64_t a, uint64_t b)
{
    int64_t sa = (int64_t)a, sb = (int64_t)b;
    if (b == 0 && strchr("/%", *token))
        reject(lexer->site, "a constant is divided by zero");
#define OPERATOR(text, precedence, result)                                                                             \
    if (strcmp(token, text) == 0)                                                                                      \
        return result;
    BINARY_OPERATORS(OPERATOR)
#undef OPERATOR
    abort();
}

static struct term parse_literal(struct lexer *lexer)
{
    const char *text = next_token(lexer);
    char *end = NULL;
    int radix_letter = text[0] == '0' ? tolower(text[1]) : 0;
    struct term term = {.kind = TERM_INTEGER};
    if (radix_letter == 'f' || radix_letter == 'd') {
        term.kind = radix_letter == 'f' ? TERM_SINGLE : TERM_DOUBLE;
        term.number = strtoull(text + 2, &end, 16);
    } else if (radix_letter != 'x' && strpbrk(text, ".eE")) {
        double real = strtod(text, &end);
        term.kind = TERM_DOUBLE;
        memcpy(&term.number, &real, sizeof real);
    } else {
        term.number = radix_letter == 'b' ? strtoull(text + 2, &end, 2) : strtoull(text, &end, 0);
        end += *end == 'U';
    }
    if (*end)
        reject(lexer->site, "'%s' is not a number", text);
    return term;
}

static uint64_t integer_in(const struct lexer *lexer, struct term term)
{
    if (term.kind != TERM_INTEGER)
        reject(lexer->site, "cushim lacks arithmetic on real constants");
    return term.number;
}

static struct term integer_term(uint64_t number)
{
    return (struct term){.kind = TERM_INTEGER, .number = number};
}

static struct term parse_unary(struct lexer *lexer)
{
    if (lexer->kind == TOKEN_NUMBER)
        return parse_literal(lexer);
    if (accept_token(lexer, "WARP_SZ"))
        return integer_term(CUSHIM_WARP_SIZE);
    if (accept_token(lexer, "+"))
        return parse_unary(lexer);
    if (accept_token(lexer, "~"))
        return integer_term(~integer_in(lexer, parse_unary(lexer)));
    if (accept_token(lexer, "!"))
        return integer_term(!integer_in(lexer, parse_unary(lexer)));
    if (accept_token(lexer, "-")) {
        struct term term = parse_unary(lexer);
        uint64_t sign = UINT64_C(1) << (term.kind == TERM_SINGLE ? 31 : 63);
        term.number = term.kind == TERM_INTEGER ? -term.number : term.number ^ sign;
        return term;
    }
    if (!accept_token(lexer, "("))
        reject_token(lexer, "an operand");
    struct term term = parse_constant(lexer);
    expect_token(lexer, ")");
    return term;
}

static struct term parse_binary(struct lexer *lexer, int above)
{
    struct term left = parse_unary(lexer);
    while (precedence_of(lexer->text) > above) {
        const char *token = next_token(lexer);
        uint64_t right = integer_in(lexer, parse_binary(lexer, precedence_of(token)));
        left.number = apply(lexer, token, integer_in(lexer, left), right);
    }
    return left;
}

struct term parse_constant(struct lexer *lexer)
{
    struct term term = parse_binary(lexer, 0);
    if (!accept_token(lexer, "?"))
        return term;
    struct term yes = parse_constant(lexer);
    expect_token(lexer, ":");
    struct term no = parse_constant(lexer);
    return integer_in(lexer, term) ? yes : no;
}

uint64_t parse_integer(struct lexer *lexer)
{
    return integer_in(lexer, parse_constant(lexer));
}
