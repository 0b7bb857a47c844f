/* repairs.c: a table of clang's objections to code that nvcc takes, each with the edit that meets it.
 *
 * A serialized diagnostic says exactly where it is and which error it belongs to, but has no number, and these errors
 * have no warning flag. So its text must tell its kind. */
#include "tools/cc/rewrite/repairs.h"
#include "tools/cc/rewrite/rules.h"

#include <fnmatch.h>
#include <string.h>

#define FOR_EACH_ON_LINE(each, place)                                                                                  \
    for (struct token *each = first_on_line(place); !token_ends(each) && each->line == (place)->token->line; each++)

static struct token *first_on_line(const struct diagnostic *place)
{
    struct token *token = place->token;
    while (!token_ends(token) && token > place->source->tokens.items && token[-1].line == token->line)
        token--;
    return token;
}

static bool is_error_or_note(const struct diagnostic *place, const char *note)
{
    return place == place->error || starts_with(place->text, note);
}

/* The last part of the first quoted name in a message: "f" of 'space::f<int>'. */
static const char *quoted_name(const char *message)
{
    const char *name = strchr(message, '\'');
    if (!name)
        return "";
    name++;
    if (starts_with(name, "operator"))
        return "operator";
    name += *name == '~';
    return format("%.*s", (int)strcspn(name, "<'"), name);
}

/* The function that the error names, or else the line's first token. */
static struct token *named_token(const struct diagnostic *place)
{
    const char *name = quoted_name(place->error->text);
    FOR_EACH_ON_LINE (token, place)
        if (token_is(token, name))
            return token;
    return first_on_line(place);
}

static bool add_specifier(struct token *start, const char *specifier)
{
    if (token_ends(start) || (start->before && strstr(start->before, specifier)))
        return false;
    insert_before(start, format(" %s ", specifier));
    return true;
}

/* nvcc lets a __host__ __device__ function call what only one side has, so long as the other side never runs it.
 * clang allows that in inline functions alone. */
static bool make_caller_inline(const struct diagnostic *place, const char *macro)
{
    if (!is_error_or_note(place, "called by"))
        return false;
    struct token *function = enclosing_function(named_token(place));
    return token_ends(find_in_declaration(function, "__global__ inline __forceinline__")) &&
           add_specifier(function, macro);
}

static bool inline_on_device(const struct diagnostic *place)
{
    return make_caller_inline(place, INLINE_ON_DEVICE);
}

static bool inline_on_host(const struct diagnostic *place)
{
    return make_caller_inline(place, INLINE_ON_HOST);
}

/* To nvcc, a function has the qualifiers of all its declarations. */
static bool merge_qualifiers(const struct diagnostic *place)
{
    if (!is_error_or_note(place, "previous"))
        return false;
    const char *qualifiers = strstr(place->error->text, "__global__") ? "__global__" : "__host__ __device__";
    return add_specifier(declaration_start(named_token(place)), qualifiers);
}

/* The same for a member that is declared __device__ in its class, and defined outside it with no qualifier. */
static bool inherit_qualifiers(const struct diagnostic *place)
{
    if (!equal(place->text, "member declaration nearly matches"))
        return false;
    struct token *declaration = declaration_start(named_token(place));
    struct token *definition = declaration_start(named_token(place->error));
    bool declared = !token_ends(find_in_declaration(declaration, "__device__"));
    bool defined = !token_ends(find_in_declaration(definition, "__device__"));
    if (declared == defined || token_ends(definition))
        return false;
    add_specifier(declaration, "__host__ __device__");
    return add_specifier(definition, "__host__ __device__");
}

static bool skip_shared_constructors(const struct diagnostic *place)
{
    bool repaired = false;
    FOR_EACH_ON_LINE (token, place)
        if (token->kind == TOKEN_NAME && is_error_or_note(place, "expanded from"))
            repaired |= leave_unconstructed(find_in_declaration(declaration_start(token), "__shared__"));
    return repaired;
}

/* For the launches that rewrite_device_launches cannot place: in a macro, or in a function that a macro qualifies. */
static bool hide_launches(const struct diagnostic *place)
{
    bool repaired = false;
    FOR_EACH_ON_LINE (token, place)
        repaired |= hide_launch(token);
    return repaired;
}

/* The patterns are as for file names. A repair is tried at the error and at each note: on that line, or at that token.
 */
static const struct repair {
    const char *error;
    bool (*repair_place)(const struct diagnostic *place);
    bool (*repair_token)(struct token *token);
    const char *note; /* where that token is, if not at the error or in a macro that it expands */
} repairs[] = {
    {"reference to __host__ function '__cudaPushCallConfiguration' *", .repair_place = hide_launches},
    {"reference to __host__ * in __host__ __device__ function", .repair_place = inline_on_device},
    {"reference to __device__ * in __host__ __device__ function", .repair_place = inline_on_host},
    {"__* function * cannot overload __* function *", .repair_place = merge_qualifiers},
    {"out-of-line definition of * does not match any declaration in *", .repair_place = inherit_qualifiers},
    {"initialization is not supported for __shared__ variables*", .repair_place = skip_shared_constructors},
    {"reference to __global__ function *", .repair_place = hide_launches},
    {"invalid value '*'; must be positive", .repair_token = drop_unroll_pragma},
    {"use 'template' keyword to treat *", .repair_token = mark_member_template},
    {"missing 'template' keyword prior to *", .repair_token = mark_called_template},
    {"reference to overloaded function could not be resolved*", .repair_token = mark_called_template},
    {"reference to non-static member function must be called*", .repair_token = mark_called_template},
    {"arithmetic on *pointer* to void", .repair_token = count_in_bytes},
    {"cast from pointer to smaller type *", .repair_token = widen_pointer_cast},
    {"ordered comparison between pointer and zero *", .repair_token = compare_with_null},
    {"comparison between pointer and integer *", .repair_token = compare_with_null},
    {"cannot jump from switch statement *", .repair_token = assign_after_declaring,
     .note = "jump bypasses variable initialization"},
};

static bool apply(const struct repair *repair, const struct diagnostic *place)
{
    if (token_ends(place->token) || fnmatch(repair->error, place->error->text, 0) != 0)
        return false;
    if (repair->repair_place)
        return repair->repair_place(place);
    bool meant = repair->note ? equal(place->text, repair->note) : is_error_or_note(place, "expanded from");
    return meant && repair->repair_token(place->token);
}

bool repair_sources(const struct diagnostics *diagnostics)
{
    bool repaired = false;
    FOR_EACH (place, *diagnostics)
        for (size_t i = 0; i < COUNT_OF(repairs); i++)
            repaired |= apply(&repairs[i], place);
    return repaired;
}
