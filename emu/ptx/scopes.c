/* scopes.c: what each name means where it stands.
 *
 * A name has a stack of bindings, the innermost on top, and those of closed scopes are dropped when next met. A range
 * of registers is one binding, on its stem, and makes a register when that is first used:
 *
 *     .reg .b32 %r<900>;          %r: a range of 900, at depth 1
 *     { .reg .b64 %r7; ... }      %r7: a register at depth 2, which hides the range's
 *     mov.b32 %r7, 0;             %r7: that one is dropped, and the range makes one at depth 1
 *
 * A label may follow its use, so uses wait in a list until a scope that has the label closes. */
#include "emu/ptx/parser.h"

#include <stdio.h>

enum { DEEPEST_SCOPE = 256, LONGEST_NUMBER = 10 };

struct binding {
    struct symbol *symbol; /* of a range, what its registers are like */
    struct frame *frame;   /* null for a symbol declared outside functions */
    struct binding *hidden;
    unsigned count; /* of a range */
    bool is_mentioned, is_called;
};

/* All that is known of one spelling. */
struct meaning {
    const char *text;
    struct binding *symbols, *ranges;
    struct meaning *stem; /* of %r7, with the number */
    uint64_t number;
    /* Zeros until checked. */
    struct ptx_form form;
    bool is_special_register;
};

struct pending_label {
    struct term *term;
    struct meaning *meaning;
    unsigned line;
};

static void push_binding(struct parser *parser, struct binding **stack, struct binding binding)
{
    binding.hidden = *stack;
    *stack = NEW(parser, parser->body.memory, struct binding);
    **stack = binding;
}

static struct binding *innermost(struct binding **stack)
{
    while (*stack && (*stack)->frame && (*stack)->frame->is_closed)
        *stack = (*stack)->hidden;
    return *stack;
}

static struct meaning *meaning_of(struct parser *parser, const char *text, size_t length)
{
    struct ptx_name *name = cushim_ptx_checked(parser, cushim_ptx_intern(&parser->body.names, text, length));
    if (name->value)
        return name->value;
    struct meaning *meaning = name->value = NEW(parser, parser->body.memory, struct meaning);
    meaning->text = name->text;
    struct symbol *global = parser->input ? cushim_ptx_value_of(&parser->input->tables->symbols, text, length) : NULL;
    if (global)
        push_binding(parser, &meaning->symbols, (struct binding){.symbol = global});
    size_t stem = length;
    while (stem && text[stem - 1] >= '0' && text[stem - 1] <= '9')
        stem--;
    if (stem < length && length - stem <= LONGEST_NUMBER) {
        meaning->stem = meaning_of(parser, text, stem);
        meaning->number = strtoull(name->text + stem, NULL, 10);
    }
    return meaning;
}

static struct symbol *add_local(struct parser *parser, struct frame *frame, const struct symbol *shape,
                                const struct meaning *meaning)
{
    struct symbol *symbol = NEW(parser, parser->body.memory, struct symbol);
    *symbol = *shape;
    symbol->name = meaning->text;
    symbol->index = parser->body.symbol_count++;
    PUSH(parser, parser->body.memory, &frame->scope.symbols, symbol);
    return symbol;
}

/* %r07 is %r7. */
static struct meaning *without_zeros(struct parser *parser, struct meaning *meaning)
{
    size_t stem = strlen(meaning->stem->text);
    if (meaning->text[stem] != '0' || !meaning->text[stem + 1])
        return meaning;
    size_t length = strlen(meaning->text);
    char *text = cushim_ptx_checked(parser, cushim_ptx_copy_text(parser->terms, meaning->text, length));
    return meaning_of(parser, text, stem + snprintf(text + stem, length - stem, "%u", (unsigned)meaning->number));
}

static struct binding *look_up(struct parser *parser, struct meaning *meaning)
{
    struct binding *binding = innermost(&meaning->symbols);
    struct binding *range = meaning->stem ? innermost(&meaning->stem->ranges) : NULL;
    while (range && meaning->number >= range->count)
        range = range->hidden;
    if (!range || (binding && binding->frame && binding->frame->depth >= range->frame->depth))
        return binding;
    struct meaning *plain = without_zeros(parser, meaning);
    if (plain != meaning)
        return look_up(parser, plain);
    struct symbol *symbol = add_local(parser, range->frame, range->symbol, meaning);
    push_binding(parser, &meaning->symbols, (struct binding){.symbol = symbol, .frame = range->frame});
    return meaning->symbols;
}

void cushim_ptx_open_scope(struct parser *parser)
{
    struct body *body = &parser->body;
    struct frame *outer = body->frame, *frame = NEW(parser, body->memory, struct frame);
    *frame =
        (struct frame){.outer = outer, .depth = outer ? outer->depth + 1 : 1, .first_pending = body->pending.count};
    frame->scope.parent = outer ? &outer->scope : NULL;
    if (frame->depth > DEEPEST_SCOPE)
        REFUSE(&parser->lexer, "braces are nested more than %d deep", DEEPEST_SCOPE);
    body->frame = frame;
}

void cushim_ptx_close_scope(struct parser *parser)
{
    struct body *body = &parser->body;
    struct frame *frame = body->frame;
    size_t left = frame->first_pending;
    for (size_t i = left; i < body->pending.count; i++) {
        struct pending_label use = body->pending.items[i];
        const struct binding *binding = innermost(&use.meaning->symbols);
        if (binding && binding->frame == frame && binding->symbol->kind == SYMBOL_LABEL)
            use.term->symbol = binding->symbol;
        else if (frame->outer || !parser->input)
            body->pending.items[left++] = use;
        else
            cushim_ptx_refuse_at(&parser->lexer, use.line, "the label %s is not defined", use.term->name);
    }
    body->pending.count = left;
    frame->is_closed = true;
    body->frame = frame->outer;
}

/* An asm statement may close scopes that it did not open, so there a name may well stand twice. */
static void refuse_second(struct parser *parser, const struct binding *binding, struct token name)
{
    if (parser->input && binding && binding->frame == parser->body.frame)
        cushim_ptx_refuse_at(&parser->lexer, name.line, "%.*s is declared twice", SPELLING(name));
}

void cushim_ptx_bind(struct parser *parser, struct symbol *symbol, struct token name)
{
    struct meaning *meaning = meaning_of(parser, name.text, name.length);
    refuse_second(parser, look_up(parser, meaning), name);
    push_binding(parser, &meaning->symbols, (struct binding){.symbol = symbol, .frame = parser->body.frame});
}

struct symbol *cushim_ptx_declare_local(struct parser *parser, const struct symbol *shape, struct token name)
{
    struct symbol *symbol = add_local(parser, parser->body.frame, shape, meaning_of(parser, name.text, name.length));
    symbol->line = name.line;
    cushim_ptx_bind(parser, symbol, name);
    return symbol;
}

void cushim_ptx_declare_registers(struct parser *parser, const struct symbol *shape, struct token name, unsigned count)
{
    struct meaning *stem = meaning_of(parser, name.text, name.length);
    refuse_second(parser, innermost(&stem->ranges), name);
    struct symbol *kept = NEW(parser, parser->body.memory, struct symbol);
    *kept = *shape;
    kept->line = name.line;
    push_binding(parser, &stem->ranges, (struct binding){.symbol = kept, .frame = parser->body.frame, .count = count});
}

struct symbol *cushim_ptx_declare_global(struct parser *parser, const struct symbol *shape, struct token name)
{
    struct ptx_input *input = parser->loading;
    struct ptx_name *entry =
        cushim_ptx_checked(parser, cushim_ptx_intern(&input->tables->symbols, name.text, name.length));
    if (entry->value && !parser->defining)
        return entry->value;
    struct symbol *symbol = NEW(parser, parser->lasting, struct symbol);
    *symbol = (struct symbol){.name = entry->text, .kind = shape->kind, .line = name.line, .input = input};
    symbol->is_static = parser->defining;
    if (!symbol->is_static)
        entry->value = symbol;
    PUSH(parser, parser->lasting, &input->symbols, symbol);
    return symbol;
}

static void note_use(struct parser *parser, struct binding *binding, enum use use)
{
    struct symbol *user = parser->defining;
    if (use == USE_CALL && binding->symbol->kind == SYMBOL_FUNCTION) {
        if (!binding->is_called)
            PUSH(parser, parser->lasting, &user->function->callees, binding->symbol);
        binding->is_called = true;
    } else if (use != USE_IN_INITIALISER && !binding->is_mentioned) {
        PUSH(parser, parser->lasting, &user->mentions, binding->symbol);
        binding->is_mentioned = true;
    }
}

static struct symbol *resolve_in_body(struct parser *parser, struct token name, enum use use, struct term *term)
{
    struct meaning *meaning = meaning_of(parser, name.text, name.length);
    struct binding *binding = look_up(parser, meaning);
    term->name = meaning->text;
    if (binding) {
        if (parser->defining && binding->symbol->input)
            note_use(parser, binding, use);
        return binding->symbol;
    }
    if (parser->input && !meaning->is_special_register && !token_is(name, "_")) {
        if (!cushim_ptx_is_special_register(meaning->text))
            cushim_ptx_refuse_at(&parser->lexer, name.line, "%s is not declared", meaning->text);
        meaning->is_special_register = true;
    }
    return NULL;
}

void cushim_ptx_resolve(struct parser *parser, struct token name, enum use use, struct term *term)
{
    struct symbol *symbol = parser->body.frame
                                ? resolve_in_body(parser, name, use, term)
                                : cushim_ptx_value_of(&parser->input->tables->symbols, name.text, name.length);
    term->symbol = symbol && symbol->input && !parser->loading ? symbol->definition : symbol;
}

struct term *cushim_ptx_parse_label_use(struct parser *parser)
{
    struct token name = cushim_ptx_expect_identifier(&parser->lexer, "a label");
    struct meaning *meaning = meaning_of(parser, name.text, name.length);
    struct term *term = NEW(parser, parser->body.memory, struct term);
    *term = (struct term){.kind = TERM_NAME, .name = meaning->text};
    PUSH(parser, parser->body.memory, &parser->body.pending, (struct pending_label){term, meaning, name.line});
    return term;
}

const struct ptx_form *cushim_ptx_name_instruction(struct parser *parser, struct token mnemonic,
                                                   struct ptx_statement *statement)
{
    struct meaning *meaning = meaning_of(parser, mnemonic.text, mnemonic.length);
    statement->mnemonic = meaning->text;
    if (!parser->loading)
        return NULL;
    if (!meaning->form.opcode)
        meaning->form = cushim_ptx_read_form(&parser->lexer, meaning->text, mnemonic.line);
    return &meaning->form;
}
