/* shared_variables.c: declarations of __shared__ variables that nvcc takes and clang refuses. */
#include "tools/cc/rewrite/declaration.h"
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

/* Dynamic shared memory has no size for clang, and is always an array: `int values[32]` loses its size, and
 * `int *pointer` becomes a reference to the first element of one. */
static void make_unsized(struct token *end, struct token *semicolon)
{
    struct token *last = end->previous;
    if (token_is(last, "]")) {
        while (token_is(token_before(last), "]"))
            last = token_before(last);
        if (!token_ends(last->partner))
            cut_tokens(last->partner->next, last);
    } else if (last->kind == TOKEN_NAME && token_is(last->parent, "{")) {
        const char *name = token_spelling(last);
        replace_token(last, format("cushim_dynamic_%s[]", name));
        insert_after(semicolon, format(" auto &%s = cushim_dynamic_%s[0];", name, name));
    }
}

void rewrite_shared_variables(struct tokens *tokens)
{
    FOR_EACH_TOKEN (token, tokens) {
        if (!token_is(token, "__shared__") || token_is(token->previous, "define"))
            continue;
        struct token *device = find_specifier(token, "__device__"), *semicolon = token_find(token, ";");
        if (device)
            replace_token(device, "");
        if (!find_specifier(token, "extern") || token_ends(semicolon))
            continue;
        for (struct token *end = token; end != semicolon && !token_ends(end);) {
            end = declarator_end(end->next);
            make_unsized(end, semicolon);
        }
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
        wrap_in_union(name, semicolon);
    }
    return true;
}
