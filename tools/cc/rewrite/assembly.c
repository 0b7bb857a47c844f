/* assembly.c: double the % of registers in inline PTX. nvcc takes "%laneid" as it stands; to clang it is an operand. */
#include "tools/cc/rewrite/rules.h"

#include <ctype.h>
#include <string.h>

/* One letter before a digit or [ is a modifier in the host's assembly ("%k0"), but a register in PTX that declares its
 * own ("%r0"). */
static bool names_register(const char *name, bool declares_registers)
{
    if (!isalpha((unsigned char)name[0]) && name[0] != '_')
        return false;
    return declares_registers || (!isdigit((unsigned char)name[1]) && name[1] != '[');
}

static void escape_registers(struct token *string, bool declares_registers)
{
    const char *spelling = token_spelling(string);
    struct text escaped = {0};
    for (const char *c = spelling; *c; c++) {
        append_bytes(&escaped, c, 1);
        if (c[0] == '%' && c[1] == '%')
            append_bytes(&escaped, ++c, 1);
        else if (c[0] == '%' && names_register(c + 1, declares_registers))
            append(&escaped, "%");
    }
    if (escaped.length > string->length)
        replace_token(string, escaped.bytes);
}

static void rewrite_template(struct token *first, const struct token *colon)
{
    bool declares_registers = false;
    for (const struct token *token = first; token != colon && !token_ends(token); token = token->next)
        declares_registers |= memmem(token->start, token->length, ".reg", strlen(".reg")) != NULL;
    for (struct token *token = first; token != colon && !token_ends(token); token = token->next)
        if (token->kind == TOKEN_STRING)
            escape_registers(token, declares_registers);
}

void rewrite_assembly(struct tokens *tokens)
{
    FOR_EACH_TOKEN (token, tokens) {
        if (!token_is_any(token, "asm __asm __asm__"))
            continue;
        struct token *opening = token->next;
        if (token_is_any(opening, "volatile __volatile __volatile__"))
            opening = opening->next;
        if (!token_is(opening, "("))
            continue;
        /* Without operands, % means nothing to clang. */
        const struct token *colon = token_find(opening->next, ": ::");
        if (!token_ends(colon))
            rewrite_template(opening->next, colon);
    }
}
