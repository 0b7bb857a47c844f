/* scope.c: the namespaces around a token. */
#include "tools/cc/portable/passes.h"

/* What lies between `namespace` and this brace. Its first token is a TOKEN_END if the brace opens something else. */
static struct span namespace_head(struct token *brace)
{
    struct token *token = brace->previous;
    while (!token_is(token, "namespace") && (token->kind == TOKEN_NAME || token_is_any(token, ":: ) ]")))
        token = token_before(token);
    return (struct span){token_is(token, "namespace") ? token->next : &no_token, brace};
}

bool is_at_namespace_scope(const struct token *token)
{
    struct token *brace = token->parent;
    return token_ends(brace) || brace->previous->kind == TOKEN_STRING || !token_ends(namespace_head(brace).first);
}

const char *namespace_prefix(const struct token *token, bool mangled)
{
    if (token_ends(token->parent))
        return mangled ? "" : "::";
    const char *prefix = namespace_prefix(token->parent, mangled);
    struct span head = namespace_head(token->parent);
    for (struct token *name = head.first; is_before(name = after_attributes(name), head.end); name = name->next) {
        if (token_is_any(name, ":: inline"))
            continue;
        prefix = mangled ? format("%s%u%s", prefix, name->length, token_spelling(name))
                         : format("%s%s::", prefix, token_spelling(name));
    }
    return prefix;
}
