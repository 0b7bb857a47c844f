/* body.c: the statements and scopes of a function's body, or of an asm statement. */
#include "emu/ptx/parser.h"

#include <assert.h>

static struct ptx_statement start_statement(const struct parser *parser)
{
    const struct body *body = &parser->body;
    return (struct ptx_statement){
        .scope = &body->frame->scope, .line = parser->lexer.token.line, .location = body->location};
}

static void keep(struct parser *parser, const struct ptx_statement *statement)
{
    if (parser->loading)
        cushim_ptx_reset_arena(parser->terms);
    else
        PUSH(parser, parser->body.memory, &parser->body.program.statements, *statement);
}

static void parse_pragma(struct parser *parser)
{
    struct lexer *lexer = &parser->lexer;
    do {
        struct ptx_statement statement = start_statement(parser);
        struct token text = cushim_ptx_expect_kind(lexer, TOKEN_STRING, "a string");
        statement.pragma =
            cushim_ptx_checked(parser, cushim_ptx_copy_text(parser->terms, text.text + 1, text.length - 2));
        keep(parser, &statement);
    } while (accept_token(lexer, ","));
    cushim_ptx_expect(lexer, ";");
}

static struct term *parse_call_target(struct parser *parser)
{
    struct term *target = cushim_ptx_parse_name(parser, parser->body.memory, USE_ADDRESS);
    if (parser->input && (!target->symbol || target->symbol->kind != SYMBOL_FUNCTION))
        REFUSE(&parser->lexer, "%s is not a function", target->name);
    return target;
}

static void parse_label(struct parser *parser)
{
    struct lexer *lexer = &parser->lexer;
    struct ptx_statement statement = start_statement(parser);
    struct token name = cushim_ptx_expect_identifier(lexer, "a label"), unused;
    cushim_ptx_expect(lexer, ":");
    struct symbol *symbol = cushim_ptx_declare_local(parser, &(struct symbol){.kind = SYMBOL_LABEL}, name);
    bool of_calls = accept_token(lexer, ".calltargets");
    if (of_calls || accept_token(lexer, ".branchtargets")) {
        symbol->kind = SYMBOL_TARGETS;
        do
            PUSH(parser, parser->body.memory, &symbol->targets,
                 of_calls ? parse_call_target(parser) : cushim_ptx_parse_label_use(parser));
        while (accept_token(lexer, ","));
        cushim_ptx_expect(lexer, ";");
    } else if (accept_token(lexer, ".callprototype")) {
        symbol->kind = SYMBOL_PROTOTYPE;
        symbol->function = cushim_ptx_parse_signature(parser, parser->body.memory, &unused);
        cushim_ptx_expect(lexer, ";");
    } else {
        statement.label = symbol;
        keep(parser, &statement);
    }
}

static void parse_directive(struct parser *parser)
{
    struct lexer *lexer = &parser->lexer;
    if (accept_token(lexer, ".loc")) {
        cushim_ptx_parse_location(parser);
    } else if (accept_token(lexer, ".file")) {
        cushim_ptx_parse_file(parser);
    } else if (accept_token(lexer, ".pragma")) {
        parse_pragma(parser);
    } else {
        enum ptx_linkage linkage = accept_token(lexer, ".extern") ? LINKAGE_EXTERN : LINKAGE_PRIVATE;
        if (!cushim_ptx_at_state_space(lexer))
            REFUSE(lexer, "cushim lacks the directive %.*s within a function", SPELLING(lexer->token));
        cushim_ptx_parse_variables(parser, linkage);
    }
}

/* Cheaper than a look at the next token, which every instruction would need. */
static bool at_label(struct lexer *lexer)
{
    struct token word = lexer->token;
    return word.kind == TOKEN_WORD && !memchr(word.text, '.', word.length) && token_is(cushim_ptx_peek(lexer), ":");
}

/* Anything but a closing brace. */
static void parse_item(struct parser *parser)
{
    struct lexer *lexer = &parser->lexer;
    if (lexer->token.kind == TOKEN_DIRECTIVE) {
        parse_directive(parser);
    } else if (accept_token(lexer, "{")) {
        cushim_ptx_open_scope(parser);
    } else if (at_label(lexer)) {
        parse_label(parser);
    } else if (!accept_token(lexer, ";")) {
        struct ptx_statement statement = start_statement(parser);
        cushim_ptx_parse_instruction(parser, &statement);
        keep(parser, &statement);
    }
}

static void start_body(struct parser *parser, const struct symbol *owner)
{
    struct ptx_arena *memory = parser->body.memory;
    parser->body = (struct body){.memory = memory, .owner = owner, .names = {memory}, .positions = {memory}};
    cushim_ptx_open_scope(parser);
    parser->body.program.outermost = parser->body.program.open = &parser->body.frame->scope;
}

static void bind_parameters(struct parser *parser, const symbol_list *parameters)
{
    FOR_EACH (each, *parameters)
        if (strcmp(each->name, "_") != 0)
            cushim_ptx_bind(parser, each, (struct token){TOKEN_WORD, each->line, each->name, strlen(each->name)});
    parser->body.symbol_count += parameters->count;
}

static void parse_function_body(struct parser *parser, const struct symbol *function)
{
    cushim_ptx_expect(&parser->lexer, "{");
    start_body(parser, function);
    bind_parameters(parser, &function->function->results);
    bind_parameters(parser, &function->function->parameters);
    while (parser->body.frame) {
        if (accept_token(&parser->lexer, "}"))
            cushim_ptx_close_scope(parser);
        else
            parse_item(parser);
    }
}

void cushim_ptx_check_body(struct parser *parser)
{
    parse_function_body(parser, parser->defining);
    cushim_ptx_reset_arena(parser->body.memory);
    parser->body = (struct body){.memory = parser->body.memory};
}

static void parse_asm(struct parser *parser)
{
    struct body *body = &parser->body;
    start_body(parser, NULL);
    while (parser->lexer.token.kind != TOKEN_END) {
        if (!accept_token(&parser->lexer, "}"))
            parse_item(parser);
        else if (body->frame->outer) /* else it ends a scope that an earlier asm statement began */
            cushim_ptx_close_scope(parser);
    }
    body->program.open = &body->frame->scope;
    while (body->frame)
        cushim_ptx_close_scope(parser);
}

/* `function` is null for an asm statement. */
static bool try_to_parse(struct parser *parser, const struct symbol *function, const char *text)
{
    if (setjmp(parser->lexer.escape))
        return false;
    cushim_ptx_start(&parser->lexer, text, function ? function->text_line : 1);
    if (function)
        parse_function_body(parser, function);
    else
        parse_asm(parser);
    symbol_list *symbols = &parser->body.program.outermost->symbols, growable = {0};
    if (!TRY_EXTEND(&growable, symbols->items, symbols->count))
        return cushim_ptx_fail_for_memory(parser->lexer.error);
    *symbols = growable;
    return true;
}

static bool parse_program(const struct symbol *function, const char *text, struct ptx_program *program,
                          struct ptx_error *error)
{
    struct ptx_arena *memory = calloc(1, sizeof *memory);
    if (!memory)
        return cushim_ptx_fail_for_memory(error);
    struct parser parser = {.lexer.error = error, .body.memory = memory, .lasting = memory, .terms = memory};
    if (function) {
        parser.input = function->input;
        parser.lexer.input = function->input->name;
    }
    if (!try_to_parse(&parser, function, text)) {
        cushim_ptx_free_program(&(struct ptx_program){.memory = memory});
        return false;
    }
    *program = parser.body.program;
    program->memory = memory;
    return true;
}

bool cushim_ptx_parse_asm(const char *text, struct ptx_program *program, struct ptx_error *error)
{
    return parse_program(NULL, text, program, error);
}

bool cushim_ptx_parse_body(const struct symbol *function, struct ptx_program *program, struct ptx_error *error)
{
    assert(function->function && function->text && function->definition == function);
    return parse_program(function, function->text, program, error);
}

void cushim_ptx_free_program(struct ptx_program *program)
{
    if (program->outermost)
        CLEAR(&program->outermost->symbols);
    if (program->memory)
        cushim_ptx_free_arena(program->memory);
    free(program->memory);
    *program = (struct ptx_program){0};
}
