/* names.c: picks demangled names apart. */
#include "runtime/trace/format/names.h"

#include "emu/support/demangle.h"
#include "emu/support/list.h"

#include <stdlib.h>
#include <string.h>

struct slice {
    const char *start, *end;
};

/* A vector type is one of these names and a digit. */
static const struct {
    const char *name;
    enum element_type type;
} source_types[] = {
    {"bool", ELEMENT_U8},
    {"char", ELEMENT_I8},
    {"signed char", ELEMENT_I8},
    {"unsigned char", ELEMENT_U8},
    {"uchar", ELEMENT_U8},
    {"short", ELEMENT_I16},
    {"unsigned short", ELEMENT_U16},
    {"ushort", ELEMENT_U16},
    {"int", ELEMENT_I32},
    {"unsigned int", ELEMENT_U32},
    {"uint", ELEMENT_U32},
    {"long", ELEMENT_I64},
    {"long long", ELEMENT_I64},
    {"longlong", ELEMENT_I64},
    {"unsigned long", ELEMENT_U64},
    {"unsigned long long", ELEMENT_U64},
    {"ulong", ELEMENT_U64},
    {"ulonglong", ELEMENT_U64},
    {"__half", ELEMENT_F16},
    {"__nv_bfloat16", ELEMENT_BF16},
    {"float", ELEMENT_F32},
    {"double", ELEMENT_F64},
};

static bool equals(struct slice slice, const char *text, size_t length)
{
    return (size_t)(slice.end - slice.start) == length && memcmp(slice.start, text, length) == 0;
}

static bool drop_suffix(struct slice *slice, const char *suffix)
{
    size_t length = strlen(suffix);
    if ((size_t)(slice->end - slice->start) < length || memcmp(slice->end - length, suffix, length) != 0)
        return false;
    slice->end -= length;
    return true;
}

/* The first such character outside all brackets, or the slice's end. */
static const char *find_outside(struct slice slice, char wanted)
{
    int depth = 0;
    for (const char *at = slice.start; at < slice.end; at++) {
        if (depth == 0 && *at == wanted)
            return at;
        depth += (strchr("<({[", *at) != NULL) - (strchr(">)}]", *at) != NULL);
    }
    return slice.end;
}

/* Erases the namespaces that compilers invent. */
static void erase_scopes(char *name, const char *prefix)
{
    for (char *start; (start = strstr(name, prefix));) {
        const char *end = strstr(start, "::");
        if (!end)
            return;
        memmove(start, end + 2, strlen(end + 2) + 1);
    }
}

static char *demangle(const char *symbol)
{
    char *text = cushim_demangle(symbol);
    if (!text)
        return NULL;
    erase_scopes(text, "(anonymous namespace)");
    erase_scopes(text, "_INTERNAL_");
    return text;
}

/* What stands between a function's parentheses. A function's static variable, "f()::x", has none. */
static struct slice parameter_list(const char *text)
{
    const char *end = text + strlen(text);
    const char *open = find_outside((struct slice){text, end}, '(');
    return open < end && end[-1] == ')' ? (struct slice){open + 1, end - 1} : (struct slice){NULL, NULL};
}

char *cushim_trace_plain_name(const char *name)
{
    char *text = demangle(name);
    if (!text)
        return NULL;
    struct slice parameters = parameter_list(text);
    if (parameters.start)
        text[parameters.start - 1 - text] = '\0';
    size_t result = strlen("void ");
    if (strncmp(text, "void ", result) == 0)
        memmove(text, text + result, strlen(text + result) + 1);
    return text;
}

/* Splits "a::b<c>" into "b" and "<c>". */
static struct slice identifier(const char *name, const char **template_arguments)
{
    struct slice rest = {name, name + strlen(name)};
    for (const char *colon; (colon = find_outside(rest, ':')) < rest.end;)
        rest.start = colon + 1;
    *template_arguments = rest.end = find_outside(rest, '<');
    return rest;
}

/* Lambdas and libraries' inline namespaces are spelt each compiler's own way. */
static bool is_comparable(const char *template_arguments)
{
    return *template_arguments && !strpbrk(template_arguments, ":{($");
}

bool cushim_trace_names_match(const char *first, const char *second)
{
    const char *first_arguments, *second_arguments;
    struct slice one = identifier(first, &first_arguments), other = identifier(second, &second_arguments);
    if (!equals(one, other.start, (size_t)(other.end - other.start)))
        return false;
    return !is_comparable(first_arguments) || !is_comparable(second_arguments) ||
           strcmp(first_arguments, second_arguments) == 0;
}

static struct declared_parameter parse_parameter(struct slice text)
{
    struct declared_parameter parameter = {drop_suffix(&text, "*") ? PARAMETER_POINTER : PARAMETER_VALUE,
                                           .type = ELEMENT_UNKNOWN};
    drop_suffix(&text, " volatile");
    parameter.is_const = drop_suffix(&text, " const");
    if (text.start < text.end && strchr("1234", text.end[-1]))
        text.end--;
    for (size_t i = 0; i < COUNT_OF(source_types); i++)
        if (equals(text, source_types[i].name, strlen(source_types[i].name)))
            parameter.type = source_types[i].type;
    return parameter;
}

void cushim_trace_declared_parameters(const char *name, struct declared_parameter *parameters, size_t count)
{
    memset(parameters, 0, count * sizeof *parameters);
    char *text = demangle(name);
    if (!text)
        return;
    struct slice rest = parameter_list(text);
    for (size_t i = 0; i < count && rest.start < rest.end; i++) {
        const char *comma = find_outside(rest, ',');
        parameters[i] = parse_parameter((struct slice){rest.start, comma});
        rest.start = comma < rest.end ? comma + strlen(", ") : rest.end;
    }
    free(text);
}
