/* lambdas.c: answer nvcc's traits of extended lambdas.
 *
 * No trait of clang's tells what qualifiers a lambda has, but the name of its type tells where it stands. So each use
 * of a trait gets the places of the lambdas for which it holds, and <cushim/lambda_traits.h> looks the type up.
 *
 *     auto f = [] __device__(int i) {};                     on line 7 of app.cu
 *     __nv_is_extended_device_lambda_closure_type(F)
 *     __cushim_is_lambda_at("/app.cu:7:", F)
 */
#include "tools/cc/rewrite/imitation.h"
#include "tools/cc/rewrite/rules.h"

/* What a stretch of tokens holds. */
enum marks { ON_HOST = 1, ON_DEVICE = 2, STARTS_LAMBDA = 4, NAMES_RESULT = 8 };

/* Sources are not preprocessed, so a macro has the marks of all its definitions. */
struct macro {
    const char *name;
    unsigned marks;
};

struct macros {
    LIST(struct macro);
};

static struct macro *find_macro(const struct macros *macros, const struct token *name)
{
    for (size_t i = 0; name->kind == TOKEN_NAME && i < macros->count; i++)
        if (token_is(name, macros->items[i].name))
            return &macros->items[i];
    return NULL;
}

static unsigned marks_of_name(const struct macros *macros, const struct token *name)
{
    const struct macro *macro = find_macro(macros, name);
    return macro ? macro->marks : 0;
}

/* Of the head of a lambda that starts at `token`, with its captures or with a macro that holds them; or 0. */
static unsigned marks_of_lambda(const struct macros *macros, struct token *token)
{
    unsigned marks = token_is(token, "[") ? STARTS_LAMBDA : marks_of_name(macros, token);
    if (!(marks & STARTS_LAMBDA))
        return 0;
    for (token = token_after(token); token->kind == TOKEN_NAME; token = token->next)
        marks |= marks_of_name(macros, token) & (ON_HOST | ON_DEVICE);
    if (!(marks & ON_DEVICE))
        return 0;
    return marks | (token_is(token_find(token, "-> { ;"), "->") ? NAMES_RESULT : 0);
}

/* Those of a lambda that it holds, or else of a body that has nothing but names. */
static unsigned marks_of_definition(const struct macros *macros, struct token *name)
{
    unsigned qualifiers = 0;
    bool has_only_names = true;
    for (struct token *token = name->next; !token_ends(token); token = token->next) {
        unsigned lambda = marks_of_lambda(macros, token);
        if (lambda)
            return lambda;
        qualifiers |= marks_of_name(macros, token);
        has_only_names &= token->kind == TOKEN_NAME;
    }
    return has_only_names ? qualifiers : 0;
}

/* Returns whether any macro gained a mark, which others may then get from it. */
static bool mark_macros(struct macros *macros, const struct source *sources)
{
    bool grew = false;
    FOR_EACH_MENTION (token, sources, "define") {
        unsigned marks = token->previous == token->directive ? marks_of_definition(macros, token->next) : 0;
        if (!(marks & ~marks_of_name(macros, token->next)))
            continue;
        if (!find_macro(macros, token->next))
            APPEND(macros, (struct macro){token_spelling(token->next), 0});
        find_macro(macros, token->next)->marks |= marks;
        grew = true;
    }
    return grew;
}

/* A lambda in a function that only the device runs is an ordinary one. */
static bool is_in_device_function(const struct macros *macros, struct token *token)
{
    unsigned marks = 0;
    for (token = enclosing_function(token); !token_ends(token) && !token_is(token, "{"); token = token_after(token))
        marks |= token_is(token, "__global__") ? ON_DEVICE : marks_of_name(macros, token);
    return marks == ON_DEVICE;
}

static const char *places_of(const struct source *sources, const struct macros *macros, unsigned mask, unsigned wanted)
{
    struct text places = {0};
    for (const struct source *source = sources; source; source = source->next)
        FOR_EACH_TOKEN (token, &source->tokens)
            if (!token->directive && (marks_of_lambda(macros, token) & mask) == wanted &&
                !is_in_device_function(macros, token))
                append(&places, format("/%s:%u:", name_of(source->path), token->line));
    return string_literal(string_of(&places));
}

void answer_lambda_traits(struct source *sources)
{
    static const struct {
        const char *name;
        unsigned mask, wanted;
    } traits[] = {
        {"__nv_is_extended_device_lambda_closure_type", ON_HOST | ON_DEVICE, ON_DEVICE},
        {"__nv_is_extended_host_device_lambda_closure_type", ON_HOST | ON_DEVICE, ON_HOST | ON_DEVICE},
        {"__nv_is_extended_device_lambda_with_preserved_return_type", ON_HOST | ON_DEVICE | NAMES_RESULT,
         ON_DEVICE | NAMES_RESULT},
    };
    struct macros macros = {0};
    APPEND(&macros, (struct macro){"__host__", ON_HOST});
    APPEND(&macros, (struct macro){"__device__", ON_DEVICE});
    for (size_t i = 0; i < COUNT_OF(traits); i++) {
        const char *places = NULL;
        FOR_EACH_MENTION (token, sources, traits[i].name) {
            if (!token_is(token->next, "(") || token_is(token->previous, "define"))
                continue;
            while (!places && mark_macros(&macros, sources))
                continue;
            places = places ? places : places_of(sources, &macros, traits[i].mask, traits[i].wanted);
            replace_token(token, "__cushim_is_lambda_at");
            insert_after(token->next, format("%s, ", places));
        }
    }
}
