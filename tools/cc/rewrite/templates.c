/* templates.c: tell whether clang's -fdelayed-template-parsing could cure an error.
 *
 * nvcc reads the body of a function template only when it is instantiated, so it takes an error in one that never is.
 * Which ones are, clang tells in its time trace. Where any doubt is left the answer is yes: that costs a compile, while
 * a wrong no would refuse a program. */
#include "tools/cc/rewrite/repairs.h"
#include "tools/cc/rewrite/rules.h"

#include <stdio.h>
#include <string.h>

static bool mentions(const struct source *sources, const char *word, bool in_directive)
{
    FOR_EACH_MENTION (token, sources, word)
        if (token->directive || !in_directive)
            return true;
    return false;
}

/* A trace slows a pass by up to a tenth, which only a short one can afford. */
bool wants_trace(const struct source *sources, bool is_second_side)
{
    enum { MOST_TOKENS = 3000 };
    size_t count = 0;
    for (const struct source *source = sources; source; source = source->next)
        FOR_EACH_TOKEN (token, &source->tokens)
            if (++count > MOST_TOKENS ||
                (token->kind == TOKEN_HEADER && starts_with_any(token->start + 1, "cub/ thrust/")))
                return false;
    return mentions(sources, "template", false) && (!is_second_side || mentions(sources, "__CUDA_ARCH__", false));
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

/* The "f" of "S<a::b>::f<int>". */
static const char *last_name(const char *name)
{
    int depth = 0;
    for (const char *c = name; *c && !starts_with(name, "operator"); c++) {
        depth += (*c == '<') - (*c == '>');
        name = !depth && strchr(":~", *c) ? c + 1 : name;
    }
    return format("%.*s", (int)strspn(name, "_0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"), name);
}

/* The trace names a function, and the line of one of its declarations. No other definition may fit both. */
static bool is_event_of(struct source *sources, const char *event, const struct token *function)
{
    char *detail, *path;
    unsigned line, others = 0, others_on_line = 0, own = 0, own_on_line = 0;
    if (sscanf(event, "%m[^\"]\",\"file\":\"%m[^\"]\",\"line\":%u", &detail, &path, &line) != 3)
        return false;
    const struct source *file = find_source(sources, path);
    const char *name = last_name(detail);
    FOR_EACH_MENTION (token, file ? sources : NULL, name) {
        struct token *start = declaration_start(token);
        if (!token_ends(enclosing_function(token)) || !(token_is(token->next, "(") || token_is(token, "operator")) ||
            token_ends(find_in_declaration(start, "{")))
            continue;
        *(start == function ? &own : &others) += 1;
        *(start == function ? &own_on_line : &others_on_line) += source == file && token->line == line;
    }
    return (own && !others) || (own_on_line && !others_on_line);
}

static bool is_traced(struct source *sources, const char *trace, const struct token *function)
{
    static const char key[] = "\"InstantiateFunction\",\"args\":{\"detail\":\"";
    for (const char *event = is_file(trace) ? read_file(trace).bytes : ""; (event = strstr(event, key));) {
        event += strlen(key);
        if (is_event_of(sources, format("%.*s", (int)strcspn(event, "}"), event), function))
            return true;
    }
    return false;
}

/* A delayed template also sees what is declared further down. */
static bool is_declared_nowhere(const struct source *sources, const struct diagnostic *error)
{
    for (const struct token *token = error->token; !token_ends(token); token++)
        if (token->kind == TOKEN_HEADER)
            return false;
    FOR_EACH_MENTION (token, sources, token_spelling(error->token))
        if ((source != error->source || token > error->token) && token_ends(enclosing_function(token)) &&
            !token_is(token->parent, "("))
            return false;
    return objects_to_unknown_name(error);
}

/* The start of the function whose body or list of initialisers holds `token`, or a TOKEN_END. */
static struct token *delayed_function(struct token *token)
{
    struct token *function = enclosing_function(token);
    for (; token_ends(function) && !token_ends(token); token = token->parent) {
        struct token *start = declaration_start(token), *colon = find_in_declaration(start, ":");
        if (!token_ends(colon) && colon < token && !token_is_any(start, "struct class"))
            function = start;
    }
    return function;
}

static bool arose_in_instantiation(const struct diagnostics *diagnostics, const struct diagnostic *error)
{
    FOR_EACH (note, *diagnostics)
        if (note->error == error && starts_with(note->text, "in instantiation of"))
            return true;
    return false;
}

bool delay_may_cure(struct source *sources, const struct diagnostics *diagnostics, const char *trace)
{
    if (!mentions(sources, "template", false))
        return false;
    const struct diagnostic *incurable = NULL;
    FOR_EACH (error, *diagnostics) {
        if (error->error != error || !error->has_file || equal(error->category, "Lexical or Preprocessor Issue"))
            continue;
        struct token *header = enclosing_template(error->token), *function = delayed_function(error->token);
        bool is_instantiated = arose_in_instantiation(diagnostics, error);
        /* clang goes on with its guess at a misspelt name, and then objects to that. */
        if (incurable && (is_instantiated || (error->source && header == enclosing_template(incurable->token))))
            continue;
        if (!error->source || mentions(sources, "template", true) || is_included_in_template(sources, error->source))
            return true;
        if (!token_ends(header) && !token_ends(function) &&
            !(is_declared_nowhere(sources, error) && (is_instantiated || is_traced(sources, trace, function))))
            return true;
        incurable = error;
    }
    return !diagnostics->count;
}
