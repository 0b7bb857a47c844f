/* initialisers.c: the initial values of variables.
 *
 * Elements are laid down one after another. The manual says that a short row is padded, but ptxas does not pad it:
 * x[3][2] = {{1}, {3}, {5, 6}} holds 1, 3, 5, 6, 0, 0. */
#include "emu/ptx/parser.h"

struct initialiser {
    struct parser *parser;
    struct symbol *variable;
    struct ptx_initial_value *value;
    unsigned element_bytes;
};

/* The 0xFF00 of 0xFF00(x) picks a byte of x. Returns how many bits lie below it. */
static unsigned parse_mask(struct lexer *lexer)
{
    uint64_t mask = cushim_ptx_integer(lexer);
    for (unsigned shift = 0; shift < 64; shift += 8)
        if (mask == UINT64_C(0xff) << shift)
            return shift;
    REFUSE(lexer, "a mask must cover one whole byte");
}

static void parse_address(struct initialiser *state, unsigned size, unsigned shift)
{
    struct parser *parser = state->parser;
    struct lexer *lexer = &parser->lexer;
    struct ptx_relocation relocation = {.offset = state->value->bytes.count, .size = size, .shift = shift};
    relocation.is_generic = at_token(lexer, "generic") && token_is(cushim_ptx_peek(lexer), "(");
    if (relocation.is_generic) {
        cushim_ptx_advance(lexer);
        cushim_ptx_advance(lexer);
    }
    struct token name = cushim_ptx_expect_identifier(lexer, "a name");
    struct term term = {0};
    cushim_ptx_resolve(parser, name, USE_IN_INITIALISER, &term);
    if (!term.symbol || !term.symbol->input)
        cushim_ptx_refuse_at(lexer, name.line, "%.*s is not declared as a variable or a function", SPELLING(name));
    if (relocation.is_generic)
        cushim_ptx_expect(lexer, ")");
    if (at_token(lexer, "+") || at_token(lexer, "-"))
        relocation.addend = cushim_ptx_integer(lexer);
    relocation.target = term.symbol;
    PUSH(parser, parser->lasting, &state->value->relocations, relocation);
    PUSH(parser, parser->lasting, &state->variable->mentions, term.symbol);
}

static uint64_t bits_of(struct lexer *lexer, struct term constant, const struct ptx_type *type)
{
    bool is_wide = type->bits == 64, takes_reals = type == &ptx_f32 || type == &ptx_f64;
    if (constant.kind == TERM_INTEGER ? type->kind == KIND_REAL : !takes_reals && type != &ptx_b32 && type != &ptx_b64)
        REFUSE(lexer, "an initial value does not suit the type .%s", type->name);
    if (constant.kind == TERM_INTEGER || (constant.kind == TERM_DOUBLE) == is_wide)
        return constant.number;
    union {
        double real;
        uint64_t bits;
    } wide = {.bits = constant.number};
    union {
        float real;
        uint32_t bits;
    } single = {.bits = (uint32_t)constant.number};
    if (is_wide)
        wide.real = single.real;
    else
        single.real = (float)wide.real;
    return is_wide ? wide.bits : single.bits;
}

static void parse_element(struct initialiser *state)
{
    struct lexer *lexer = &state->parser->lexer;
    const struct ptx_type *type = state->variable->type;
    uint64_t bits = 0;
    if (lexer->token.kind == TOKEN_NUMBER && token_is(cushim_ptx_peek(lexer), "(")) {
        unsigned shift = parse_mask(lexer);
        cushim_ptx_expect(lexer, "(");
        if (is_name(lexer->token))
            parse_address(state, 1, shift);
        else
            bits = cushim_ptx_integer(lexer) >> shift & UINT8_MAX;
        cushim_ptx_expect(lexer, ")");
    } else if (is_name(lexer->token)) {
        if (type->kind == KIND_REAL || (type->bits != 32 && type->bits != 64))
            REFUSE(lexer, "an address does not suit the type .%s", type->name);
        parse_address(state, state->element_bytes, 0);
    } else {
        bits = bits_of(lexer, cushim_ptx_constant(lexer), type);
    }
    for (unsigned i = 0; i < state->element_bytes; i++, bits >>= 8)
        PUSH(state->parser, state->parser->lasting, &state->value->bytes, (unsigned char)bits);
}

static void parse_level(struct initialiser *state, struct extents *extents, unsigned level)
{
    struct lexer *lexer = &state->parser->lexer;
    if (level == extents->count) {
        parse_element(state);
        return;
    }
    bool is_open = level == 0 && extents->is_open;
    uint64_t count = 0;
    cushim_ptx_expect(lexer, "{");
    if (!is_open && accept_token(lexer, "}"))
        return;
    do {
        if (++count > extents->of[level] && !is_open)
            REFUSE(lexer, "there are more initial values than elements");
        parse_level(state, extents, level + 1);
    } while (accept_token(lexer, ","));
    cushim_ptx_expect(lexer, "}");
    if (is_open) {
        extents->of[0] = count;
        extents->is_open = false;
    }
}

void cushim_ptx_parse_initialiser(struct parser *parser, struct symbol *variable, struct extents *extents)
{
    if (variable->type->kind == KIND_OPAQUE)
        REFUSE(&parser->lexer, "cushim lacks the initial values of a .%s", variable->type->name);
    struct initialiser state = {parser, variable, NEW(parser, parser->lasting, struct ptx_initial_value),
                                variable->type->bits / 8};
    variable->text = parser->lexer.token.text;
    variable->text_line = parser->lexer.token.line;
    variable->initial_value = state.value;
    parse_level(&state, extents, 0);
}

bool cushim_ptx_initial_value(const struct symbol *variable, void *bytes, relocation_list *relocations,
                              struct ptx_error *error)
{
    const struct ptx_initial_value *value = variable->initial_value;
    if (!value)
        return true;
    memcpy(bytes, value->bytes.items, value->bytes.count);
    FOR_EACH (relocation, value->relocations) {
        relocation.target = relocation.target->definition;
        if (!TRY_APPEND(relocations, relocation))
            return cushim_ptx_fail_for_memory(error);
    }
    return true;
}
