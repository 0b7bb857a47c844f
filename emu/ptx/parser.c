/* parser.c: PTX tokens as scopes, labels and instructions. Which instructions exist is not its concern. */
#include "emu/ptx/lexer.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_NUMBERED_REGISTERS = 65536 };

static bool at_name(const struct lexer *lexer)
{
    return lexer->kind == TOKEN_WORD && lexer->text[0] != '.' && !at_token(lexer, "WARP_SZ");
}

static bool at_directive(const struct lexer *lexer)
{
    return lexer->kind == TOKEN_WORD && lexer->text[0] == '.';
}

static char *expect_name(struct lexer *lexer, const char *wanted)
{
    if (!at_name(lexer))
        reject_token(lexer, wanted);
    return next_token(lexer);
}

/* Joins the parts of `ld.global .u32`. */
static char *with_suffixes(struct lexer *lexer, char *word)
{
    while (at_directive(lexer))
        word = format_string("%s%s", word, next_token(lexer));
    return word;
}

static bool at_prefixed_name(const struct lexer *lexer)
{
    struct lexer ahead = *lexer;
    return (accept_token(&ahead, "!") || accept_token(&ahead, "-")) && at_name(&ahead);
}

static void parse_name(struct lexer *lexer, struct term *term)
{
    term->kind = TERM_NAME;
    term->inverted = accept_token(lexer, "!");
    term->negated = accept_token(lexer, "-");
    char *name = expect_name(lexer, "a register");
    term->name = strsep(&name, ".");
    term->selector = name;
}

static void parse_address(struct lexer *lexer, struct term *term)
{
    term->kind = TERM_ADDRESS;
    if (at_name(lexer))
        term->name = next_token(lexer);
    if (!at_token(lexer, "]") && !at_token(lexer, ","))
        term->number = parse_integer(lexer);
    if (at_token(lexer, ","))
        refuse(lexer->site, "cushim lacks the texture, surface and tensor instructions");
    expect_token(lexer, "]");
}

static struct term *parse_term(struct lexer *lexer)
{
    struct term *term = allocate(1, sizeof *term);
    if (accept_token(lexer, "{")) {
        term->kind = TERM_VECTOR;
        do
            APPEND(&term->elements, parse_term(lexer));
        while (accept_token(lexer, ","));
        expect_token(lexer, "}");
    } else if (accept_token(lexer, "[")) {
        parse_address(lexer, term);
    } else if (at_name(lexer) || at_prefixed_name(lexer)) {
        parse_name(lexer, term);
        if (accept_token(lexer, "|"))
            term->partner = parse_term(lexer);
    } else {
        *term = parse_constant(lexer);
    }
    return term;
}

static struct symbol *declare(struct ptx_scope *scope, const char *name, struct symbol shape)
{
    struct symbol *symbol = allocate(1, sizeof *symbol);
    *symbol = shape;
    symbol->name = name;
    APPEND(&scope->symbols, symbol);
    return symbol;
}

/* `suffixes` is what follows .reg: a type, perhaps after a vector length. */
static struct symbol register_shape(const struct lexer *lexer, const char *suffixes)
{
    unsigned length = starts_with(suffixes, ".v2.") ? 2 : starts_with(suffixes, ".v4.") ? 4 : 1;
    const char *name = suffixes + (length > 1 ? strlen(".v2") : 0);
    const struct ptx_type *type = *name ? ptx_type_named(name + 1) : NULL;
    if (!type)
        refuse(lexer->site, "'.reg%s' names no type", suffixes);
    return (struct symbol){.bits = length * type->bits, .element_bits = type->bits};
}

static void parse_registers(struct lexer *lexer, struct ptx_scope *scope, struct symbol shape)
{
    do {
        const char *name = expect_name(lexer, "a register's name");
        if (!accept_token(lexer, "<")) {
            declare(scope, name, shape);
            continue;
        }
        unsigned long count = strtoul(lexer->text, NULL, 0);
        if (lexer->kind != TOKEN_NUMBER || count > MOST_NUMBERED_REGISTERS)
            reject_token(lexer, "a count of registers");
        next_token(lexer);
        expect_token(lexer, ">");
        for (unsigned long i = 0; i < count; i++)
            declare(scope, format_string("%s%lu", name, i), shape);
    } while (accept_token(lexer, ","));
}

static void parse_directive(struct lexer *lexer, struct ptx_scope *scope)
{
    const char *directive = with_suffixes(lexer, next_token(lexer));
    if (starts_with(directive, ".reg")) {
        parse_registers(lexer, scope, register_shape(lexer, directive + strlen(".reg")));
    } else if (strcmp(directive, ".pragma") == 0) {
        while (lexer->kind == TOKEN_STRING || at_token(lexer, ","))
            next_token(lexer);
    } else {
        refuse(lexer->site, "cushim lacks the directive %s", directive);
    }
    expect_token(lexer, ";");
}

static struct ptx_statement parse_statement(struct lexer *lexer, struct ptx_scope *scope)
{
    struct ptx_statement statement = {.scope = scope};
    if (accept_token(lexer, "@"))
        statement.guard = parse_term(lexer);
    char *word = expect_name(lexer, "an instruction");
    if (!statement.guard && accept_token(lexer, ":")) {
        statement.label = declare(scope, word, (struct symbol){0});
        return statement;
    }
    statement.mnemonic = with_suffixes(lexer, word);
    if (starts_with(word, "call"))
        refuse(lexer->site, "cushim lacks the instruction %s", word);
    if (!at_token(lexer, ";") && lexer->kind != TOKEN_END) {
        do
            APPEND(&statement.operands, parse_term(lexer));
        while (accept_token(lexer, ","));
    }
    expect_token(lexer, ";");
    return statement;
}

static struct ptx_scope *open_scope(struct ptx_scope *parent)
{
    struct ptx_scope *scope = allocate(1, sizeof *scope);
    scope->parent = parent;
    return scope;
}

static struct ptx_program parse_ptx(struct asm_site *site, const char *text)
{
    struct ptx_program program = {.outermost = open_scope(NULL)};
    program.open = program.outermost;
    for (struct lexer lexer = start_lexer(site, text); lexer.kind != TOKEN_END;) {
        if (accept_token(&lexer, "{")) {
            program.open = open_scope(program.open);
        } else if (accept_token(&lexer, "}")) {
            /* With nothing to close here, it ends a scope that an earlier asm statement began. */
            program.open = program.open->parent ? program.open->parent : program.open;
        } else if (at_directive(&lexer)) {
            parse_directive(&lexer, program.open);
        } else if (!accept_token(&lexer, ";")) {
            APPEND(&program.statements, parse_statement(&lexer, program.open));
        }
    }
    return program;
}

bool cushim_ptx_parse_asm(const char *text, struct ptx_program *program, struct ptx_error *error)
{
    struct asm_site site = {.error = error};
    if (setjmp(site.escape))
        return false;
    *program = parse_ptx(&site, text);
    return true;
}
