/* variables.c: gives __shared__ variables to the block's pthread, and tells the core of those in device memory.
 *
 *     __shared__ int a[8];         ->   static thread_local int a[8];
 *     extern __shared__ int b[];   ->   static thread_local int (&b)[] = ...dynamic_shared();
 *     __constant__ int c;          ->   int c; static variable cushim_variable_1(c, "c", ...); */
#include "tools/cc/portable/passes.h"

static struct span name_in(const struct declaration *declaration, struct span declarator)
{
    return declared_name(declarator, declarator.first != declaration->text.first);
}

/* Attributes must come first. Programs cast shared arrays to vectors without asking for the alignment. */
static void make_thread_local(const struct declaration *declaration)
{
    FOR_EACH_IN (token, ((struct span){declaration->text.first, declaration->name.first}))
        if (token_is_any(token, "static extern") && token->parent == declaration->text.first->parent)
            replace_token(token, "");
    struct token *token = after_attributes(declaration->text.first);
    while (token_is_any(token, "static extern __device__ __shared__"))
        token = after_attributes(token->next);
    bool is_aligned = declaration_has(declaration, "alignas __attribute__");
    insert_before(token, is_aligned ? "static thread_local " : "static thread_local __attribute__((aligned(16))) ");
}

static bool is_dynamic_shared(const struct declaration *declaration)
{
    return declaration_has(declaration, "__shared__") && declaration_has(declaration, "extern");
}

static bool in_same_scope(const struct token *a, const struct token *b)
{
    return a->parent == b->parent || (is_at_namespace_scope(a) && is_at_namespace_scope(b) &&
                                      equal(namespace_prefix(a, false), namespace_prefix(b, false)));
}

/* An extern declaration may be repeated, but the definition that it becomes may not. */
static bool repeats_earlier(const struct unit *unit, const struct declaration *declaration)
{
    for (const struct entity *entity = unit->entities; &entity->declaration != declaration; entity = entity->next) {
        const struct declaration *earlier = &entity->declaration;
        if (token_is(earlier->name.first, token_spelling(declaration->name.first)) && is_dynamic_shared(earlier) &&
            in_same_scope(earlier->text.first, declaration->text.first))
            return true;
    }
    return false;
}

static void refer_to_dynamic_shared(const struct declaration *declaration)
{
    FOR_EACH_ITEM (item, declaration->text) {
        struct token *name = name_in(declaration, item).first;
        replace_token(name, format("(&%s)", token_spelling(name)));
        insert_before(item.end, format(" = reinterpret_cast<decltype(%s)>(cushim::portable::dynamic_shared())",
                                       token_spelling(name)));
    }
}

static const char *mangled_name(const struct declaration *declaration, struct span name)
{
    const char *mangled = namespace_prefix(declaration->text.first, true);
    if (!*mangled && name.first->next == name.end)
        return span_spelling(name);
    FOR_EACH_IN (token, name)
        if (token->kind == TOKEN_NAME)
            mangled = format("%s%u%s", mangled, token->length, token_spelling(token));
    return format("_ZN%sE", mangled);
}

static void register_variables(const struct unit *unit, const struct declaration *declaration)
{
    const char *kind = declaration_has(declaration, "__managed__")    ? "MANAGED"
                       : declaration_has(declaration, "__constant__") ? "CONSTANT"
                                                                      : "DEVICE";
    FOR_EACH_ITEM (item, declaration->text) {
        struct span name = name_in(declaration, item);
        bool is_initialized = find_in((struct span){name.end, item.end}, "= {") != item.end;
        if (is_empty(name) || (declaration_has(declaration, "extern") && !is_initialized))
            continue;
        insert_after(declaration->text.end,
                     format(" static cushim::portable::variable cushim_variable_%td __attribute__((init_priority(101)))"
                            " (%s, \"%s\", CUSHIM_VARIABLE_%s, %s);",
                            name.first - unit->tokens.items, span_spelling(name), mangled_name(declaration, name), kind,
                            place_of(&unit->tokens, unit->tokens.items).quoted_path));
    }
}

void rewrite_variables(struct unit *unit)
{
    FOR_EACH_ENTITY (entity, unit) {
        const struct declaration *declaration = &entity->declaration;
        if (declaration->is_function || is_empty(declaration->name))
            continue;
        if (is_dynamic_shared(declaration) && repeats_earlier(unit, declaration)) {
            cut_tokens(declaration->text.first, declaration->text.end);
        } else if (declaration_has(declaration, "__shared__")) {
            make_thread_local(declaration);
            if (is_dynamic_shared(declaration))
                refer_to_dynamic_shared(declaration);
        } else if (is_at_namespace_scope(declaration->text.first) && !declaration->is_template &&
                   !declaration_has(declaration, "constexpr typedef")) {
            register_variables(unit, declaration);
        }
    }
}
