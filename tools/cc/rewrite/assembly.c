/* assembly.c: double the % of registers in inline PTX. nvcc takes "%laneid" as it stands; to clang it is an operand. */
#include "tools/cc/rewrite/rules.h"

#include <ctype.h>

/* One letter before a digit or [ is an operand's modifier, as in "%k0". */
static bool names_register(const char *name)
{
    return (isalpha((unsigned char)name[0]) || name[0] == '_') && !isdigit((unsigned char)name[1]) && name[1] != '[';
}

static void escape_registers(struct token *string)
{
    const char *spelling = token_spelling(string);
    struct text escaped = {0};
    for (const char *c = spelling; *c; c++) {
        append_bytes(&escaped, c, 1);
        if (c[0] == '%' && c[1] == '%')
            append_bytes(&escaped, ++c, 1);
        else if (c[0] == '%' && names_register(c + 1))
            append(&escaped, "%");
    }
    if (escaped.length > string->length)
        replace_token(string, escaped.bytes);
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
        for (struct token *part = opening->next; !token_ends(colon) && !token_ends(part) && part != colon;
             part = part->next)
            if (part->kind == TOKEN_STRING)
                escape_registers(part);
    }
}
