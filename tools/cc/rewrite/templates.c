/* templates.c: tell whether clang's -fdelayed-template-parsing could cure an error.
 *
 * nvcc reads the body of a function template only when it is instantiated. So it takes an error in one that is never
 * used, and the use of a name that is declared further down. Where tokens leave any doubt, the answer is yes: that
 * costs a compile, while a wrong no would refuse a program. */
#include "tools/cc/rewrite/repairs.h"
#include "tools/cc/rewrite/rules.h"

static bool has_templates(const struct source *sources, bool in_macros)
{
    for (const struct source *source = sources; source; source = source->next)
        FOR_EACH_TOKEN (token, &source->tokens)
            if (token_is(token, "template") && (token->directive || !in_macros))
                return true;
    return false;
}

static bool is_included_in_template(const struct source *sources, const struct source *header)
{
    for (const struct source *source = sources; source; source = source->next)
        FOR_EACH (inclusion, source->inclusions) {
            struct token *code = inclusion.name;
            while (code->directive && code > source->tokens.items)
                code--;
            if (inclusion.source == header && !token_ends(enclosing_template(code)))
                return true;
        }
    return false;
}

/* Whether anything after `start` could declare `name`, or leave code out. */
static bool may_declare_or_skip(const struct token *start, const char *name)
{
    for (const struct token *token = start; !token_ends(token); token++)
        if (token_is(token, name) || (token_is(token, "if") && token_is(token->next, "constexpr")) ||
            (token->directive == token && !token_is_any(token->next, "define pragma endif")))
            return true;
    return false;
}

/* The first use of a function after its definition; or a TOKEN_END, also if it may have overloads. */
static struct token *first_use(const struct source *sources, const struct token *name, const struct token *end)
{
    struct token *use = &no_token;
    const char *spelling = token_spelling(name);
    for (const struct source *source = sources; source; source = source->next)
        FOR_EACH_TOKEN (token, &source->tokens) {
            if (token == name || !token_is(token, spelling))
                continue;
            if (token->directive || token_ends(enclosing_function(token)))
                return &no_token;
            if (source == sources && token > end && token_ends(use))
                use = token;
        }
    return use;
}

/* Of a template in the main file. A call within parentheses may be the argument of a macro that drops it. */
static bool is_surely_instantiated(const struct source *sources, struct token *header)
{
    struct token *body = token_find(header, "{ ;"), *name = token_before(body->previous);
    if (!token_is(body->previous, ")") || token_ends(body->partner) || name->kind != TOKEN_NAME)
        return false;
    struct token *use = first_use(sources, name, body->partner), *user = enclosing_template(use);
    return token_is_any(use->next, "( <") && !token_is_any(use->previous, ". -> ::") && token_is(use->parent, "{") &&
           (token_ends(user) || (user > body && is_surely_instantiated(sources, user)));
}

static bool is_surely_undeclared(const struct source *sources, const struct diagnostic *error, struct token *header)
{
    struct token *end = token_find(header, "{ ;")->partner;
    const char *name = token_spelling(error->token);
    return error->source == sources && !token_ends(end) && !may_declare_or_skip(end, name) &&
           (starts_with(error->text, format("use of undeclared identifier '%s'", name)) ||
            starts_with(error->text, format("unknown type name '%s'", name))) &&
           is_surely_instantiated(sources, header);
}

static bool arose_in_instantiation(const struct diagnostics *diagnostics, const struct diagnostic *error)
{
    FOR_EACH (note, *diagnostics)
        if (note->error == error && starts_with(note->text, "in instantiation of"))
            return true;
    return false;
}

bool delay_may_cure(const struct source *sources, const struct diagnostics *diagnostics)
{
    if (!has_templates(sources, false))
        return false;
    const struct diagnostic *incurable = NULL;
    FOR_EACH (error, *diagnostics) {
        if (error->error != error || !error->has_file || equal(error->category, "Lexical or Preprocessor Issue"))
            continue;
        struct token *header = enclosing_template(error->token);
        /* clang goes on with its guess at a misspelt name, and then objects to that. */
        if (incurable && (arose_in_instantiation(diagnostics, error) ||
                          (error->source && header == enclosing_template(incurable->token))))
            continue;
        if (!error->source || has_templates(sources, true) || is_included_in_template(sources, error->source) ||
            (!token_ends(header) && !is_surely_undeclared(sources, error, header)))
            return true;
        incurable = error;
    }
    return !diagnostics->count;
}
