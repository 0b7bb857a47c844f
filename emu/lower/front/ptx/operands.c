/* operands.c: reading and writing an instruction's operands. A register is a stack variable of its own width. */
#include "emu/lower/front/ptx/translator.h"
#include "emu/lower/ir/unit.h"
#include "emu/lower/scalar/alignment.h"

#include <string.h>

bool has_operand(const struct translator *t, unsigned index)
{
    return index < t->statement->operands.count;
}

const struct term *take_operand(struct translator *t, unsigned index)
{
    if (!has_operand(t, index))
        reject(t->site, "%s has too few operands", t->statement->mnemonic);
    if (index >= t->operands_taken)
        t->operands_taken = index + 1;
    return t->statement->operands.items[index];
}

/* An asm statement's operands are declared after it is parsed. */
static struct symbol *find_symbol(const struct translator *t, const struct term *term, bool is_label)
{
    if (term->symbol || t->function)
        return term->symbol;
    for (const struct ptx_scope *scope = t->statement->scope; scope; scope = scope->parent)
        FOR_EACH (symbol, scope->symbols)
            if (is_label == !symbol->bits && strcmp(symbol->name, term->name) == 0)
                return symbol;
    return NULL;
}

struct symbol *find_label(struct translator *t, const struct term *term)
{
    struct symbol *label = term->kind == TERM_NAME ? find_symbol(t, term, true) : NULL;
    if (!label && term->kind == TERM_NAME && !t->function)
        reject(t->site, "the label %s is not in this asm statement; cushim lacks branches between statements",
               term->name);
    if (!label || (term->symbol && label->kind != SYMBOL_LABEL))
        reject(t->site, "%s needs a label", t->statement->mnemonic);
    return label;
}

LLVMBasicBlockRef block_of_label(struct translator *t, struct symbol *label)
{
    if (!label->block)
        label->block = new_block(t->ir, label->name);
    return label->block;
}

static LLVMTypeRef type_of_register(const struct translator *t, const struct symbol *symbol)
{
    bool is_scalar = symbol->type && symbol->type->bits == symbol->bits;
    return is_scalar ? stored_type(t, symbol->type) : integer_of_width(t, symbol->bits);
}

LLVMValueRef storage_of(struct translator *t, struct symbol *symbol)
{
    const struct ir *ir = t->ir;
    if (symbol->storage)
        return symbol->storage;
    if (!symbol->bits && (!t->function || symbol->kind != SYMBOL_VARIABLE))
        reject(t->site, "cushim lacks %s as an operand of %s", symbol->name, t->statement->mnemonic);
    /* The entry block ends in a branch from the start, and nothing else is built there but these. */
    LLVMBasicBlockRef here = LLVMGetInsertBlock(ir->builder);
    LLVMMetadataRef line = LLVMGetCurrentDebugLocation2(ir->builder);
    position_before(ir, LLVMGetBasicBlockTerminator(LLVMGetEntryBasicBlock(LLVMGetBasicBlockParent(here))));
    if (symbol->bits) {
        symbol->storage = build_variable(ir, type_of_register(t, symbol));
        build_store(ir, LLVMConstNull(type_of_register(t, symbol)), symbol->storage);
    } else {
        symbol->storage = build_buffer(ir, symbol->size, generous_alignment(symbol->size, symbol->alignment));
    }
    position_at_end(ir, here);
    LLVMSetCurrentDebugLocation2(ir->builder, line);
    return symbol->storage;
}

static struct symbol *find_register(struct translator *t, const struct term *term)
{
    struct symbol *symbol = find_symbol(t, term, false);
    if (!symbol && t->persistent)
        return inherit_register(t->persistent, term->name, function_of(t->site->call));
    return symbol && symbol->bits ? symbol : NULL;
}

unsigned width_of_name(struct translator *t, const struct term *term)
{
    const struct symbol *symbol = find_register(t, term);
    return symbol ? symbol->bits : 64;
}

LLVMValueRef find_variable(struct translator *t, const struct term *term, enum ptx_space *space)
{
    if (!term->name || term->selector || find_register(t, term))
        return NULL;
    if (term->symbol) {
        *space = term->symbol->space;
        return storage_of(t, term->symbol);
    }
    LLVMValueRef variable = t->function ? NULL : LLVMGetNamedGlobal(t->ir->module, term->name);
    if (!variable)
        return NULL;
    *space = LLVMGetPointerAddressSpace(LLVMTypeOf(variable)) == SHARED_SPACE ? SPACE_SHARED : SPACE_GENERIC;
    return LLVMConstPointerCast(variable, t->ir->pointer);
}

static LLVMValueRef load_register(struct translator *t, struct symbol *symbol)
{
    LLVMValueRef value = build_load(t->ir, type_of_register(t, symbol), storage_of(t, symbol));
    return build_cast(t->ir, LLVMBitCast, value, integer_of_width(t, symbol->bits));
}

/* Where the part of a register that a term names lies, and its type. */
static LLVMValueRef locate(struct translator *t, const struct symbol *symbol, const char *selector, LLVMTypeRef *type)
{
    *type = integer_of_width(t, symbol->bits);
    if (!selector)
        return NULL;
    static const char components[] = "xyzwrgba";
    const char *component = strlen(selector) == 1 ? strchr(components, *selector) : NULL;
    unsigned start = component ? (component - components) % 4 * symbol->element_bits : symbol->bits;
    if (start >= symbol->bits || symbol->bits == symbol->element_bits)
        reject(t->site, "%s has no part .%s in %s", symbol->name, selector, t->statement->mnemonic);
    return constant(*type, start);
}

static LLVMValueRef read_name(struct translator *t, const struct term *term)
{
    struct symbol *symbol = find_register(t, term);
    if (symbol) {
        LLVMTypeRef type;
        LLVMValueRef start = locate(t, symbol, term->selector, &type), whole = load_register(t, symbol);
        return start ? extract_part(t, build_binary(t->ir, LLVMLShr, whole, start), symbol->element_bits, 0) : whole;
    }
    enum ptx_space space = SPACE_GENERIC;
    LLVMValueRef variable = find_variable(t, term, &space);
    LLVMValueRef value =
        variable ? address_in_space(t, variable, space) : read_special_register(t, term->name, term->selector);
    if (!value)
        reject(t->site, "%s is neither declared nor a special register that cushim has", term->name);
    return value;
}

static uint64_t literal_bits(const struct translator *t, const struct term *term, const struct ptx_type *type)
{
    union {
        double real;
        uint64_t bits;
    } wide = {.bits = term->number};
    union {
        float real;
        uint32_t bits;
    } single = {.bits = (uint32_t)term->number};
    if (term->kind == TERM_INTEGER && type != &ptx_f32 && type != &ptx_f64)
        return type == &ptx_pred ? term->number != 0 : term->number;
    if (type->bits < 32 || type->element != type)
        reject(t->site, "%s takes no real literal", t->statement->mnemonic);
    if (term->kind == TERM_SINGLE && type->bits == 32)
        return single.bits;
    if (term->kind != TERM_DOUBLE)
        wide.real = term->kind == TERM_SINGLE ? single.real : (double)(int64_t)term->number;
    single.real = (float)wide.real;
    return type->bits == 32 ? single.bits : wide.bits;
}

static const struct ptx_type *type_of_parts(const struct translator *t, const struct term *vector,
                                            const struct ptx_type *whole)
{
    size_t count = vector->elements.count;
    const struct ptx_type *part = count == 1 ? whole : cushim_ptx_integer_type(KIND_UNTYPED, whole->bits / count);
    if (!part || count > MAX_VECTOR || whole->bits % count)
        reject(t->site, "%s cannot take a vector of %zu", t->statement->mnemonic, count);
    return part;
}

static void check_plain(const struct translator *t, const struct term *term, bool may_invert)
{
    if (term->kind == TERM_ADDRESS || term->kind == TERM_LIST || term->negated || term->partner ||
        (term->inverted && !may_invert))
        reject(t->site, "%s cannot take an operand of this form", t->statement->mnemonic);
}

LLVMValueRef read_term(struct translator *t, const struct term *term, const struct ptx_type *type)
{
    check_plain(t, term, type == &ptx_pred);
    if (term->kind == TERM_VECTOR) {
        const struct ptx_type *part = type_of_parts(t, term, type);
        LLVMValueRef parts[MAX_VECTOR];
        FOR_EACH (element, term->elements)
            parts[element_index] = read_term(t, element, part);
        return pack_parts(t, parts, term->elements.count);
    }
    LLVMTypeRef wanted = integer_of_width(t, type->bits);
    /* Frozen, so that the builder does not fold an overwide shift of constants to poison. */
    if (term->kind != TERM_NAME)
        return LLVMBuildFreeze(t->ir->builder, constant(wanted, literal_bits(t, term, type)), "");
    LLVMValueRef value = build_resize(t->ir, read_name(t, term), wanted);
    if (term->number)
        value = build_with_constant(t->ir, LLVMAdd, value, term->number);
    return term->inverted ? LLVMBuildNot(t->ir->builder, value, "") : value;
}

static void write_register(struct translator *t, struct symbol *symbol, const char *selector,
                           const struct ptx_type *type, LLVMValueRef value)
{
    const struct ir *ir = t->ir;
    LLVMTypeRef whole;
    LLVMValueRef start = locate(t, symbol, selector, &whole);
    value = extend_as(t, type, value, start ? symbol->element_bits : symbol->bits);
    if (start) {
        LLVMValueRef mask =
            build_binary(ir, LLVMShl, build_resize(ir, LLVMConstAllOnes(LLVMTypeOf(value)), whole), start);
        LLVMValueRef others = build_binary(ir, LLVMAnd, load_register(t, symbol), LLVMConstNot(mask));
        value = build_binary(ir, LLVMOr, others, build_binary(ir, LLVMShl, build_resize(ir, value, whole), start));
    }
    build_store(ir, build_cast(ir, LLVMBitCast, value, type_of_register(t, symbol)), storage_of(t, symbol));
}

void write_term(struct translator *t, const struct term *term, const struct ptx_type *type, LLVMValueRef value)
{
    check_plain(t, term, false);
    if (term->kind == TERM_VECTOR) {
        const struct ptx_type *part = type_of_parts(t, term, type);
        FOR_EACH (element, term->elements)
            write_term(t, element, part, extract_part(t, value, part->bits, element_index));
    } else if (term->kind != TERM_NAME) {
        reject(t->site, "%s writes to a constant", t->statement->mnemonic);
    } else if (strcmp(term->name, "_") != 0) {
        struct symbol *symbol = find_register(t, term);
        if (!symbol)
            reject(t->site, "the register %s is not declared", term->name);
        write_register(t, symbol, term->selector, type, value);
    }
}

LLVMValueRef read_source(struct translator *t, unsigned index, const struct ptx_type *type)
{
    return read_term(t, take_operand(t, index), type);
}

/* The i-th of `count` values that an operand holds, in braces or in a vector register. */
static struct term element_of(const struct translator *t, const struct term *term, unsigned i, unsigned count)
{
    static const char *const components[] = {"x", "y", "z", "w"};
    if (term->kind == TERM_VECTOR && term->elements.count == count)
        return *term->elements.items[i];
    if (count == 1)
        return *term;
    if (term->kind != TERM_NAME || term->selector || count > COUNT_OF(components))
        reject(t->site, "%s needs a vector of %u", t->statement->mnemonic, count);
    struct term element = *term;
    element.selector = strcmp(term->name, "_") == 0 ? NULL : components[i];
    return element;
}

void read_sources(struct translator *t, unsigned index, const struct ptx_type *type, LLVMValueRef *values,
                  unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        struct term element = element_of(t, take_operand(t, index), i, count);
        values[i] = read_term(t, &element, type);
    }
}

void write_result(struct translator *t, const struct ptx_type *type, LLVMValueRef value)
{
    write_term(t, take_operand(t, 0), type, value);
}

void write_results(struct translator *t, const struct ptx_type *type, LLVMValueRef *values, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        struct term element = element_of(t, take_operand(t, 0), i, count);
        write_term(t, &element, type, values[i]);
    }
}

void write_result_pair(struct translator *t, const struct ptx_type *type, LLVMValueRef value, LLVMValueRef predicate)
{
    struct term first = *take_operand(t, 0);
    if (first.partner)
        write_term(t, first.partner, &ptx_pred, predicate);
    first.partner = NULL;
    write_term(t, &first, type, value);
}
