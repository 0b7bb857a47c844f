/* declaration.c: reads C++ declarations from tokens alone.
 *
 * The first name that is no keyword is taken for the type, unless a keyword gave one; the next is what is declared. */
#include "tools/cc/portable/declaration.h"

static const char specifiers[] = "const volatile static extern register inline __inline __inline__ constexpr consteval "
                                 "constinit thread_local __thread friend virtual explicit mutable typedef typename "
                                 "struct class union enum __restrict __restrict__ __extension__ __host__ __device__ "
                                 "__global__ __shared__ __constant__ __managed__ __forceinline__ __noinline__";
static const char type_keywords[] = "void bool char wchar_t char8_t char16_t char32_t short int long signed unsigned "
                                    "float double auto __int128 _Float16 _Complex __complex__";

bool is_before(const struct token *token, const struct token *end)
{
    return !token_ends(token) && (token_ends(end) || token < end);
}

bool is_empty(struct span span)
{
    return !is_before(span.first, span.end);
}

struct span inside(struct token *opening)
{
    return (struct span){token_ends(opening->partner) ? &no_token : opening->next, opening->partner};
}

struct token *find_in(struct span span, const char *choices)
{
    struct token *token = span.first;
    while (is_before(token, span.end) && !token_is_any(token, choices))
        token = token_after(token);
    return is_before(token, span.end) ? token : span.end;
}

char *span_spelling(struct span span)
{
    struct text text = {0};
    FOR_EACH_IN (token, span) {
        append_bytes(&text, token->start, token->length);
        if (token->next != span.end && !token_touches_next(token))
            append(&text, " ");
    }
    return string_of(&text);
}

struct token *after_attributes(struct token *token)
{
    for (;;) {
        if (token_is_any(token, "__attribute__ __attribute alignas __launch_bounds__") && token_is(token->next, "("))
            token = token_after(token->next);
        else if (token_is(token, "[") && token_is(token->next, "["))
            token = token_after(token);
        else
            return token;
    }
}

static bool opens_template_arguments(const struct token *token)
{
    return token_is(token, "<") && token->previous->kind == TOKEN_NAME && !token_is_any(token->next, "< =");
}

/* Steps over a token, a bracketed group, or a name with its template arguments. */
static struct token *after_term(struct token *first)
{
    int depth = 0;
    for (struct token *token = first->next; opens_template_arguments(first->next); token = token_after(token)) {
        if (token_ends(token) || token_is_any(token, "; ) ] }"))
            break;
        depth += opens_template_arguments(token) - token_is(token, ">");
        if (depth == 0)
            return token->next;
    }
    return token_after(first);
}

struct span list_item(struct token *first, struct token *end)
{
    struct token *token = first;
    while (is_before(token, end) && !token_is(token, ","))
        token = after_term(token);
    return (struct span){first, is_before(token, end) ? token : end};
}

static struct token *after_qualified_name(struct token *token)
{
    do {
        while (token_is_any(token, ":: template ~"))
            token = token->next;
        if (token_is(token, "operator"))
            return token_find(token_after(token->next), "( ;");
        if (token->kind != TOKEN_NAME)
            return token;
        token = after_term(token);
    } while (token_is(token, "::"));
    return token;
}

/* What may come between the type and the name, or ahead of both. */
static bool is_passed_over(const struct token *token)
{
    return token_is_any(token, specifiers) || token_is_any(token, "* & .") ||
           (token_is(token, "(") && token_is_any(token->next, "* &")) ||
           (token->kind == TOKEN_STRING && token_is(token->previous, "extern"));
}

struct span declared_name(struct span declarator, bool type_is_given)
{
    struct token *token = declarator.first;
    while (is_before(token = after_attributes(token), declarator.end)) {
        if (token_is_any(token, "decltype __decltype typeof __typeof __typeof__")) {
            type_is_given = true;
            token = token_after(token->next);
        } else if (token_is_any(token, type_keywords) || token_is(token, "{")) {
            type_is_given = true;
            token = token_after(token);
        } else if (is_passed_over(token)) {
            token = token->next;
        } else if (token->kind == TOKEN_NAME || token_is_any(token, ":: ~")) {
            struct span name = {token, after_qualified_name(token)};
            if (type_is_given && !token_is(name.end->previous, "::"))
                return name;
            type_is_given = true;
            token = name.end;
        } else {
            return (struct span){token, token};
        }
    }
    return (struct span){declarator.end, declarator.end};
}

struct span template_parameter_name(struct span parameter)
{
    struct token *token = token_is(parameter.first, "template") ? after_term(parameter.first) : parameter.first;
    if (token_is_any(token, "class typename")) {
        do
            token = token->next;
        while (token_is(token, "."));
        struct span name = {token, token->kind == TOKEN_NAME ? token->next : token};
        if (name.end == parameter.end || token_is(name.end, "="))
            return name;
    }
    return declared_name(parameter, false);
}

static struct token *start_of_declaration(struct token *token)
{
    while (!token_ends(token->previous) && !token_is_any(token->previous, "; { } : ( ["))
        token = token_is_any(token->previous, ") ]") ? token->previous->partner : token->previous;
    return token;
}

static void read_head(struct declaration *declaration, struct token *first)
{
    while (token_is(first, "template") || (token_is(first, "extern") && token_is(first->next, "template"))) {
        struct token *after = after_term(first);
        declaration->is_template = true;
        if (after != first->next)
            declaration->template_parameters = (struct span){first->next->next, after->previous};
        first = after;
    }
    declaration->text.first = first;
    declaration->name = declared_name(declaration->text, false);
}

/* The `{` of the body, or the token that shows that there is none. A member's initialiser may have braces too. */
static struct token *end_of_function_head(struct token *token)
{
    for (bool in_initializers = false; !token_ends(token) && !token_is_any(token, "; = }"); token = after_term(token)) {
        bool follows_member = token->previous->kind == TOKEN_NAME || token_is(token->previous, ">");
        in_initializers |= token_is(token, ":");
        if (token_is(token, "{") && !(in_initializers && follows_member))
            break;
    }
    return token;
}

/* A lambda's qualifiers follow its captures. */
static bool starts_lambda_qualifiers(const struct token *token)
{
    return token_is(token->previous, "]") && !token_is(token->previous->partner->next, "[");
}

struct declaration declaration_around(struct token *specifier)
{
    const struct span none = {&no_token, &no_token};
    while (token_is_any(specifier->previous, "__host__ __device__"))
        specifier = specifier->previous;
    struct declaration found = {
        .template_parameters = none, .text = {specifier, &no_token}, .parameters = none, .body = none};
    bool is_lambda = starts_lambda_qualifiers(specifier);
    if (is_lambda)
        found.name.first = found.name.end = find_in(found.text, "( {");
    else
        read_head(&found, start_of_declaration(specifier));
    struct token *opening = found.name.end;
    bool has_parameters = token_is(opening, "(") && opening->next->kind != TOKEN_NUMBER;
    found.is_function = is_lambda || has_parameters;
    found.text.end = found.is_function ? end_of_function_head(opening) : find_in(found.text, ";");
    if (has_parameters)
        found.parameters = inside(opening);
    found.has_body = token_is(found.text.end, "{");
    if (found.has_body)
        found.body = inside(found.text.end);
    return found;
}

bool declaration_has(const struct declaration *declaration, const char *choices)
{
    struct span before_name = {declaration->text.first, declaration->name.first};
    return find_in(before_name, choices) != before_name.end;
}
