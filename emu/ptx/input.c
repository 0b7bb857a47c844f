/* input.c: a whole text: its header, and what stands outside functions. */
#include "emu/ptx/gpu.h"
#include "emu/ptx/options.h"
#include "emu/ptx/parser.h"

static _Noreturn void refuse_as(struct lexer *lexer, enum ptx_status status, const char *message, struct token token)
{
    cushim_ptx_fail(lexer->error, status, lexer->input, token.line, "%s '%.*s'", message, SPELLING(token));
    longjmp(lexer->escape, 1);
}

static void parse_version(struct lexer *lexer, struct ptx_input *input)
{
    if (!accept_token(lexer, ".version"))
        refuse_as(lexer, PTX_INVALID_IMAGE, "this is not PTX: it starts not with .version but with", lexer->token);
    struct token number = cushim_ptx_expect_kind(lexer, TOKEN_NUMBER, "a version");
    char *end = NULL;
    unsigned long major = strtoul(number.text, &end, 10);
    if (*end != '.' || end + 1 == number.text + number.length)
        cushim_ptx_refuse_at(lexer, number.line, "'%.*s' is not a version", SPELLING(number));
    unsigned long minor = strtoul(end + 1, &end, 10);
    if (major > NEWEST_VERSION || minor > 9 || 10 * major + minor > NEWEST_VERSION)
        refuse_as(lexer, PTX_UNSUPPORTED_VERSION, "cushim reads PTX up to version 9.2, and this is", number);
    input->version = (unsigned)(10 * major + minor);
}

static unsigned first_version_with(const struct ptx_input *input)
{
    static const struct {
        unsigned target, version;
    } firsts[] = {{89, 78}, {87, 74}, {86, 71}, {80, 70}, {75, 63}, {70, 60}, {60, 50}, {50, 40}};
    if (input->is_specific)
        return 80;
    for (size_t i = 0; i < COUNT_OF(firsts); i++)
        if (input->target >= firsts[i].target)
            return firsts[i].version;
    return 0;
}

static void parse_target(struct lexer *lexer, struct ptx_input *input)
{
    struct token name = cushim_ptx_expect_identifier(lexer, "a target");
    if (token_is(name, "debug") || token_is(name, "texmode_unified") || token_is(name, "texmode_independent"))
        return;
    /* The oldest compilers always asked for this, which changes nothing where there are no doubles. */
    if (token_is(name, "map_f64_to_f32") && !memmem(input->text, input->size, ".f64", strlen(".f64")))
        return;
    if (strncmp(name.text, "sm_", strlen("sm_")) != 0 && strncmp(name.text, "compute_", strlen("compute_")) != 0)
        cushim_ptx_refuse_at(lexer, name.line, "cushim lacks the target %.*s", SPELLING(name));
    const char *digits = strchr(name.text, '_') + 1;
    char *end = NULL;
    input->target = (unsigned)smaller(strtoul(digits, &end, 10), UINT16_MAX);
    input->is_specific = *end == 'a';
    if (end + input->is_specific != name.text + name.length || !input->target ||
        !runs_here(input->target, input->is_specific))
        cushim_ptx_refuse_at(lexer, name.line, "PTX for %.*s does not run on sm_%d", SPELLING(name), OUR_TARGET);
    if (input->version < first_version_with(input))
        cushim_ptx_refuse_at(lexer, name.line, "%.*s needs a later .version", SPELLING(name));
}

static void parse_header(struct lexer *lexer, struct ptx_input *input)
{
    parse_version(lexer, input);
    do {
        cushim_ptx_expect(lexer, ".target");
        do
            parse_target(lexer, input);
        while (accept_token(lexer, ","));
    } while (at_token(lexer, ".target") || !input->target);
    if (accept_token(lexer, ".address_size") && !accept_token(lexer, "64"))
        REFUSE(lexer, "addresses must have 64 bits");
}

static void check_kernel(struct parser *parser, const struct ptx_function *kernel, struct token name)
{
    enum { FIRST_WITH_MORE = 81, MOST_BEFORE = 4352, MOST = 32764 };
    unsigned most = parser->input->version < FIRST_WITH_MORE ? MOST_BEFORE : MOST;
    if (kernel->parameter_bytes > most)
        cushim_ptx_refuse_at(&parser->lexer, name.line, "the parameters of %.*s take more than %u bytes",
                             SPELLING(name), most);
    bool is_plain = !kernel->results.count;
    FOR_EACH (parameter, kernel->parameters)
        is_plain &= parameter->kind == SYMBOL_VARIABLE;
    if (!is_plain)
        cushim_ptx_refuse_at(&parser->lexer, name.line, "the kernel %.*s has results, or registers as parameters",
                             SPELLING(name));
}

static void parse_function(struct parser *parser, enum symbol_kind kind, enum ptx_linkage linkage)
{
    struct lexer *lexer = &parser->lexer;
    struct token name;
    struct ptx_function *function = cushim_ptx_parse_signature(parser, parser->lasting, &name);
    if (kind == SYMBOL_KERNEL)
        check_kernel(parser, function, name);
    bool has_body = at_token(lexer, "{");
    struct symbol *symbol = cushim_ptx_declare_global(parser, &(struct symbol){.kind = kind}, name);
    if (symbol->kind != kind || (has_body && symbol->is_defined) ||
        (symbol->function && !cushim_ptx_same_signature(symbol->function, function)))
        cushim_ptx_refuse_at(lexer, name.line, "%s is declared already, in line %u", symbol->name, symbol->line);
    if (linkage == LINKAGE_COMMON || (has_body && linkage == LINKAGE_EXTERN))
        cushim_ptx_refuse_at(lexer, name.line, "%s cannot have this linkage", symbol->name);
    if (!symbol->is_defined) {
        symbol->function = function;
        symbol->linkage = linkage;
        symbol->line = name.line;
    }
    if (!has_body) {
        accept_token(lexer, ";");
        return;
    }
    symbol->is_defined = true;
    symbol->text = lexer->token.text;
    symbol->text_line = lexer->token.line;
    parser->defining = symbol;
    cushim_ptx_check_body(parser);
    parser->defining = NULL;
}

static struct symbol *parse_function_name(struct parser *parser)
{
    struct token name = cushim_ptx_expect_identifier(&parser->lexer, "a function's name");
    struct symbol *symbol = cushim_ptx_value_of(&parser->input->tables->symbols, name.text, name.length);
    if (!symbol || symbol->kind != SYMBOL_FUNCTION)
        cushim_ptx_refuse_at(&parser->lexer, name.line, "%.*s is not declared as a function", SPELLING(name));
    return symbol;
}

/* An alias is defined, but by another's text. */
static void parse_alias(struct parser *parser)
{
    struct symbol *alias = parse_function_name(parser);
    cushim_ptx_expect(&parser->lexer, ",");
    struct symbol *original = parse_function_name(parser);
    if (alias->is_defined || !cushim_ptx_same_signature(alias->function, original->function))
        REFUSE(&parser->lexer, "%s cannot stand for %s", alias->name, original->name);
    cushim_ptx_expect(&parser->lexer, ";");
    alias->is_defined = true;
    alias->original = original;
}

static void parse_item(struct parser *parser)
{
    struct lexer *lexer = &parser->lexer;
    if (accept_token(lexer, ".file")) {
        cushim_ptx_parse_file(parser);
    } else if (accept_token(lexer, ".loc")) {
        cushim_ptx_parse_location(parser);
    } else if (accept_token(lexer, ".section")) {
        cushim_ptx_parse_section(parser);
    } else if (accept_token(lexer, ".alias")) {
        parse_alias(parser);
    } else if (accept_token(lexer, ".pragma")) {
        do
            parser->nounroll |= token_is(cushim_ptx_expect_kind(lexer, TOKEN_STRING, "a string"), "\"nounroll\"");
        while (accept_token(lexer, ","));
        cushim_ptx_expect(lexer, ";");
    } else {
        enum ptx_linkage linkage = cushim_ptx_parse_linkage(lexer);
        if (accept_token(lexer, ".entry"))
            parse_function(parser, SYMBOL_KERNEL, linkage);
        else if (accept_token(lexer, ".func"))
            parse_function(parser, SYMBOL_FUNCTION, linkage);
        else if (cushim_ptx_at_state_space(lexer))
            cushim_ptx_parse_variables(parser, linkage);
        else
            cushim_ptx_refuse_token(lexer, "a function or a variable");
    }
}

static void finish_symbols(struct parser *parser)
{
    uint64_t constant_bytes = 0;
    FOR_EACH (symbol, parser->loading->symbols) {
        if (symbol->space == SPACE_CONSTANT && symbol->is_defined)
            constant_bytes = round_up(constant_bytes, symbol->alignment) + symbol->size;
        if (constant_bytes > MOST_CONSTANT_BYTES)
            cushim_ptx_refuse_at(&parser->lexer, symbol->line, "with %s, constant memory takes more than %d bytes",
                                 symbol->name, MOST_CONSTANT_BYTES);
        if (symbol->original && (!symbol->original->text || symbol->original->linkage == LINKAGE_WEAK))
            cushim_ptx_refuse_at(&parser->lexer, symbol->line,
                                 "the alias %s stands for %s, which is weak or has no body here", symbol->name,
                                 symbol->original->name);
        if (!symbol->is_defined)
            symbol->linkage = LINKAGE_EXTERN;
    }
}

/* Joins the caller's words and those in the text's pragmas, on one line. */
static void gather_options(struct parser *parser, const char *given)
{
    struct ptx_input *input = parser->loading;
    LIST(char) words = {0};
    for (; *given; given++)
        PUSH(parser, parser->lasting, &words, *given == '\n' ? ' ' : *given);
    for (const char *at = input->text; (at = strstr(at, INPUT_PRAGMA));)
        for (at += strlen(INPUT_PRAGMA) - 1; !strchr("\"\n", *at); at++)
            PUSH(parser, parser->lasting, &words, *at);
    PUSH(parser, parser->lasting, &words, '\0');
    input->options = words.items + strspn(words.items, " ");
    cushim_ptx_read_options(&input->ptxas, words.items, words.count - 1);
}

static bool try_to_load(struct parser *parser, const char *name, const char *options)
{
    struct ptx_input *input = parser->loading;
    if (setjmp(parser->lexer.escape))
        return false;
    input->name = cushim_ptx_checked(parser, cushim_ptx_copy_text(parser->lasting, name, strlen(name)));
    gather_options(parser, options);
    cushim_ptx_start(&parser->lexer, input->text, 1);
    parse_header(&parser->lexer, input);
    while (parser->lexer.token.kind != TOKEN_END)
        parse_item(parser);
    finish_symbols(parser);
    return true;
}

struct ptx_input *cushim_ptx_load(char *text, const char *name, const char *options, struct ptx_error *error)
{
    struct ptx_input *input = calloc(1, sizeof *input + sizeof *input->tables);
    if (!input) {
        cushim_ptx_fail_for_memory(error);
        return NULL;
    }
    *input = (struct ptx_input){.text = text, .size = strlen(text), .tables = (struct ptx_tables *)(input + 1)};
    struct ptx_arena *lasting = &input->tables->memory, body = {0}, terms = {0};
    *input->tables = (struct ptx_tables){.symbols = {lasting}, .files = {lasting}, .labels = {lasting}};
    struct parser parser = {.lexer = {.input = name, .error = error},
                            .input = input,
                            .loading = input,
                            .body.memory = &body,
                            .lasting = lasting,
                            .terms = &terms};
    bool is_loaded = try_to_load(&parser, name, options);
    cushim_ptx_free_arena(&body);
    cushim_ptx_free_arena(&terms);
    if (is_loaded)
        return input;
    input->text = NULL;
    cushim_ptx_free_input(input);
    return NULL;
}

void cushim_ptx_free_input(struct ptx_input *input)
{
    cushim_ptx_free_arena(&input->tables->memory);
    free((char *)input->text);
    free(input);
}
