/* references.c: point texture and surface references, which CUDA 12 removed, at their stand-ins in runtime/compat.
 *
 *     static texture<float, 2> image;
 *     static __device__ cushim_texture<float, 2> image; CUSHIM_REFERENCE(image)
 */
#include "tools/cc/rewrite/rules.h"

static bool defines_own_type(const struct tokens *tokens)
{
    FOR_EACH_TOKEN (token, tokens)
        if (token_is_any(token, "texture surface") && token_is_any(token->previous, "struct class using") &&
            token_is_any(token->next, "{ : ; ="))
            return true;
    return false;
}

/* What follows the type, if `token` starts a reference's type; or null. */
static struct token *declarator_after(struct token *token)
{
    if (!token_is_any(token, "texture surface") || !token_is(token->next, "<") ||
        token_is_any(token->previous, ". -> ::"))
        return NULL;
    struct token *closing = token_closing_angle(token->next), *declarator = closing->next;
    /* Comparisons of a variable of that name are joined by these. */
    if (token_find(token->next, "& | ? >") != closing && !token_is(closing->previous, ">"))
        return NULL;
    return declarator->kind == TOKEN_NAME || token_is_any(declarator, "& *") ? declarator : NULL;
}

static bool has_specifier(const struct token *type, const char *specifier)
{
    for (const struct token *token = type->previous; token->kind == TOKEN_NAME; token = token->previous)
        if (token_is(token, specifier))
            return true;
    return false;
}

static void declare_variables(struct token *type, struct token *first)
{
    if (token_is(type->parent, "(") || has_specifier(type, "typedef") || first->kind != TOKEN_NAME)
        return;
    if (!has_specifier(type, "__device__"))
        insert_before(type, "__device__ ");
    struct token *semicolon = token_find(first, ";");
    if (has_specifier(type, "extern") || token_ends(semicolon))
        return;
    for (struct token *name = first; name->kind == TOKEN_NAME && name != semicolon->next;
         name = token_find(name, ", ;")->next)
        insert_after(semicolon, format(" CUSHIM_REFERENCE(%s)", token_spelling(name)));
}

void rewrite_texture_references(struct tokens *tokens)
{
    if (defines_own_type(tokens))
        return;
    FOR_EACH_TOKEN (token, tokens) {
        struct token *declarator = declarator_after(token);
        if (declarator) {
            replace_token(token, format("cushim_%s", token_spelling(token)));
            declare_variables(token, declarator);
        }
    }
}
