/* operands.c: an instruction and its operands. */
#include "emu/ptx/parser.h"

static struct term *parse_term(struct parser *parser);

static struct term *new_term(struct parser *parser, enum term_kind kind)
{
    struct term *term = NEW(parser, parser->terms, struct term);
    term->kind = kind;
    return term;
}

struct term *cushim_ptx_parse_name(struct parser *parser, struct ptx_arena *arena, enum use use)
{
    struct lexer *lexer = &parser->lexer;
    struct term *term = NEW(parser, arena, struct term);
    term->kind = TERM_NAME;
    if (lexer->token.kind == TOKEN_PUNCTUATION) {
        term->inverted = accept_token(lexer, "!");
        term->negated = accept_token(lexer, "-");
    }
    if (!is_name(lexer->token))
        cushim_ptx_refuse_token(lexer, "a register");
    struct token name = cushim_ptx_advance(lexer);
    const char *dot = memchr(name.text, '.', name.length);
    if (dot) {
        term->selector =
            cushim_ptx_checked(parser, cushim_ptx_copy_text(arena, dot + 1, name.text + name.length - dot - 1));
        name.length = dot - name.text;
    }
    cushim_ptx_resolve(parser, name, use, term);
    if (term->symbol && term->symbol->kind == SYMBOL_LABEL)
        cushim_ptx_refuse_at(lexer, name.line, "the label %s is not a value", term->name);
    return term;
}

static void parse_elements(struct parser *parser, struct term *term)
{
    do
        PUSH(parser, parser->terms, &term->elements, parse_term(parser));
    while (accept_token(&parser->lexer, ","));
}

static struct term *parse_address(struct parser *parser)
{
    struct lexer *lexer = &parser->lexer;
    bool has_name = is_name(lexer->token);
    struct term *term = has_name ? cushim_ptx_parse_name(parser, parser->terms, USE_ADDRESS) : new_term(parser, 0);
    term->kind = TERM_ADDRESS;
    if (!has_name || at_token(lexer, "+") || at_token(lexer, "-"))
        term->number = cushim_ptx_integer(lexer);
    if (accept_token(lexer, ","))
        parse_elements(parser, term);
    cushim_ptx_expect(lexer, "]");
    return term;
}

/* name[3] is the memory there, which is [name + 3 * the size of an element]. */
static void parse_index(struct parser *parser, struct term *term)
{
    struct lexer *lexer = &parser->lexer;
    const struct symbol *array = term->symbol;
    if (!array || !array->is_array || term->inverted || term->negated)
        REFUSE(lexer, "%s is not an array", term->name);
    if (is_name(lexer->token))
        REFUSE(lexer, "cushim lacks a register as an index, as in %s[%.*s]", term->name, SPELLING(lexer->token));
    term->kind = TERM_ADDRESS;
    term->number = cushim_ptx_integer(lexer) * (array->vector_length * array->type->bits / 8);
    cushim_ptx_expect(lexer, "]");
}

static struct term *parse_unpaired(struct parser *parser)
{
    struct lexer *lexer = &parser->lexer;
    struct term *term = NULL;
    if (is_name(lexer->token) || ((at_token(lexer, "!") || at_token(lexer, "-")) && is_name(cushim_ptx_peek(lexer)))) {
        term = cushim_ptx_parse_name(parser, parser->terms, USE_ADDRESS);
        if (at_token(lexer, "+"))
            term->number = cushim_ptx_integer(lexer);
        else if (accept_token(lexer, "["))
            parse_index(parser, term);
    } else if (accept_token(lexer, "[")) {
        term = parse_address(parser);
    } else if (accept_token(lexer, "{")) {
        term = new_term(parser, TERM_VECTOR);
        parse_elements(parser, term);
        cushim_ptx_expect(lexer, "}");
    } else {
        term = new_term(parser, 0);
        *term = cushim_ptx_constant(lexer);
    }
    return term;
}

static struct term *parse_term(struct parser *parser)
{
    descend(&parser->lexer);
    struct term *term = parse_unpaired(parser);
    if ((term->kind == TERM_VECTOR || (term->kind == TERM_NAME && !term->number)) && accept_token(&parser->lexer, "|"))
        term->partner = cushim_ptx_parse_name(parser, parser->terms, USE_ADDRESS);
    ascend(&parser->lexer);
    return term;
}

static void parse_list(struct parser *parser, struct term *list)
{
    cushim_ptx_expect(&parser->lexer, "(");
    if (!at_token(&parser->lexer, ")"))
        parse_elements(parser, list);
    cushim_ptx_expect(&parser->lexer, ")");
}

static void check_call(struct parser *parser, const struct ptx_statement *call)
{
    struct lexer *lexer = &parser->lexer;
    struct term *const *operands = call->operands.items;
    const struct symbol *callee = operands[1]->symbol, *model = callee;
    bool is_direct = callee && callee->kind == SYMBOL_FUNCTION;
    if (is_direct ? call->operands.count > 3 : !callee || callee->kind != SYMBOL_REGISTER || call->operands.count < 4)
        cushim_ptx_refuse_at(lexer, call->line, "call takes a function, or a register and a prototype; not %s%s",
                             operands[1]->name, is_direct ? " and a prototype" : "");
    if (!is_direct) {
        parser->defining->function->calls_indirectly = true;
        model = operands[3]->symbol;
        if (model && (model->kind == SYMBOL_TARGETS || (model->kind == SYMBOL_VARIABLE && model->input)))
            return;
        if (!model || model->kind != SYMBOL_PROTOTYPE)
            cushim_ptx_refuse_at(lexer, call->line, "%s is neither a prototype nor a list of functions",
                                 operands[3]->name);
    }
    const symbol_list *parameters = &model->function->parameters;
    /* A last parameter of no stated size may be left out. */
    size_t optional = parameters->count && !parameters->items[parameters->count - 1]->size;
    size_t given = operands[2]->elements.count;
    if (given > parameters->count || given + optional < parameters->count)
        cushim_ptx_refuse_at(lexer, call->line, "%s takes %zu arguments, not %zu", model->name, parameters->count,
                             given);
    if (operands[0]->elements.count != model->function->results.count)
        cushim_ptx_refuse_at(lexer, call->line, "%s has %zu results, not %zu", model->name,
                             model->function->results.count, operands[0]->elements.count);
}

static void parse_call(struct parser *parser, struct ptx_statement *call)
{
    struct lexer *lexer = &parser->lexer;
    struct term *results = new_term(parser, TERM_LIST), *arguments = new_term(parser, TERM_LIST);
    if (at_token(lexer, "(")) {
        parse_list(parser, results);
        cushim_ptx_expect(lexer, ",");
    }
    PUSH(parser, parser->terms, &call->operands, results);
    PUSH(parser, parser->terms, &call->operands, cushim_ptx_parse_name(parser, parser->terms, USE_CALL));
    PUSH(parser, parser->terms, &call->operands, arguments);
    bool has_more = accept_token(lexer, ",");
    if (has_more && at_token(lexer, "(")) {
        parse_list(parser, arguments);
        has_more = accept_token(lexer, ",");
    }
    if (has_more)
        PUSH(parser, parser->terms, &call->operands, cushim_ptx_parse_name(parser, parser->terms, USE_ADDRESS));
    if (parser->defining)
        check_call(parser, call);
}

/* Joins the parts of `ld.global .u32`. */
static struct token parse_mnemonic(struct parser *parser)
{
    struct lexer *lexer = &parser->lexer;
    struct token word = cushim_ptx_expect_kind(lexer, TOKEN_WORD, "an instruction");
    if (lexer->token.kind != TOKEN_DIRECTIVE)
        return word;
    LIST(char) joined = {0};
    for (struct token part = word;; part = cushim_ptx_advance(lexer)) {
        for (size_t i = 0; i < part.length; i++)
            PUSH(parser, parser->terms, &joined, part.text[i]);
        if (lexer->token.kind != TOKEN_DIRECTIVE)
            return (struct token){TOKEN_WORD, word.line, joined.items, joined.count};
    }
}

static bool has_opcode(const struct ptx_statement *statement, const char *opcode)
{
    size_t length = strlen(opcode);
    const char *mnemonic = statement->mnemonic;
    return *mnemonic == *opcode && strncmp(mnemonic, opcode, length) == 0 && strchr(".", mnemonic[length]);
}

void cushim_ptx_parse_instruction(struct parser *parser, struct ptx_statement *statement)
{
    struct lexer *lexer = &parser->lexer;
    if (accept_token(lexer, "@")) {
        statement->guard = cushim_ptx_parse_name(parser, parser->terms, USE_ADDRESS);
        if (parser->input && statement->guard->symbol && statement->guard->symbol->type != &ptx_pred)
            REFUSE(lexer, "%s is not a predicate", statement->guard->name);
    }
    const struct ptx_form *form = cushim_ptx_name_instruction(parser, parse_mnemonic(parser), statement);
    if (has_opcode(statement, "call")) {
        parse_call(parser, statement);
    } else if (has_opcode(statement, "bra")) {
        PUSH(parser, parser->terms, &statement->operands, cushim_ptx_parse_label_use(parser));
    } else if (!at_token(lexer, ";") && lexer->token.kind != TOKEN_END) {
        do
            PUSH(parser, parser->terms, &statement->operands, parse_term(parser));
        while (accept_token(lexer, ","));
    }
    /* These two want the address itself. */
    if (has_opcode(statement, "mov") || has_opcode(statement, "cvta"))
        FOR_EACH (operand, statement->operands)
            if (operand->kind == TERM_ADDRESS && operand->symbol && operand->symbol->is_array &&
                !operand->elements.count)
                operand->kind = TERM_NAME;
    cushim_ptx_expect(lexer, ";");
    if (form)
        cushim_ptx_check_operands(lexer, form, statement);
}
