/* shared_variables.c: declarations of __shared__ variables that nvcc takes and clang refuses. */
#include "tools/cc/rewrite/rules.h"

static struct token *find_specifier(struct token *shared, const char *specifier)
{
    for (struct token *token = shared; token->kind == TOKEN_NAME; token = token->previous) {
        if (token_is(token, specifier))
            return token;
        if (token_is(token->previous, ")") &&
            token_is_any(token_before(token->previous), "__align__ alignas __attribute__"))
            token = token->previous->partner;
    }
    for (struct token *token = shared; token->kind == TOKEN_NAME; token = token->next)
        if (token_is(token, specifier))
            return token;
    return NULL;
}

/* The [ of the first dimension of the declarator that `end` ends, or a TOKEN_END for a scalar. */
static struct token *first_dimension(const struct token *end)
{
    struct token *last = end->previous;
    if (!token_is(last, "]"))
        return &no_token;
    while (token_is(token_before(last), "]"))
        last = token_before(last);
    return last->partner;
}

/* nvcc takes `extern __shared__ int values[32]`, or a scalar, as an ordinary definition. With a size of 0 or 1 the
 * program means to run on into the dynamic bytes, which follow the static ones. */
static void rewrite_extern(struct token *shared, struct token *keyword, const struct token *semicolon)
{
    bool all_sized = true;
    for (struct token *end = shared; end != semicolon && !token_ends(end);) {
        end = declarator_end(end->next);
        struct token *bracket = first_dimension(end);
        bool nominal = token_is_any(bracket->next, "0 1") && bracket->next->next == bracket->partner;
        if (nominal)
            replace_token(bracket->next, "");
        /* A declarator that ends in ) is hidden by an attribute or a macro. */
        all_sized &= !nominal && !token_is(bracket->next, "]") && !token_is(end->previous, ")");
    }
    if (all_sized)
        replace_token(keyword, "");
}

void rewrite_shared_variables(struct tokens *tokens)
{
    FOR_EACH_TOKEN (token, tokens) {
        if (!token_is(token, "__shared__") || token_is(token->previous, "define"))
            continue;
        struct token *device = find_specifier(token, "__device__"), *semicolon = token_find(token, ";");
        if (device)
            replace_token(device, "");
        if (find_specifier(token, "extern") && !token_ends(semicolon))
            rewrite_extern(token, find_specifier(token, "extern"), semicolon);
    }
}

static void wrap_in_union(struct token *name, struct token *semicolon)
{
    const char *wrapped = "union cushim_union_@ { cushim_type_@ value; __device__ cushim_union_@() {} "
                          "__device__ ~cushim_union_@() {} }; static __shared__ cushim_union_@ cushim_shared_@; "
                          "constexpr cushim_type_@ &@ = cushim_shared_@.value;";
    insert_before(name, "cushim_type_");
    insert_after(semicolon, replace_all(wrapped, "@", token_spelling(name)));
}

/* The declaration becomes a typedef, and each variable the member of a union whose constructor does nothing. */
bool leave_unconstructed(struct token *shared)
{
    struct token *semicolon = token_find(shared, "; =");
    if (shared->replacement || !token_is(semicolon, ";"))
        return false;
    replace_token(shared, "typedef");
    if (find_specifier(shared, "static"))
        replace_token(find_specifier(shared, "static"), "");
    for (struct token *end = shared; end != semicolon && !token_ends(end);) {
        end = declarator_end(end->next);
        struct token *name = end->previous;
        while (token_is(name, "]"))
            name = token_before(name);
        if (name->kind == TOKEN_NAME)
            wrap_in_union(name, semicolon);
    }
    return true;
}
