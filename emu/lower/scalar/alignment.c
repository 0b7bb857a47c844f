/* alignment.c: the alignment that a GPU demands of an access, and how much of it can be proved.
 *
 * A GPU faults unless an address is a multiple of the instruction's width, and nvcc joins the members of an aligned
 * record into one instruction. So `float4 v = *p` demands 16 if three members are then used, 8 for x and y alone, and 4
 * for x and w. LLVM has split the record by now, but its first member still claims the whole's alignment. */
#include "emu/lower/scalar/alignment.h"

#include "emu/lower/ir/calls.h"
#include "emu/lower/ir/offsets.h"
#include "emu/lower/ir/parameters.h"
#include "emu/lower/ir/primitives.h"
#include "emu/lower/passes.h"

#include <stdlib.h>
#include <string.h>

enum { WIDEST_ACCESS = 16, FARTHEST_NEIGHBOUR = 48, LARGEST_RECORD = 256, MOST_TERMS = 4, DEEPEST_INDEX = 6 };

/* The largest power of two that divides it, up to the widest access. */
static unsigned alignment_of_number(uint64_t number)
{
    number |= WIDEST_ACCESS;
    return (unsigned)(number & -number);
}

static unsigned lesser(uint64_t a, uint64_t b)
{
    return (unsigned)(a < b ? a : b);
}

uint64_t generous_alignment(uint64_t bytes, uint64_t declared)
{
    uint64_t alignment = declared ? declared : 1;
    while (alignment < WIDEST_ACCESS && 2 * alignment <= bytes)
        alignment *= 2;
    return alignment;
}

/* What is demanded */

/* An address as a constant offset from a sum. Sums are compared as bytes. */
struct place {
    struct {
        LLVMValueRef root;
        struct term terms[MOST_TERMS];
    } sum;
    int64_t offset;
};

static struct place place_of_access(const struct ir *ir, LLVMValueRef access)
{
    struct place place = {.sum.root = address_of(access)};
    size_t count = 0;
    for (LLVMValueRef gep; opcode_of(gep = place.sum.root) == LLVMGetElementPtr; place.sum.root = operand(gep, 0))
        for (int i = 1; i < LLVMGetNumOperands(gep); i++) {
            struct term term = term_of(ir, gep, i);
            if (LLVMIsAConstantInt(term.value))
                place.offset += (int64_t)((uint64_t)LLVMConstIntGetSExtValue(term.value) * (uint64_t)term.scale);
            else if (count < MOST_TERMS)
                place.sum.terms[count++] = term;
            else
                return (struct place){.sum.root = address_of(access)};
        }
    return place;
}

/* Whether another access is to the same record; if so, how far on. */
static bool find_distance(const struct ir *ir, const struct place *from, LLVMValueRef other, int64_t *distance)
{
    struct place place = place_of_access(ir, other);
    *distance = (int64_t)((uint64_t)place.offset - (uint64_t)from->offset);
    return memcmp(&place.sum, &from->sum, sizeof place.sum) == 0 && *distance > -LARGEST_RECORD &&
           *distance < LARGEST_RECORD;
}

static bool is_plain(LLVMValueRef instruction, LLVMOpcode opcode)
{
    return opcode_of(instruction) == opcode && !is_volatile(instruction) && !is_atomic(instruction);
}

static bool may_touch_memory(LLVMValueRef instruction)
{
    return address_of(instruction) ||
           (opcode_of(instruction) == LLVMCall && !is_pure_call(instruction) && !has_trait(instruction, IS_PURE));
}

/* A bit for each of the 16 bytes from an access on that its neighbours in one direction cover. */
static uint32_t bytes_covered(const struct ir *ir, LLVMValueRef access, LLVMValueRef (*step)(LLVMValueRef))
{
    struct place place = place_of_access(ir, access);
    uint32_t covered = 0;
    LLVMValueRef at = access;
    for (unsigned i = 0; at && i < FARTHEST_NEIGHBOUR; i++, at = step(at)) {
        int64_t distance = 0;
        if (!is_plain(at, opcode_of(access))) {
            if (may_touch_memory(at))
                break;
        } else if (find_distance(ir, &place, at, &distance) && distance >= 0 && distance < WIDEST_ACCESS) {
            covered |= ((1U << lesser(size_of(ir, accessed_type(at)), WIDEST_ACCESS)) - 1) << distance;
        }
    }
    return covered & ((1U << WIDEST_ACCESS) - 1);
}

unsigned access_alignment(const struct ir *ir, LLVMValueRef access)
{
    unsigned claimed = lesser(LLVMGetAlignment(access), WIDEST_ACCESS);
    bool is_load = opcode_of(access) == LLVMLoad;
    if (!is_load && opcode_of(access) != LLVMStore)
        return lesser(claimed, size_of(ir, LLVMTypeOf(operand(access, 1))));
    unsigned own = lesser(claimed, generous_alignment(size_of(ir, accessed_type(access)), 1));
    if (own == claimed)
        return own;
    uint32_t covered =
        bytes_covered(ir, access, LLVMGetNextInstruction) | bytes_covered(ir, access, LLVMGetPreviousInstruction);
    /* A load may fetch a quarter more than is wanted. */
    for (unsigned width = claimed; width > own; width /= 2)
        if ((unsigned)__builtin_popcount(covered & ((1U << width) - 1)) >= width - (is_load ? width / 4 : 0))
            return width;
    return own;
}

unsigned transfer_alignment(LLVMValueRef call, unsigned index)
{
    LLVMValueRef length = operand(call, 2);
    if (!LLVMIsAConstantInt(length))
        return 1;
    return lesser(argument_alignment(call, index), generous_alignment(LLVMConstIntGetZExtValue(length), 1));
}

bool follows_like_access(const struct ir *ir, LLVMValueRef access, unsigned alignment)
{
    if (!address_of(access))
        return false;
    struct place place = place_of_access(ir, access);
    LLVMValueRef at = access;
    for (unsigned i = 0; i < FARTHEST_NEIGHBOUR && (at = LLVMGetPreviousInstruction(at)); i++) {
        int64_t distance = 0;
        if (opcode_of(at) == opcode_of(access) && find_distance(ir, &place, at, &distance) &&
            distance % alignment == 0 && access_alignment(ir, at) >= alignment)
            return true;
    }
    return false;
}

/* What can be proved */

/* The phis on the way to an index are taken to be aligned, which holds by induction if all else is. */
struct path {
    LLVMValueRef value;
    const struct path *from;
};

static unsigned alignment_of_index(LLVMValueRef value, const struct path *from)
{
    if (LLVMIsAConstantInt(value) && integer_bits(LLVMTypeOf(value)) <= 64)
        return alignment_of_number(LLVMConstIntGetZExtValue(value));
    unsigned depth = 0;
    for (const struct path *at = from; at; at = at->from, depth++)
        if (at->value == value)
            return WIDEST_ACCESS;
    if (depth == DEEPEST_INDEX)
        return 1;
    const struct path path = {value, from};
    unsigned least = WIDEST_ACCESS;
    switch (opcode_of(value)) {
    case LLVMShl: {
        LLVMValueRef bits = operand(value, 1);
        unsigned shift = LLVMIsAConstantInt(bits) ? lesser(LLVMConstIntGetZExtValue(bits), WIDEST_ACCESS) : 0;
        return alignment_of_number((uint64_t)alignment_of_index(operand(value, 0), &path) << shift);
    }
    case LLVMMul:
        return alignment_of_number((uint64_t)alignment_of_index(operand(value, 0), &path) *
                                   alignment_of_index(operand(value, 1), &path));
    case LLVMAnd: {
        unsigned left = alignment_of_index(operand(value, 0), &path);
        unsigned right = alignment_of_index(operand(value, 1), &path);
        return left > right ? left : right;
    }
    case LLVMAdd:
    case LLVMSub:
    case LLVMOr:
    case LLVMXor:
    case LLVMSExt:
    case LLVMZExt:
    case LLVMTrunc:
    case LLVMPHI:
    case LLVMSelect:
        for (int i = opcode_of(value) == LLVMSelect; least > 1 && i < LLVMGetNumOperands(value); i++)
            least = lesser(least, alignment_of_index(operand(value, i), &path));
        return least;
    default:
        return 1;
    }
}

unsigned known_factor(LLVMValueRef value)
{
    return alignment_of_index(value, NULL);
}

bool term_keeps_alignment(const struct ir *ir, LLVMValueRef gep, unsigned index, unsigned alignment)
{
    struct term term = term_of(ir, gep, index);
    unsigned scale = alignment_of_number((uint64_t)term.scale);
    return scale >= alignment || scale * known_factor(term.value) >= alignment;
}

static bool keeps_alignment(const struct ir *ir, LLVMValueRef gep, unsigned alignment)
{
    for (int i = 1; i < LLVMGetNumOperands(gep); i++)
        if (!term_keeps_alignment(ir, gep, i, alignment))
            return false;
    return true;
}

static LLVMValueRef without_aligned_offsets(const struct ir *ir, LLVMValueRef pointer, unsigned alignment)
{
    while (is_offset(pointer) && keeps_alignment(ir, pointer, alignment))
        pointer = operand(pointer, 0);
    return pointer;
}

/* The pointers that one may lie a multiple of `alignment` from, through phis and selects. */
static value_list find_bases(const struct ir *ir, LLVMValueRef pointer, unsigned alignment)
{
    SCOPED value_list pending = {0};
    value_list bases = {0};
    SCOPED struct map seen = {0};
    APPEND(&pending, pointer);
    FOR_EACH (next, pending) {
        LLVMValueRef base = without_aligned_offsets(ir, next, alignment);
        if (!set_add(&seen, base))
            continue;
        if (!is_choice(base))
            APPEND(&bases, base);
        for (int i = opcode_of(base) == LLVMSelect; is_choice(base) && i < LLVMGetNumOperands(base); i++)
            APPEND(&pending, operand(base, i));
    }
    return bases;
}

LLVMValueRef find_aligned_base(const struct ir *ir, const struct cfg *cfg, LLVMValueRef user, LLVMValueRef address,
                               unsigned alignment)
{
    SCOPED value_list bases = find_bases(ir, address, alignment);
    LLVMValueRef base = bases.count == 1 ? bases.items[0] : NULL;
    const struct node *node = base && cfg ? node_of(cfg, base) : NULL;
    if (!base || (node && !is_in_loop(node_of(cfg, user), node->loop)))
        return without_aligned_offsets(ir, address, alignment);
    return base;
}

static unsigned alignment_of_object(LLVMValueRef object)
{
    if (LLVMIsAAllocaInst(object) || LLVMIsAGlobalVariable(object))
        return LLVMGetAlignment(object);
    if (primitive_of(object) == PRIMITIVE_LOCAL)
        return alignment_of_number(constant_argument(object, 0) | constant_argument(object, 1));
    return has_trait(object, IS_PURE) || is_parameter_buffer(object) || LLVMIsUndef(object) ? WIDEST_ACCESS : 1;
}

LLVMValueRef find_alignment_probe(const struct ir *ir, const struct cfg *cfg, LLVMValueRef user, LLVMValueRef address,
                                  unsigned alignment)
{
    if (alignment == 1)
        return NULL;
    SCOPED value_list bases = find_bases(ir, address, alignment);
    bool is_proved = true;
    FOR_EACH (base, bases)
        is_proved &= alignment_of_object(base) >= alignment;
    return is_proved ? NULL : find_aligned_base(ir, cfg, user, address, alignment);
}

static LLVMValueRef align_as_gpu(const struct ir *ir, LLVMValueRef instruction, void *data)
{
    (void)data;
    /* The CPU has wider instructions, which must not demand more. */
    if (address_of(instruction) && LLVMGetAlignment(instruction) > WIDEST_ACCESS)
        LLVMSetAlignment(instruction, WIDEST_ACCESS);
    for (unsigned i = 0; LLVMIsAMemIntrinsic(instruction) && i < 2; i++)
        if (argument_alignment(instruction, i) > WIDEST_ACCESS)
            LLVMSetInstrParamAlignment(instruction, i + 1, WIDEST_ACCESS);
    if (LLVMIsAAllocaInst(instruction))
        LLVMSetAlignment(instruction, generous_alignment(size_of(ir, LLVMGetAllocatedType(instruction)),
                                                         LLVMGetAlignment(instruction)));
    return NULL;
}

void align_objects(struct unit *unit)
{
    const struct ir *ir = &unit->device;
    rewrite_module(ir, align_as_gpu, NULL);
    FOR_EACH_OF (global, global_variables(ir->module))
        if (!LLVMIsDeclaration(global) && LLVMGetAlignment(global))
            LLVMSetAlignment(global,
                             generous_alignment(size_of(ir, LLVMGlobalGetValueType(global)), LLVMGetAlignment(global)));
}
