/* derivations.c: tells addresses from offsets among a function's integers, and arranges the addresses as a forest.
 *
 *     a = address(x)              a root, since cvta gave it
 *     b = a + 4 * sext(i)         its parent is a, as a product is no address
 *     p = phi(b, q)               its parent is b, from which all its inputs descend
 *     q = p + 64                  its parent is p
 *     r = b + (y - a)             a root: it may lie in y's object
 *
 * A choice's parent is its dominator in the graph that leads from each base to its sums.
 *
 * Needs: registers in SSA form.  Leaves: the IR unchanged. */
#include "emu/lower/front/ptx/derivations.h"

#include "emu/lower/ir/primitives.h"

#include <sys/param.h>

enum { WIDEST_OFFSET_BITS = 40 };

struct derivation *derivation_of(const struct derivations *derivations, LLVMValueRef value)
{
    return map_get(&derivations->by_value, value);
}

static bool is_small_constant(LLVMValueRef value)
{
    return LLVMIsAConstantInt(value) && llabs(LLVMConstIntGetSExtValue(value) / 2) < INT64_C(1)
                                                                                         << (WIDEST_OFFSET_BITS - 1);
}

static enum address_kind unknown_kind(const struct derivations *derivations)
{
    return derivations->is_narrow ? IS_NUMBER : IS_UNKNOWN;
}

static enum address_kind kind_of(const struct derivations *derivations, LLVMValueRef value)
{
    const struct derivation *known = derivation_of(derivations, value);
    if (known)
        return known->kind;
    return LLVMIsAConstantInt(value) && integer_bits(LLVMTypeOf(value)) == 64 && !is_small_constant(value)
               ? unknown_kind(derivations)
               : IS_NUMBER;
}

LLVMValueRef flat_address_in(const struct derivations *derivations, LLVMValueRef pointer)
{
    bool is_whole = opcode_of(pointer) == LLVMIntToPtr || (primitive_of(pointer) == PRIMITIVE_PTX_LOCAL_POINTER &&
                                                           kind_of(derivations, operand(pointer, 0)) != IS_NUMBER);
    return is_whole ? operand(pointer, 0) : NULL;
}

static enum address_kind kind_of_operation(const struct derivations *derivations, LLVMValueRef value)
{
    enum address_kind left = kind_of(derivations, operand(value, 0)), right = kind_of(derivations, operand(value, 1));
    enum address_kind larger = MAX(left, right);
    switch (opcode_of(value)) {
    case LLVMAdd:
        return MIN(left, right) >= IS_ADDRESS ? MIXES_ADDRESS : larger;
    case LLVMSub:
        return right == IS_NUMBER || larger < IS_ADDRESS ? larger : MIXES_ADDRESS;
    case LLVMAnd:
    case LLVMOr:
    case LLVMXor:
        if (opcode_of(value) == LLVMAnd && is_small_constant(operand(value, 1)) &&
            LLVMConstIntGetSExtValue(operand(value, 1)) >= 0 && !derivations->is_narrow)
            return IS_NUMBER;
        if (larger >= IS_ADDRESS)
            return MIXES_ADDRESS;
        /* An address may be put together from its halves. */
        return LLVMIsAConstant(operand(value, 1)) ? larger : MAX(larger, unknown_kind(derivations));
    default:
        return IS_NUMBER;
    }
}

static enum address_kind find_kind(const struct derivations *derivations, LLVMValueRef value)
{
    if (primitive_of(value) == PRIMITIVE_PTX_ADDRESS ||
        (derivations->is_narrow && primitive_of(value) == PRIMITIVE_PTX_SHARED_OFFSET))
        return IS_ADDRESS;
    if (LLVMIsABinaryOperator(value))
        return kind_of_operation(derivations, value);
    if (derivations->is_narrow && HAS_OPCODE(value, LLVMZExt, LLVMSExt, LLVMTrunc))
        return kind_of(derivations, operand(value, 0));
    if (HAS_OPCODE(value, LLVMZExt, LLVMSExt))
        return IS_NUMBER;
    if (!is_choice(value))
        return unknown_kind(derivations);
    enum address_kind kind = IS_NUMBER;
    for (int i = opcode_of(value) == LLVMSelect; i < LLVMGetNumOperands(value); i++)
        kind = MAX(kind, kind_of(derivations, operand(value, i)));
    return kind;
}

static bool is_base_beside(enum address_kind base, enum address_kind other)
{
    return base != IS_NUMBER && (other == IS_NUMBER || (base == IS_ADDRESS && other == IS_UNKNOWN));
}

/* What anything but a choice is an offset from, or null. */
static LLVMValueRef find_base(const struct derivations *derivations, struct derivation *sum)
{
    LLVMValueRef value = sum->value;
    if (primitive_of(value) == PRIMITIVE_PTX_ADDRESS)
        return derivations->is_narrow ? NULL : flat_address_in(derivations, operand(value, 0));
    if (HAS_OPCODE(value, LLVMZExt, LLVMSExt, LLVMTrunc))
        return derivations->is_narrow ? operand(value, 0) : NULL;
    if (!HAS_OPCODE(value, LLVMAdd, LLVMSub))
        return NULL;
    enum address_kind left = kind_of(derivations, operand(value, 0)), right = kind_of(derivations, operand(value, 1));
    if (opcode_of(value) == LLVMSub)
        return right == IS_NUMBER ? operand(value, 0) : NULL;
    sum->side = is_base_beside(right, left);
    return sum->side || is_base_beside(left, right) ? operand(value, sum->side) : NULL;
}

static struct derivation *common_ancestor(struct derivation *a, struct derivation *b)
{
    while (a && b && a != b)
        if (a->order > b->order)
            a = a->parent;
        else
            b = b->parent;
    return a == b ? a : NULL;
}

/* The first round has not come to what a loop's back edges bring. */
static struct derivation *parent_of_choice(const struct derivations *derivations, const struct derivation *choice,
                                           bool is_first_round)
{
    struct derivation *parent = NULL;
    bool is_phi = opcode_of(choice->value) == LLVMPHI;
    for (int i = !is_phi; i < LLVMGetNumOperands(choice->value); i++) {
        struct derivation *input = derivation_of(derivations, operand(choice->value, i));
        if (is_phi && !map_get(&derivations->cfg.by_block, LLVMGetIncomingBlock(choice->value, i)))
            continue;
        if (is_first_round && input && input->order >= choice->order)
            continue;
        parent = parent ? common_ancestor(parent, input) : input;
        if (!parent)
            return NULL;
    }
    return parent;
}

static void find_kinds(const struct derivations *derivations)
{
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        FOR_EACH (each, derivations->all) {
            enum address_kind kind = find_kind(derivations, each->value);
            has_changed |= kind > each->kind;
            each->kind = MAX(kind, each->kind);
        }
    }
}

static void find_parents(const struct derivations *derivations)
{
    FOR_EACH (each, derivations->all)
        if (each->kind != IS_NUMBER)
            each->parent = is_choice(each->value) ? parent_of_choice(derivations, each, true)
                                                  : derivation_of(derivations, find_base(derivations, each));
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        FOR_EACH (each, derivations->all)
            if (each->parent && is_choice(each->value)) {
                struct derivation *parent = parent_of_choice(derivations, each, false);
                has_changed |= parent != each->parent;
                each->parent = parent;
            }
    }
}

static void add_value(struct derivations *derivations, LLVMValueRef value)
{
    unsigned bits = integer_bits(LLVMTypeOf(value));
    if (bits != 64 && (bits != 32 || !derivations->is_narrow))
        return;
    struct derivation *derivation = allocate(1, sizeof *derivation);
    *derivation = (struct derivation){.value = value, .order = derivations->all.count};
    APPEND(&derivations->all, derivation);
    map_put(&derivations->by_value, value, derivation);
}

struct derivations find_derivations(LLVMValueRef function, bool is_narrow)
{
    struct derivations derivations = {.cfg = build_cfg(function), .is_narrow = is_narrow};
    for (LLVMValueRef argument = LLVMGetFirstParam(function); argument; argument = LLVMGetNextParam(argument))
        add_value(&derivations, argument);
    FOR_EACH (node, derivations.cfg.nodes)
        FOR_EACH_INSTRUCTION (instruction, node->block)
            add_value(&derivations, instruction);
    find_kinds(&derivations);
    find_parents(&derivations);
    return derivations;
}

void free_derivations(struct derivations *derivations)
{
    FOR_EACH (each, derivations->all)
        free(each);
    CLEAR(&derivations->all);
    map_clear(&derivations->by_value);
    free_cfg(&derivations->cfg);
}
