/* waiting.c: lets other threads run wherever a thread may be counting on them.
 *
 * A name is restless if reading it may show another thread's work: it is declared volatile, or is an atomic, or is a
 * device function that uses a restless name. A loop that uses one yields now and then. An assignment from a volatile
 * element is done by a warp's lanes in step. Names are matched by spelling, in all scopes: a spare yield is harmless.
 */
#include "tools/cc/portable/passes.h"
#include "tools/support/words.h"

static const char polling_words[] = "volatile __ldcv __ldcg __nanosleep load exchange compare_exchange_weak "
                                    "compare_exchange_strong try_wait try_wait_parity test_wait try_acquire";
static const char *const atomic_prefixes[] = {"atomic", "__atomic_", "__nv_atomic_", "__mbarrier_t"};

struct waiting {
    struct unit *unit;
    struct words volatiles, functions;
    bool has_warned;
};

static bool is_listed(const struct words *names, const struct token *token)
{
    FOR_EACH_WORD (name, names)
        if (token_is(token, name))
            return true;
    return false;
}

static bool list_name(struct words *names, const struct token *token)
{
    if (token->kind != TOKEN_NAME || is_listed(names, token))
        return false;
    add(names, token_spelling(token));
    return true;
}

static bool starts_statement(const struct token *token)
{
    bool follows_head = token_is(token->previous, ")") && token_is_any(token_before(token->previous), "if for while");
    return (follows_head || token_is_any(token->previous, "; { } else")) && token_is(token->parent, "{");
}

/* An atomic whose result is dropped shows nothing. */
static bool is_restless(const struct waiting *waiting, const struct token *token)
{
    if (token->kind != TOKEN_NAME)
        return false;
    for (size_t i = 0; i < COUNT_OF(atomic_prefixes); i++)
        if (starts_with(token->start, atomic_prefixes[i]))
            return !starts_statement(token) || !token_is(token_after(token->next), ";");
    return token_is_any(token, polling_words) || is_listed(&waiting->volatiles, token) ||
           is_listed(&waiting->functions, token);
}

static bool uses_restless_name(const struct waiting *waiting, struct span span)
{
    FOR_EACH_IN (token, span)
        if (is_restless(waiting, token))
            return true;
    return false;
}

/* Of a parameter, one; of a statement, all. A type defined as volatile makes the names declared with it so too. */
static void list_volatile_names(struct waiting *waiting, struct token *specifier)
{
    struct span rest = {specifier->next, token_find(specifier, "; {")};
    bool is_parameter = token_is(specifier->parent, "(");
    if (is_parameter)
        rest.end = specifier->parent->partner;
    FOR_EACH_ITEM (item, rest) {
        struct span name = declared_name(item, item.first != rest.first || !token_is(specifier, "volatile"));
        /* In `int volatile *p` the type came first. */
        if (is_empty(name))
            name = declared_name(item, true);
        if (!is_empty(name) && !(is_parameter && token_is(name.end, "*")))
            list_name(&waiting->volatiles, name.first);
        if (is_parameter)
            break;
    }
}

static void find_volatiles(struct waiting *waiting)
{
    struct words types = {0};
    FOR_EACH_TOKEN (token, &waiting->unit->tokens) {
        if (token->kind != TOKEN_NAME || !(token_is(token, "volatile") || is_listed(&types, token)) ||
            place_of(&waiting->unit->tokens, token).in_system_header)
            continue;
        if (token_is(token->previous, "typedef"))
            list_name(&types, token_find(token, "; [")->previous);
        else
            list_volatile_names(waiting, token);
    }
}

static void find_restless_functions(struct waiting *waiting)
{
    for (bool changed = true; changed;) {
        changed = false;
        FOR_EACH_ENTITY (entity, waiting->unit)
            if (entity->is_device_code && uses_restless_name(waiting, entity->declaration.body))
                changed |= list_name(&waiting->functions, entity->declaration.name.end->previous);
    }
}

/* Near enough: what follows an `else` is left out of a statement without braces. */
static struct token *end_of_statement(struct token *token)
{
    return token_after(token_find(token, "; {"));
}

static void poll_in_while(struct waiting *waiting, struct token *keyword)
{
    struct token *opening = keyword->next;
    struct span loop = {opening, end_of_statement(token_after(opening))};
    if (token_is(token_before(keyword->previous), "do"))
        loop.first = keyword->previous->partner;
    bool declares = opening->next->kind == TOKEN_NAME && opening->next->next->kind == TOKEN_NAME;
    if (declares || !uses_restless_name(waiting, loop))
        return;
    insert_after(opening, "cushim::portable::poll(), ");
    waiting->unit->polls = true;
}

/* A loop that both tests and steps is taken to count, unless that test or step is restless. */
static void poll_in_for(struct waiting *waiting, struct token *keyword)
{
    struct token *closing = keyword->next->partner;
    struct token *first = token_find(keyword->next->next, ";"), *second = token_find(first->next, ";");
    bool steps = second->next != closing, counts = steps && first->next != second;
    if (token_ends(second) ||
        !uses_restless_name(waiting, (struct span){first, counts ? closing : end_of_statement(closing->next)}))
        return;
    insert_after(second, steps ? "cushim::portable::poll(), " : "cushim::portable::poll()");
    waiting->unit->polls = true;
}

/* A goto may close a loop. */
static void poll_at_goto(struct waiting *waiting, struct token *keyword, struct span body)
{
    if (!uses_restless_name(waiting, body))
        return;
    insert_before(keyword, "switch (cushim::portable::poll(), 0) default: ");
    waiting->unit->polls = true;
}

/* The value that an expression assigns, to one place or to several; empty if it assigns none. */
static struct span assigned_value(struct span expression)
{
    struct span value = {expression.end, expression.end};
    for (struct token *token = expression.first; is_before(token, expression.end); token = token_after(token))
        if (token_is(token, "=") && !token_is(token->next, "=") && !token_is_any(token->previous, "= ! < >"))
            value.first = token->next;
    return value;
}

static void assign_in_step(struct waiting *waiting, struct token *first)
{
    struct span expression = {first, token_find(first, "; , ?")}, value = assigned_value(expression);
    if (token_is(expression.end, "?"))
        value.end = token_find(expression.end, "; ,");
    bool exchanges = false;
    FOR_EACH_IN (token, value)
        exchanges |= !token_ends(value.end) && is_listed(&waiting->volatiles, token) && token_is(token->next, "[");
    if (!exchanges || token_is(value.first, "{"))
        return;
    insert_before(first, "cushim::portable::take_turns(), ");
    insert_before(value.first, "cushim::portable::after_all_have_read(");
    insert_before(value.end, "), cushim::portable::take_turns()");
    if (waiting->unit->warns && !waiting->has_warned)
        report_at(
            &waiting->unit->tokens, first, "warning",
            "warp-synchronous volatile code: the portable engine keeps lanes in step only at assignments like this "
            "one; add __syncwarp(), or use the simd or fiber engine");
    waiting->has_warned = true;
}

static void rewrite_body(struct waiting *waiting, struct span body)
{
    FOR_EACH_IN (token, body) {
        if (token_is(token, "while"))
            poll_in_while(waiting, token);
        else if (token_is(token, "for"))
            poll_in_for(waiting, token);
        else if (token_is(token, "goto"))
            poll_at_goto(waiting, token, body);
        else if (token->kind == TOKEN_NAME && starts_statement(token) && token_is_any(token->next, "[ = +") &&
                 !token_is_any(token, "return auto"))
            assign_in_step(waiting, token);
    }
}

void rewrite_waiting(struct unit *unit)
{
    struct waiting waiting = {.unit = unit};
    find_volatiles(&waiting);
    find_restless_functions(&waiting);
    FOR_EACH_ENTITY (entity, unit)
        if (entity->is_device_code && !declaration_has(&entity->declaration, "constexpr"))
            rewrite_body(&waiting, entity->declaration.body);
}
