/* functions.c: the signatures of functions, kernels and prototypes. */
#include "emu/ptx/options.h"
#include "emu/ptx/parser.h"
#include "emu/support/arithmetic.h"

/* Returns where the last one ends. */
static uint64_t parse_parameters(struct parser *parser, struct ptx_arena *arena, symbol_list *list, size_t first_index)
{
    struct lexer *lexer = &parser->lexer;
    uint64_t end = 0;
    if (!accept_token(lexer, "(") || accept_token(lexer, ")"))
        return 0;
    do {
        struct symbol *parameter = cushim_ptx_parse_parameter(parser, arena);
        parameter->index = first_index + list->count;
        parameter->offset = round_up(end, parameter->alignment);
        end = parameter->offset + parameter->size;
        if (end > UINT32_MAX)
            REFUSE(lexer, "the parameters are too large");
        PUSH(parser, arena, list, parameter);
    } while (accept_token(lexer, ","));
    cushim_ptx_expect(lexer, ")");
    return end;
}

static void parse_shape(struct lexer *lexer, unsigned shape[3])
{
    for (unsigned axis = 0; axis < 3; axis++) {
        shape[axis] = !axis || accept_token(lexer, ",") ? cushim_ptx_count(lexer, "a size") : 1;
        if (!shape[axis])
            REFUSE(lexer, "a block or a cluster cannot be empty");
    }
}

static void parse_pragma(struct lexer *lexer, struct ptx_function *function)
{
    do {
        struct token text = cushim_ptx_expect_kind(lexer, TOKEN_STRING, "a string");
        if (strncmp(text.text, FUNCTION_PRAGMA, strlen(FUNCTION_PRAGMA)) == 0)
            cushim_ptx_read_options(&function->options, text.text + 1, text.length - 2);
        function->directives.nounroll |= token_is(text, "\"nounroll\"");
    } while (accept_token(lexer, ","));
    cushim_ptx_expect(lexer, ";");
}

/* Returns false if there is none. */
static bool parse_directive(struct lexer *lexer, struct ptx_function *function)
{
    struct ptx_directives *directives = &function->directives;
    if (accept_token(lexer, ".pragma"))
        parse_pragma(lexer, function);
    /* These say which registers a call keeps, or are no longer heeded. */
    else if (accept_token(lexer, ".abi_preserve") || accept_token(lexer, ".abi_preserve_control") ||
             accept_token(lexer, ".maxnctapersm"))
        cushim_ptx_count(lexer, "a number");
#define SHAPE(name) else if (accept_token(lexer, "." #name)) parse_shape(lexer, directives->name);
#define NUMBER(name) else if (accept_token(lexer, "." #name)) directives->name = cushim_ptx_count(lexer, "a number");
#define FLAG(name) else if (accept_token(lexer, "." #name)) directives->name = true;
#include "emu/ptx/directives.def"
#undef SHAPE
#undef NUMBER
#undef FLAG
    else
        return false;
    return true;
}

struct ptx_function *cushim_ptx_parse_signature(struct parser *parser, struct ptx_arena *arena, struct token *name)
{
    struct lexer *lexer = &parser->lexer;
    struct ptx_function *function = NEW(parser, arena, struct ptx_function);
    if (parser->input) {
        function->options = parser->input->ptxas;
        function->directives.nounroll = parser->nounroll;
    }
    if (at_token(lexer, ".attribute"))
        REFUSE(lexer, "cushim lacks the attributes of functions");
    parse_parameters(parser, arena, &function->results, 0);
    *name = cushim_ptx_expect_identifier(lexer, "a function's name");
    function->parameter_bytes = parse_parameters(parser, arena, &function->parameters, function->results.count);
    while (parse_directive(lexer, function))
        continue;
    if (function->directives.maxntid[0] && function->directives.reqntid[0])
        REFUSE(lexer, "%.*s has both .maxntid and .reqntid", SPELLING(*name));
    return function;
}

static bool same_sizes(const symbol_list *a, const symbol_list *b)
{
    if (a->count != b->count)
        return false;
    FOR_EACH (parameter, *a)
        if (parameter->size != b->items[parameter_index]->size)
            return false;
    return true;
}

bool cushim_ptx_same_signature(const struct ptx_function *a, const struct ptx_function *b)
{
    return same_sizes(&a->results, &b->results) && same_sizes(&a->parameters, &b->parameters);
}
