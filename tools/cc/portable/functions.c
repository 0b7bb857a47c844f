/* functions.c: in device functions, redirects the C library to the device's own, and names what this engine lacks. */
#include "tools/cc/portable/passes.h"
#include "tools/cc/rewrite/rules.h"

static void refuse(struct unit *unit, const struct token *token, const char *feature)
{
    report_at(&unit->tokens, token, "error",
              format("the portable engine lacks %s; use the simd or fiber engine", feature));
    unit->failed = true;
}

static void redirect_call(struct token *name)
{
    struct token *first = token_is(name->previous, "::") ? name->previous : name;
    if (first != name && token_is(first->previous, "std"))
        first = token_is(first->previous->previous, "::") ? first->previous->previous : first->previous;
    const struct token *before = first->previous;
    bool follows_name = before->kind == TOKEN_NAME && !token_is_any(before, "return else do");
    if (follows_name || token_is_any(before, ". ->") || (first != name && token_is(before, ">")))
        return;
    cut_tokens(first, name);
    replace_token(name, format(" cushim::portable::%s", token_spelling(name)));
}

/* An empty statement only holds the compiler back. */
static bool is_instruction(struct token *keyword)
{
    const struct token *text = token_find(keyword, "(")->next;
    return !token_is(text, "\"\"") || text->next->kind == TOKEN_STRING;
}

/* In a function that is also __host__, assembly and launches are taken to be the host's. */
static void rewrite_token(struct unit *unit, struct token *token, bool device_only)
{
    struct chevrons chevrons;
    if (token_is_any(token, "printf malloc free clock __assert_fail") && token_is(token->next, "("))
        redirect_call(token);
    else if (device_only && token_is_any(token, "asm __asm __asm__") && is_instruction(token))
        refuse(unit, token, "inline PTX");
    else if (device_only && find_chevrons(token, &chevrons))
        refuse(unit, token, "launches from device code");
    /* To a host compiler it would promise that no other thread writes there during a barrier. */
    else if (token_is_any(token, "__restrict __restrict__") && token->next->kind == TOKEN_NAME)
        replace_token(token, "");
}

void rewrite_device_functions(struct unit *unit)
{
    FOR_EACH_ENTITY (entity, unit) {
        const struct declaration *function = &entity->declaration;
        bool device_only = !declaration_has(function, "__host__");
        if (entity->is_device_code)
            FOR_EACH_IN (token, ((struct span){function->name.end, function->body.end}))
                rewrite_token(unit, token, device_only);
    }
}
