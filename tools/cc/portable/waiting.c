/* waiting.c: lets other threads run wherever a thread may be counting on them.
 *
 * Spellings cannot prove that a loop does not wait, so every loop yields now and then. They only choose how often.
 * A name is polled if reading it may show another thread's work: it is declared volatile, or is an atomic, or is a
 * device function that uses a polled name. An assignment from a volatile element is done by a warp's lanes in lockstep.
 * Names are matched by spelling, in all scopes: a spare yield is harmless. */
#include "tools/cc/portable/passes.h"

static const char polling_words[] = "volatile __ldcv __ldcg __nanosleep load exchange compare_exchange_weak "
                                    "compare_exchange_strong try_wait try_wait_parity test_wait try_acquire";
static const char *const atomic_prefixes[] = {"atomic", "__atomic_", "__nv_atomic_", "__mbarrier_t"};

/* The rounds between a loop's yields, if it uses a polled name and if not. */
enum { SHORT_PERIOD = 64, LONG_PERIOD = 16384 };

struct waiting {
    struct unit *unit;
    struct words volatiles, functions;
    struct span body; /* of the function that is being rewritten */
    bool body_jumps, body_is_lockstep;
    unsigned loop_count;
    bool has_warned;
};

static bool is_listed(const struct words *names, const struct token *token)
{
    FOR_EACH (name, *names)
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
static bool is_polled(const struct waiting *waiting, const struct token *token)
{
    if (token->kind != TOKEN_NAME)
        return false;
    for (size_t i = 0; i < COUNT_OF(atomic_prefixes); i++)
        if (starts_with(token->start, atomic_prefixes[i]))
            return !starts_statement(token) || !token_is(token_after(token->next), ";");
    return token_is_any(token, polling_words) || is_listed(&waiting->volatiles, token) ||
           is_listed(&waiting->functions, token);
}

static bool uses_polled_name(const struct waiting *waiting, struct span span)
{
    FOR_EACH_IN (token, span)
        if (is_polled(waiting, token))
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

static const struct token *function_name(const struct entity *function)
{
    return function->declaration.name.end->previous;
}

static void find_polling_functions(struct waiting *waiting)
{
    for (bool changed = true; changed;) {
        changed = false;
        FOR_EACH_ENTITY (entity, waiting->unit)
            if (entity->is_device_code && uses_polled_name(waiting, entity->declaration.body))
                changed |= list_name(&waiting->functions, function_name(entity));
    }
}

/* Near enough: what follows an `else` is left out of a statement without braces. */
static struct token *end_of_statement(struct token *token)
{
    return token_after(token_find(token, "; {"));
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

static bool opens_statement(const struct token *brace)
{
    const struct token *before = brace->previous;
    return token_is_any(before, "; { } : else do try") ||
           (token_is(before, ")") && token_is_any(token_before(before), "if constexpr for while switch catch"));
}

/* Declares a count of rounds for one loop, and returns the call that uses it. The count stands in the nearest block, so
 * that a short loop's is optimised away; but no jump may pass it. */
static const char *make_poll(struct waiting *waiting, struct token *keyword, struct span watched)
{
    struct token *block = keyword->parent;
    while (waiting->body_jumps && token_is(block->parent, "{") && opens_statement(block))
        block = block->parent;
    unsigned number = waiting->loop_count++;
    insert_after(block, format("unsigned int cushim_rounds_%u = 0; ", number));
    bool is_likely = uses_polled_name(waiting, watched);
    waiting->unit->polls |= is_likely;
    return format("cushim::portable::poll(++cushim_rounds_%u, %d)", number, is_likely ? SHORT_PERIOD : LONG_PERIOD);
}

/* For a head that has no room for an expression. */
static void poll_after_head(struct waiting *waiting, struct token *keyword)
{
    struct token *closing = keyword->next->partner;
    const char *poll = make_poll(waiting, keyword, (struct span){keyword, end_of_statement(closing->next)});
    insert_after(closing, format(" if (%s) {} else", poll));
}

/* Only a condition with an initialiser can, and not the one that ends a `do`. */
static bool may_declare(struct token *opening)
{
    if (token_is(token_after(opening), ";"))
        return opening->next->kind == TOKEN_NAME && opening->next->next->kind == TOKEN_NAME;
    return !is_empty(assigned_value((struct span){opening->next, opening->partner})) ||
           token_is(opening->partner->previous, "}");
}

static void poll_in_while(struct waiting *waiting, struct token *keyword)
{
    struct token *opening = keyword->next;
    struct span loop = {opening, end_of_statement(token_after(opening))};
    if (token_is_any(opening->next, "0 false") && opening->next->next == opening->partner)
        return;
    if (token_is(token_before(keyword->previous), "do"))
        loop.first = keyword->previous->partner;
    if (may_declare(opening))
        poll_after_head(waiting, keyword);
    else
        insert_after(opening, format("(void)%s, ", make_poll(waiting, keyword, loop)));
}

static bool mentions(struct span span, const struct token *name)
{
    const char *spelling = token_spelling(name);
    FOR_EACH_IN (token, span)
        if (token_is(token, spelling))
            return true;
    return false;
}

/* A loop that steps what it tests is likely to count, unless that test or step is polled. */
static void poll_in_for(struct waiting *waiting, struct token *keyword)
{
    struct token *closing = keyword->next->partner;
    struct token *first = token_find(keyword->next->next, ";"), *second = token_find(first->next, ";");
    if (token_ends(second)) {
        poll_after_head(waiting, keyword);
        return;
    }
    bool steps = second->next != closing,
         counts = first->next->kind == TOKEN_NAME && mentions((struct span){second, closing}, first->next);
    const char *poll =
        make_poll(waiting, keyword, (struct span){first, counts ? closing : end_of_statement(closing->next)});
    insert_after(second, format("(void)%s%s", poll, steps ? ", " : ""));
}

/* A goto may close a loop. */
static void poll_at_goto(struct waiting *waiting, struct token *keyword)
{
    insert_before(keyword, format("switch (+%s) default: ", make_poll(waiting, keyword, waiting->body)));
}

static void assign_in_lockstep(struct waiting *waiting, struct token *first)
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
    waiting->has_warned = waiting->body_is_lockstep = true;
}

/* OpenMP takes only loops of a set form. */
static bool follows_openmp(const struct token *keyword)
{
    const struct token *directive = keyword[-1].directive;
    return directive && token_is(directive->next, "pragma") && token_is(directive->next->next, "omp");
}

static void rewrite_body(struct waiting *waiting, struct span body, bool is_constexpr)
{
    waiting->body = body;
    waiting->body_jumps = waiting->body_is_lockstep = false;
    FOR_EACH_IN (token, body)
        waiting->body_jumps |= token_is_any(token, "goto switch");
    FOR_EACH_IN (token, body) {
        bool is_loop = token_is(token->parent, "{") && token_is(token->next, "(") && !follows_openmp(token);
        if (is_loop && token_is(token, "while"))
            poll_in_while(waiting, token);
        else if (is_loop && token_is(token, "for"))
            poll_in_for(waiting, token);
        else if (token_is(token, "goto") && token_is(token->parent, "{"))
            poll_at_goto(waiting, token);
        else if (!is_constexpr && token->kind == TOKEN_NAME && starts_statement(token) &&
                 token_is_any(token->next, "[ = +") && !token_is_any(token, "return auto"))
            assign_in_lockstep(waiting, token);
    }
}

/* Adds the polling functions that one calls, and those that they call. */
static void list_callees(const struct waiting *waiting, const struct entity *caller, struct words *callees)
{
    FOR_EACH_IN (token, caller->declaration.body) {
        if (!token_is(token->next, "(") || !is_listed(&waiting->functions, token) || !list_name(callees, token))
            continue;
        const char *name = token_spelling(token);
        FOR_EACH_ENTITY (entity, waiting->unit)
            if (entity->is_device_code && token_is(function_name(entity), name))
                list_callees(waiting, entity, callees);
    }
}

/* A recursion has no count of its own, so lanes would yield at different calls, and fall out of step. */
static void poll_in_recursion(struct waiting *waiting, const struct entity *function)
{
    struct words callees = {0};
    if (!waiting->body_is_lockstep && is_listed(&waiting->functions, function_name(function)))
        list_callees(waiting, function, &callees);
    if (!is_listed(&callees, function_name(function)))
        return;
    insert_after(function->declaration.text.end, format("cushim::portable::poll_call(%d); ", SHORT_PERIOD));
    waiting->unit->polls = true;
}

void rewrite_waiting(struct unit *unit)
{
    struct waiting waiting = {.unit = unit};
    find_volatiles(&waiting);
    find_polling_functions(&waiting);
    FOR_EACH_ENTITY (entity, unit) {
        if (!entity->is_device_code)
            continue;
        bool is_constexpr = declaration_has(&entity->declaration, "constexpr");
        rewrite_body(&waiting, entity->declaration.body, is_constexpr);
        if (!is_constexpr)
            poll_in_recursion(&waiting, entity);
    }
}
