/* declaration.c: find where declarations and declarators start and end. */
#include "tools/cc/rewrite/rules.h"

/* A } ends what came before, unless it closes an initialiser in a constructor's list. */
static bool separates(const struct token *token)
{
    if (token_is(token, ":"))
        return token_is_any(token->previous, "public private protected");
    if (token_is(token, "}"))
        return !token_is_any(token->next, ", {") || token->partner->previous->kind != TOKEN_NAME;
    return token_ends(token) || token_is_any(token, "; { ( [");
}

static struct token *skip_preamble(struct token *token)
{
    for (;;) {
        if (token_is(token, "template") && token_is(token->next, "<"))
            token = token_closing_angle(token->next)->next;
        else if (token_is(token, "extern") && token->next->kind == TOKEN_STRING)
            token = token->next->next;
        else if (token_is(token, "[") && token_is(token->next, "["))
            token = token_after(token);
        else
            return token;
    }
}

static struct token *preamble_start(struct token *token)
{
    while (!separates(token->previous)) {
        struct token *previous = token->previous;
        token = token_is_any(previous, ") ] }") ? previous->partner : previous;
    }
    return token;
}

struct token *declaration_start(struct token *token)
{
    token = preamble_start(token);
    /* In a macro's body the declaration starts after the macro's name and parameters. */
    if (token->directive == token && token_is(token->next, "define")) {
        struct token *name = token->next->next;
        token = token_is(name->next, "(") && token_touches_next(name) ? token_after(name->next) : name->next;
    }
    return skip_preamble(token);
}

struct token *find_in_declaration(struct token *start, const char *choices)
{
    struct token *found = token_find(start, format("; { %s", choices));
    return token_is_any(found, choices) ? found : &no_token;
}

static bool starts_function(struct token *start)
{
    return !token_is_any(start, "namespace struct class union enum typedef") &&
           !token_ends(find_in_declaration(start, "("));
}

struct token *enclosing_function(struct token *token)
{
    struct token *outermost = &no_token;
    for (struct token *bracket = token->parent; !token_ends(bracket); bracket = bracket->parent)
        if (token_is(bracket, "{") && starts_function(declaration_start(bracket)))
            outermost = declaration_start(bracket);
    return outermost;
}

struct token *enclosing_template(struct token *token)
{
    struct token *outermost = &no_token;
    for (; !token_ends(token); token = token->parent) {
        struct token *keyword = find_in_declaration(preamble_start(token), "template");
        if (token_is(keyword->next, "<"))
            outermost = keyword;
    }
    return outermost;
}

struct token *declarator_end(struct token *token)
{
    for (token = token_find(token, ", ; <"); token_is(token, "<");)
        token = token_find(token_closing_angle(token), ", ; <");
    return token;
}
