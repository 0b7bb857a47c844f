/* variables.c: declarations of registers, variables and parameters. */
#include "emu/ptx/parser.h"
#include "emu/support/arithmetic.h"

#include <stdio.h>

enum { MOST_NUMBERED = 65536 };
#define LARGEST_VARIABLE (1024 * GIB)

static const struct {
    const char *name;
    enum ptx_space space;
} spaces[] = {
    {".reg", SPACE_GENERIC},   {".param", SPACE_PARAMETER}, {".local", SPACE_LOCAL},
    {".shared", SPACE_SHARED}, {".global", SPACE_GLOBAL},   {".const", SPACE_CONSTANT},
};

static size_t position_of_space(const struct lexer *lexer)
{
    size_t i = 0;
    while (i < COUNT_OF(spaces) && !at_token(lexer, spaces[i].name))
        i++;
    return i;
}

bool cushim_ptx_at_state_space(const struct lexer *lexer)
{
    return position_of_space(lexer) < COUNT_OF(spaces);
}

enum ptx_linkage cushim_ptx_parse_linkage(struct lexer *lexer)
{
    static const char *const names[] = {[LINKAGE_EXTERN] = ".extern",
                                        [LINKAGE_WEAK] = ".weak",
                                        [LINKAGE_COMMON] = ".common",
                                        [LINKAGE_VISIBLE] = ".visible"};
    for (enum ptx_linkage linkage = LINKAGE_EXTERN; linkage <= LINKAGE_VISIBLE; linkage++)
        if (accept_token(lexer, names[linkage]))
            return linkage;
    return LINKAGE_PRIVATE;
}

struct token cushim_ptx_expect_identifier(struct lexer *lexer, const char *wanted)
{
    struct token name = lexer->token;
    if (!is_name(name) || memchr(name.text, '.', name.length))
        cushim_ptx_refuse_token(lexer, wanted);
    return cushim_ptx_advance(lexer);
}

static uint64_t parse_alignment(struct lexer *lexer)
{
    unsigned alignment = cushim_ptx_count(lexer, "an alignment");
    if (!alignment || alignment & (alignment - 1))
        REFUSE(lexer, "the alignment %u is not a power of two", alignment);
    return alignment;
}

/* .attribute(.managed, .unified(1, 2)) */
static void parse_attributes(struct lexer *lexer, struct symbol *shape)
{
    cushim_ptx_expect(lexer, "(");
    do {
        if (!accept_token(lexer, ".managed"))
            REFUSE(lexer, "cushim lacks the attribute %.*s", SPELLING(lexer->token));
        shape->is_managed = true;
    } while (accept_token(lexer, ","));
    cushim_ptx_expect(lexer, ")");
}

/* What a kernel's parameter points to is only a hint. */
static void skip_pointee(struct lexer *lexer)
{
    if (cushim_ptx_at_state_space(lexer))
        cushim_ptx_advance(lexer);
    if (accept_token(lexer, ".align"))
        parse_alignment(lexer);
}

static const struct ptx_type *type_at(const struct lexer *lexer)
{
    return cushim_ptx_type_named(lexer->token.text + 1, lexer->token.length - 1);
}

/* All that stands before the name. */
static struct symbol parse_shape(struct lexer *lexer)
{
    if (!cushim_ptx_at_state_space(lexer))
        cushim_ptx_refuse_token(lexer, "a state space");
    struct symbol shape = {.space = spaces[position_of_space(lexer)].space, .vector_length = 1};
    shape.kind = at_token(lexer, ".reg") ? SYMBOL_REGISTER : SYMBOL_VARIABLE;
    struct token space = cushim_ptx_advance(lexer);
    while (lexer->token.kind == TOKEN_DIRECTIVE) {
        if (accept_token(lexer, ".align")) {
            shape.alignment = parse_alignment(lexer);
        } else if (accept_token(lexer, ".attribute")) {
            parse_attributes(lexer, &shape);
        } else if (accept_token(lexer, ".ptr")) {
            skip_pointee(lexer);
        } else if (at_token(lexer, ".v2") || at_token(lexer, ".v4") || at_token(lexer, ".v8")) {
            shape.vector_length = cushim_ptx_advance(lexer).text[2] - '0';
        } else if (!shape.type && (shape.type = type_at(lexer))) {
            cushim_ptx_advance(lexer);
        } else {
            REFUSE(lexer, "'%.*s%.*s' names no type", SPELLING(space), SPELLING(lexer->token));
        }
    }
    if (!shape.type)
        cushim_ptx_refuse_token(lexer, "a type");
    if (shape.type->bits < 8 && (shape.type != &ptx_pred || shape.kind != SYMBOL_REGISTER || shape.vector_length > 1))
        REFUSE(lexer, "this cannot be of the type .%s", shape.type->name);
    shape.size = divide_up(shape.type->bits, 8) * shape.vector_length;
    shape.alignment = larger(shape.alignment, shape.size);
    if (shape.kind == SYMBOL_REGISTER) {
        shape.element_bits = shape.type->bits;
        shape.bits = shape.vector_length * shape.element_bits;
    }
    return shape;
}

static struct extents parse_extents(struct lexer *lexer, struct symbol *variable)
{
    struct extents extents = {0};
    while (variable->kind == SYMBOL_VARIABLE && accept_token(lexer, "[")) {
        if (extents.count == MOST_DIMENSIONS)
            REFUSE(lexer, "an array has more than %d dimensions", MOST_DIMENSIONS);
        bool is_open = !extents.count && at_token(lexer, "]");
        extents.of[extents.count++] = is_open ? 0 : cushim_ptx_integer(lexer);
        extents.is_open |= is_open;
        variable->is_array = true;
        cushim_ptx_expect(lexer, "]");
    }
    if (variable->vector_length > 1)
        extents.of[extents.count++] = variable->vector_length;
    return extents;
}

static uint64_t size_of(struct lexer *lexer, const struct ptx_type *type, const struct extents *extents)
{
    uint64_t size = divide_up(type->bits, 8);
    for (unsigned i = 0; i < extents->count; i++)
        if (__builtin_mul_overflow(size, extents->of[i], &size) || size > LARGEST_VARIABLE)
            REFUSE(lexer, "an array is too large");
    return size;
}

struct symbol *cushim_ptx_parse_parameter(struct parser *parser, struct ptx_arena *arena)
{
    struct lexer *lexer = &parser->lexer;
    if (!at_token(lexer, ".param") && !at_token(lexer, ".reg"))
        cushim_ptx_refuse_token(lexer, "a parameter");
    struct symbol *parameter = NEW(parser, arena, struct symbol);
    *parameter = parse_shape(lexer);
    struct token name = cushim_ptx_expect_identifier(lexer, "a parameter's name");
    parameter->name = cushim_ptx_checked(parser, cushim_ptx_copy_text(arena, name.text, name.length));
    parameter->line = name.line;
    struct extents extents = parse_extents(lexer, parameter);
    parameter->size = size_of(lexer, parameter->type, &extents);
    return parameter;
}

static void define_global(struct parser *parser, struct symbol *variable, struct token name)
{
    struct symbol *symbol = cushim_ptx_declare_global(parser, variable, name);
    if (symbol->kind != SYMBOL_VARIABLE || (symbol->type && symbol->space != variable->space) ||
        (symbol->is_defined && variable->is_defined))
        cushim_ptx_refuse_at(&parser->lexer, name.line, "%s is declared already, in line %u", symbol->name,
                             symbol->line);
    if (!symbol->is_defined) {
        variable->name = symbol->name;
        variable->line = name.line;
        variable->input = symbol->input;
        variable->is_static = symbol->is_static;
        *symbol = *variable;
    }
    if (symbol->is_static) {
        PUSH(parser, parser->lasting, &parser->defining->function->statics, symbol);
        cushim_ptx_bind(parser, symbol, name);
    }
}

static void declare(struct parser *parser, struct symbol variable, struct token name)
{
    struct body *body = &parser->body;
    bool is_threads =
        variable.kind == SYMBOL_REGISTER || variable.space == SPACE_LOCAL || variable.space == SPACE_PARAMETER;
    if (is_threads && (!body->frame || variable.linkage != LINKAGE_PRIVATE))
        cushim_ptx_refuse_at(&parser->lexer, name.line, "%.*s can only belong to a function", SPELLING(name));
    if (is_threads || !parser->input)
        cushim_ptx_declare_local(parser, &variable, name);
    else if (parser->loading)
        define_global(parser, &variable, name);
    else
        cushim_ptx_bind(parser, body->owner->function->statics.items[body->static_count++], name);
    if (parser->defining && variable.space == SPACE_LOCAL) {
        uint64_t *total = &parser->defining->function->local_bytes;
        *total = smaller(round_up(*total, variable.alignment) + variable.size, LARGEST_VARIABLE);
    }
}

/* The name<N> of anything but a function's registers, which are made as they are used. */
static void declare_numbered(struct parser *parser, const struct symbol *shape, struct token stem, unsigned count)
{
    enum { LONGEST_STEM = 200 };
    parser->numbered_count += count;
    if (parser->numbered_count > MOST_NUMBERED || stem.length > LONGEST_STEM)
        REFUSE(&parser->lexer, "there are more than %d numbered names, or they are too long", MOST_NUMBERED);
    for (unsigned i = 0; i < count; i++) {
        char text[LONGEST_STEM + sizeof "65535"];
        size_t length = snprintf(text, sizeof text, "%.*s%u", SPELLING(stem), i);
        declare(parser, *shape, (struct token){TOKEN_WORD, stem.line, text, length});
    }
}

static void parse_declarator(struct parser *parser, struct symbol variable)
{
    struct lexer *lexer = &parser->lexer;
    struct token name = cushim_ptx_expect_identifier(lexer, variable.bits ? "a register's name" : "a variable's name");
    if (accept_token(lexer, "<")) {
        unsigned count = cushim_ptx_count(lexer, "a count of registers");
        cushim_ptx_expect(lexer, ">");
        if (variable.kind == SYMBOL_REGISTER && parser->body.owner)
            cushim_ptx_declare_registers(parser, &variable, name, count);
        else
            declare_numbered(parser, &variable, name, count);
        return;
    }
    struct extents extents = parse_extents(lexer, &variable);
    if (accept_token(lexer, "=")) {
        if (!variable.is_defined || (variable.space != SPACE_GLOBAL && variable.space != SPACE_CONSTANT))
            REFUSE(lexer, "%.*s can have no initial value", SPELLING(name));
        /* Its value may hold its own address. */
        if (!parser->body.frame)
            cushim_ptx_declare_global(parser, &variable, name);
        cushim_ptx_parse_initialiser(parser, &variable, &extents);
    }
    if (extents.is_open && variable.is_defined)
        REFUSE(lexer, "the size of %.*s is not known", SPELLING(name));
    variable.size = size_of(lexer, variable.type, &extents);
    declare(parser, variable, name);
}

void cushim_ptx_parse_variables(struct parser *parser, enum ptx_linkage linkage)
{
    struct symbol shape = parse_shape(&parser->lexer);
    shape.linkage = linkage;
    shape.is_defined = linkage != LINKAGE_EXTERN;
    do
        parse_declarator(parser, shape);
    while (accept_token(&parser->lexer, ","));
    cushim_ptx_expect(&parser->lexer, ";");
}
