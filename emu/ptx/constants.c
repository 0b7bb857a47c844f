/* constants.c: PTX's literals and constant expressions, which are nearly C's on 64-bit integers and doubles. */
#include "emu/abi/abi.h"
#include "emu/ptx/lexer.h"

#include <errno.h>
#include <locale.h>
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

static int precedence_of(struct token token)
{
#define OPERATOR(text, precedence, result, is_unsigned) {text, precedence},
    static const struct {
        const char *text;
        int precedence;
    } operators[] = {BINARY_OPERATORS(OPERATOR)};
#undef OPERATOR
    if (token.kind != TOKEN_PUNCTUATION || *token.text == ',' || *token.text == ';')
        return 0;
    for (size_t i = 0; i < COUNT_OF(operators); i++)
        if (token_is(token, operators[i].text))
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

static uint64_t integer_in(struct lexer *lexer, struct term term)
{
    if (term.kind != TERM_INTEGER)
        REFUSE(lexer, "a real constant stands where an integer must");
    return term.number;
}

static struct term apply_to_integers(struct lexer *lexer, struct token token, struct term first, struct term second)
{
    uint64_t a = integer_in(lexer, first), b = integer_in(lexer, second);
    int64_t sa = (int64_t)a, sb = (int64_t)b;
    bool left = first.is_unsigned, either = left || second.is_unsigned;
    if (b == 0 && strchr("/%", *token.text))
        REFUSE(lexer, "a constant is divided by zero");
#define OPERATOR(text, precedence, result, is_unsigned)                                                                \
    if (token_is(token, text))                                                                                         \
        return integer_term(result, is_unsigned);
    BINARY_OPERATORS(OPERATOR)
#undef OPERATOR
    abort();
}

static struct term apply_to_reals(struct lexer *lexer, struct token token, struct term first, struct term second)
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
        if (token_is(token, operators[i].text))
            return operators[i].result;
    REFUSE(lexer, "'%.*s' takes no real constants", SPELLING(token));
}

static struct term parse_literal(struct lexer *lexer)
{
    enum { SINGLE_DIGITS = 8, DOUBLE_DIGITS = 16, LOWER_CASE = 0x20 };
    struct token token = cushim_ptx_advance(lexer);
    const char *text = token.text;
    int radix_letter = text[0] == '0' && token.length > 2 ? text[1] | LOWER_CASE : 0;
    char *end = NULL;
    struct term term = {.kind = TERM_INTEGER};
    if (radix_letter == 'f' || radix_letter == 'd') {
        term.kind = radix_letter == 'f' ? TERM_SINGLE : TERM_DOUBLE;
        term.number = strtoull(text + 2, &end, 16);
        if (token.length - 2 != (radix_letter == 'f' ? SINGLE_DIGITS : DOUBLE_DIGITS))
            end = NULL;
    } else {
        errno = 0;
        term.number = radix_letter == 'b' ? strtoull(text + 2, &end, 2) : strtoull(text, &end, 0);
        if (radix_letter != 'x' && end < text + token.length && *end != 'U' &&
            strchr(".eE", text[strspn(text, "0123456789")])) {
            locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
            term = real_term(strtod_l(text, &end, plain));
            freelocale(plain);
        } else if (errno == ERANGE) {
            cushim_ptx_refuse_at(lexer, token.line, "%.*s has more than 64 bits", SPELLING(token));
        } else {
            term.is_unsigned = *end == 'U' || term.number > INT64_MAX;
            end += *end == 'U';
        }
    }
    if (end != text + token.length)
        cushim_ptx_refuse_at(lexer, token.line, "'%.*s' is not a number", SPELLING(token));
    return term;
}

static struct term parse_unary(struct lexer *lexer);

static struct term parse_prefixed(struct lexer *lexer)
{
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
        cushim_ptx_refuse_token(lexer, "an operand");
    bool is_unsigned = accept_token(lexer, ".u64");
    if (is_unsigned || accept_token(lexer, ".s64")) {
        cushim_ptx_expect(lexer, ")");
        return integer_term(integer_in(lexer, parse_unary(lexer)), is_unsigned);
    }
    struct term term = cushim_ptx_constant(lexer);
    cushim_ptx_expect(lexer, ")");
    return term;
}

static struct term parse_unary(struct lexer *lexer)
{
    if (lexer->token.kind == TOKEN_NUMBER)
        return parse_literal(lexer);
    descend(lexer);
    struct term term = parse_prefixed(lexer);
    ascend(lexer);
    return term;
}

static struct term parse_binary(struct lexer *lexer, int above)
{
    struct term left = parse_unary(lexer);
    while (precedence_of(lexer->token) > above) {
        struct token token = cushim_ptx_advance(lexer);
        struct term right = parse_binary(lexer, precedence_of(token));
        bool are_reals = left.kind == TERM_DOUBLE && right.kind == TERM_DOUBLE;
        left = (are_reals ? apply_to_reals : apply_to_integers)(lexer, token, left, right);
    }
    return left;
}

struct term cushim_ptx_constant(struct lexer *lexer)
{
    struct term term = parse_binary(lexer, 0);
    if (!accept_token(lexer, "?"))
        return term;
    descend(lexer);
    struct term yes = cushim_ptx_constant(lexer);
    cushim_ptx_expect(lexer, ":");
    struct term no = cushim_ptx_constant(lexer);
    ascend(lexer);
    return integer_in(lexer, term) ? yes : no;
}

uint64_t cushim_ptx_integer(struct lexer *lexer)
{
    return integer_in(lexer, cushim_ptx_constant(lexer));
}

unsigned cushim_ptx_count(struct lexer *lexer, const char *wanted)
{
    struct token token = lexer->token;
    if (token.kind == TOKEN_NUMBER) {
        struct term term = parse_literal(lexer);
        if (term.kind == TERM_INTEGER && term.number <= UINT32_MAX)
            return (unsigned)term.number;
    }
    lexer->token = token;
    cushim_ptx_refuse_token(lexer, wanted);
}
