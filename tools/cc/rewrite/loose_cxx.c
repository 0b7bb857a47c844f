/* loose_cxx.c: edits for C++ that is not standard, and that nvcc takes with a warning at most. */
#include "tools/cc/rewrite/rules.h"

static bool insert_once(struct token *token, const char *text)
{
    if (token_ends(token) || token->before)
        return false;
    insert_before(token, text);
    return true;
}

/* `Box<T>::get<N>(x)` lacks the word `template`. */
bool mark_member_template(struct token *name)
{
    return token_is_any(name->previous, ":: . ->") && token_is(name->next, "<") && insert_once(name, " template ");
}

/* The same, where clang points somewhere ahead of the member's name. */
bool mark_called_template(struct token *start)
{
    for (struct token *token = start; !token_ends(token) && !token_is_any(token, "; , = ) ] }");) {
        if (!token_is(token->next, "<")) {
            token = token_after(token);
            continue;
        }
        struct token *following = token_closing_angle(token->next)->next;
        if (token_is(following, "(") && mark_member_template(token))
            return true;
        token = following;
    }
    return false;
}

/* See cushim/void_arithmetic.h. */
bool count_in_bytes(struct token *sign)
{
    bool is_step = token_touches_next(sign) && token_is(sign->next, token_spelling(sign));
    return token_is_any(sign, "+ -") && !is_step && insert_once(sign, "+ ::cushim::in_bytes() ");
}

/* `(int)pointer` */
bool widen_pointer_cast(struct token *parenthesis)
{
    return token_is(parenthesis, "(") && insert_once(parenthesis->partner->next, "(__UINTPTR_TYPE__)");
}

/* `pointer > 0` and `pointer == '\0'` */
bool compare_with_null(struct token *comparison)
{
    static const char zeros[] = "0 0L 0u 0U NULL false '\\0'";
    struct token *right = token_is(comparison->next, "=") ? comparison->next->next : comparison->next;
    struct token *zero = token_is_any(right, zeros) ? right : comparison->previous;
    if (!token_is_any(comparison, "< > = !") || !token_is_any(zero, zeros) || zero->replacement)
        return false;
    replace_token(zero, "(void *)0");
    return true;
}

/* `case 0: int x = 1; case 1:` jumps past an initialiser, so the initialiser becomes an assignment. */
bool assign_after_declaring(struct token *name)
{
    if (!token_is(name->next, "=") || name->after)
        return false;
    struct token *start = name;
    while (!token_ends(start->previous) && !token_is_any(start->previous, "; : { }"))
        start = start->previous;
    if (!token_is(declarator_end(start), ";") || !token_ends(find_in_declaration(start, "auto")))
        return false;
    /* Only a `const` that applies to the variable itself stands in the way. */
    for (struct token *token = name; token != start->previous && !token_is(token, "*"); token = token->previous)
        if (token_is(token, "const"))
            replace_token(token, "");
    insert_after(name, format("; %s", token_spelling(name)));
    return true;
}
