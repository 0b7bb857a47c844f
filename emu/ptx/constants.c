/* constants.c: PTX's literals and constant expressions, which are nearly C's on 64-bit integers and doubles. */
#include "emu/abi/abi.h"
#include "emu/ptx/lexer.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* OPERATOR(text, precedence, result, whether that is unsigned). The operands are a and b, or sa and sb as signed;
 * `left` is whether the first is unsigned, and `either` whether one is. */
#define BINARY_OPERATORS(OPERATOR)                                                                                     \
    OPERATOR("||", 1, a || b, false)                                                                                   \
    OPERATOR("&&", 2, (a && b), false)                                                                                 \
    OPERATOR("|", 3, a | b, either)                                                                                    \
    OPERATOR("^", 4, a ^ b, either)                                                                                    \
    OPERATOR("&", 5, (a & b), either)                                                                                  \
    OPERATOR("==", 6, a == b, false)                                                                                   \
    OPERATOR("!=", 6, a != b, false)                                                                                   \
    OPERATOR("<", 7, either ? a < b : sa < sb, false)                                                                  \
    OPERATOR("<=", 7, either ? a <= b : sa <= sb, false)                                                               \
    OPERATOR(">", 7, either ? a > b : sa > sb, false)                                                                  \
    OPERATOR(">=", 7, either ? a >= b : sa >= sb, false)                                                               \
    OPERATOR("<<", 8, a << (b & 63), left)                                                                             \
    OPERATOR(">>", 8, left ? a >> (b & 63) : (uint64_t)(sa >> (b & 63)), left)                                         \
    OPERATOR("+", 9, a + b, either)                                                                                    \
    OPERATOR("-", 9, a - b, either)                                                                                    \
    OPERATOR("*", 10, (a * b), either)                                                                                 \
    OPERATOR("/", 10, either ? a / b : sb == -1 ? -a : (uint64_t)(sa / sb), either)                                    \
    OPERATOR("%", 10, a % b, true)

static int precedence_of(const char *token)
{
#define OPERATOR(text, precedence, result, is_unsigned) {text, precedence},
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

static struct term integer_term(uint64_t number, bool is_unsigned)
{
    return (struct term){.kind = TERM_INTEGER, .number = number, .is_unsigned = is_unsigned};
}

static struct term real_term(double real)
{
    struct term term = {.kind = TERM_DOUBLE};
    memcpy(&term.number, &real, sizeof real);
    return term;
}

static uint64_t integer_in(const struct lexer *lexer, struct term term)
{
    if (term.kind != TERM_INTEGER)
        refuse(lexer->site, "a real constant stands where an integer must");
    return term.number;
}

static struct term apply_to_integers(const struct lexer *lexer, const char *token, struct term first,
                                     struct term second)
{
    uint64_t a = integer_in(lexer, first), b = integer_in(lexer, second);
    int64_t sa = (int64_t)a, sb = (int64_t)b;
    bool left = first.is_unsigned, either = left || second.is_unsigned;
    if (b == 0 && strchr("/%", *token))
        refuse(lexer->site, "a constant is divided by zero");
#define OPERATOR(text, precedence, result, is_unsigned)                                                                \
    if (strcmp(token, text) == 0)                                                                                      \
        return integer_term(result, is_unsigned);
    BINARY_OPERATORS(OPERATOR)
#undef OPERATOR
    abort();
}

static struct term apply_to_reals(const struct lexer *lexer, const char *token, struct term first, struct term second)
{
    double a, b;
    memcpy(&a, &first.number, sizeof a);
    memcpy(&b, &second.number, sizeof b);
    const struct {
        const char *text;
        struct term result;
    } operators[] = {
        {"+", real_term(a + b)},
        {"-", real_term(a - b)},
        {"*", real_term(a * b)},
        {"/", real_term(a / b)},
        {"==", integer_term(a == b, false)},
        {"!=", integer_term(a != b, false)},
        {"<", integer_term(a < b, false)},
        {"<=", integer_term(a <= b, false)},
        {">", integer_term(a > b, false)},
        {">=", integer_term(a >= b, false)},
    };
    for (size_t i = 0; i < COUNT_OF(operators); i++)
        if (strcmp(token, operators[i].text) == 0)
            return operators[i].result;
    refuse(lexer->site, "'%s' takes no real constants", token);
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
        term = real_term(strtod(text, &end));
    } else {
        term.number = radix_letter == 'b' ? strtoull(text + 2, &end, 2) : strtoull(text, &end, 0);
        term.is_unsigned = *end == 'U' || term.number > INT64_MAX;
        end += *end == 'U';
    }
    if (*end)
        refuse(lexer->site, "'%s' is not a number", text);
    return term;
}

static struct term parse_unary(struct lexer *lexer)
{
    if (lexer->kind == TOKEN_NUMBER)
        return parse_literal(lexer);
    if (accept_token(lexer, "WARP_SZ"))
        return integer_term(CUSHIM_WARP_SIZE, false);
    if (accept_token(lexer, "+"))
        return parse_unary(lexer);
    if (accept_token(lexer, "~"))
        return integer_term(~integer_in(lexer, parse_unary(lexer)), true);
    if (accept_token(lexer, "!"))
        return integer_term(!integer_in(lexer, parse_unary(lexer)), false);
    if (accept_token(lexer, "-")) {
        struct term term = parse_unary(lexer);
        uint64_t sign = UINT64_C(1) << (term.kind == TERM_SINGLE ? 31 : 63);
        term.number = term.kind == TERM_INTEGER ? -term.number : term.number ^ sign;
        return term;
    }
    if (!accept_token(lexer, "("))
        reject_token(lexer, "an operand");
    bool is_unsigned = accept_token(lexer, ".u64");
    if (is_unsigned || accept_token(lexer, ".s64")) {
        expect_token(lexer, ")");
        return integer_term(integer_in(lexer, parse_unary(lexer)), is_unsigned);
    }
    struct term term = parse_constant(lexer);
    expect_token(lexer, ")");
    return term;
}

static struct term parse_binary(struct lexer *lexer, int above)
{
    struct term left = parse_unary(lexer);
    while (precedence_of(lexer->text) > above) {
        const char *token = next_token(lexer);
        struct term right = parse_binary(lexer, precedence_of(token));
        bool are_reals = left.kind == TERM_DOUBLE && right.kind == TERM_DOUBLE;
        left = (are_reals ? apply_to_reals : apply_to_integers)(lexer, token, left, right);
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
