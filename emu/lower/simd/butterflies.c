/* butterflies.c: copy the code for the small distances of a butterfly, as sorts, scans and transforms have them.
 *
 *     v = s[t ^ d];      becomes      switch (d) { case 1: v = s[t ^ 1]; ... case 16: ...; default: v = s[t ^ d]; }
 *
 * With a distance known only at run time, threadIdx.x ^ distance has no shape. From 32 up a warp's elements lie side by
 * side, which a guess finds; below, each distance has a pattern of its own that a copy of the code can know.
 *
 * Needs: shapes.  Leaves: changed regions marked, for LLVM to simplify. */
#include "emu/lower/ir/clone.h"
#include "emu/lower/ir/primitives.h"
#include "emu/lower/simd/version.h"

struct distance {
    LLVMValueRef value;
    bool is_exponent;
};

static bool is_constant(LLVMValueRef value, int64_t number)
{
    return LLVMIsAConstantInt(value) && LLVMConstIntGetSExtValue(value) == number;
}

/* The optimiser drops the bits of a mask that the index lacks. */
static bool ends_in(LLVMValueRef value, uint64_t lane_bits)
{
    return LLVMIsAConstantInt(value) && LLVMConstIntGetZExtValue(value) % LANES == lane_bits;
}

static bool doubles_or_halves(const struct version *version, LLVMValueRef value, unsigned depth);

static bool slot_doubles_or_halves(const struct version *version, LLVMValueRef slot, unsigned depth)
{
    FOR_EACH (region, version->regions)
        FOR_EACH_IN_TREE (store, region->tree)
            if (primitive_of(store) == PRIMITIVE_SLOT_STORE && operand(store, 0) == slot &&
                !is_idle_slot_store(store) && doubles_or_halves(version, operand(store, 1), depth))
                return true;
    return false;
}

/* Whether a loop seems to take it through the powers of two. */
static bool doubles_or_halves(const struct version *version, LLVMValueRef value, unsigned depth)
{
    LLVMOpcode opcode = opcode_of(value);
    if (!depth--)
        return false;
    if (primitive_of(value) == PRIMITIVE_SLOT_LOAD)
        return slot_doubles_or_halves(version, operand(value, 0), depth);
    for (int i = 0; opcode == LLVMPHI && i < LLVMGetNumOperands(value); i++)
        if (doubles_or_halves(version, operand(value, i), depth))
            return true;
    bool steps = opcode == LLVMSDiv
                     ? is_constant(operand(value, 1), 2)
                     : HAS_OPCODE(value, LLVMShl, LLVMLShr, LLVMAShr) && is_constant(operand(value, 1), 1);
    return steps && (opcode_of(operand(value, 0)) == LLVMPHI || primitive_of(operand(value, 0)) == PRIMITIVE_SLOT_LOAD);
}

/* Of an operation between an index with a shape and `other`, which all threads that suspend together share. */
static struct distance distance_in(const struct version *version, LLVMValueRef operation, LLVMValueRef other)
{
    LLVMOpcode opcode = opcode_of(operation);
    bool is_mask = opcode == LLVMAnd && ((opcode_of(other) == LLVMAdd && ends_in(operand(other, 1), LANES - 1)) ||
                                         (opcode_of(other) == LLVMSub && ends_in(operand(other, 0), 0)));
    if (is_mask)
        other = operand(other, opcode_of(other) == LLVMSub);
    /* 1 << n, and the mask ~(-1 << n). */
    LLVMValueRef shift = opcode_of(other) == LLVMXor && is_constant(operand(other, 1), -1) ? operand(other, 0) : other;
    if (opcode_of(shift) == LLVMShl && (is_constant(operand(shift, 0), 1) || is_constant(operand(shift, 0), -1)))
        return (struct distance){operand(shift, 1), true};
    bool is_distance = is_mask || opcode == LLVMXor || doubles_or_halves(version, other, DEEPEST_DISTANCE);
    return (struct distance){is_distance ? other : NULL, false};
}

static struct distance find_distance(const struct version *version, const struct region *region, LLVMValueRef index,
                                     unsigned depth)
{
    struct distance found = {0};
    bool is_arithmetic = LLVMIsABinaryOperator(index) || LLVMIsACastInst(index) || LLVMIsAGetElementPtrInst(index);
    if (!depth || !is_arithmetic || shape_of(region, index).level != VARYING)
        return found;
    for (int i = 0; !found.value && i < LLVMGetNumOperands(index); i++) {
        LLVMValueRef part = operand(index, i);
        struct shape shape = shape_of(region, part);
        if (shape.level == VARYING)
            found = find_distance(version, region, part, depth - 1);
        else if (shape.level <= version->barrier_divergence && is_uniform(shape) && LLVMIsAInstruction(part) &&
                 LLVMIsABinaryOperator(index) && shape_of(region, operand(index, !i)).offsets)
            found = distance_in(version, index, part);
    }
    return found;
}

/* What a value's block dominates within its loop, but for the blocks that end the region. Empty if that is too long. */
static node_list blocks_under(const struct region *region, const struct cfg *cfg, const struct node *top)
{
    node_list nodes = {0};
    size_t length = 0;
    FOR_EACH (node, cfg->nodes) {
        if (!dominates(top, node) || !is_in_loop(node, top->loop) || node->block == region->suspended ||
            node->block == region->end)
            continue;
        APPEND(&nodes, node);
        FOR_EACH_INSTRUCTION (instruction, node->block)
            length++;
    }
    nodes.count = length > LONGEST_BUTTERFLY ? 0 : nodes.count;
    return nodes;
}

static void join_copy(const node_list *nodes, const struct map *copies)
{
    FOR_EACH (node, *nodes)
        FOR_EACH (next, node->successors) {
            if (copy_of_block(copies, next->block))
                continue;
            LLVMBasicBlockRef from = copy_of_block(copies, node->block);
            FOR_EACH_PHI (phi, next)
                add_incoming(phi, copy_or_self(copies, incoming_from(phi, node->block)), from);
        }
}

static void specialise(const struct ir *ir, const struct region *region, struct distance distance)
{
    LLVMValueRef last = distance.value;
    while (opcode_of(LLVMGetNextInstruction(last)) == LLVMPHI)
        last = LLVMGetNextInstruction(last);
    end_block_at(ir, last);
    LLVMValueRef jump = LLVMGetNextInstruction(last);
    SCOPED_CFG cfg = build_cfg(region->function);
    const struct node *top = map_get(&cfg.by_block, LLVMGetSuccessor(jump, 0));
    SCOPED node_list nodes = blocks_under(region, &cfg, top);

    position_before(ir, jump);
    LLVMValueRef choice = LLVMBuildSwitch(ir->builder, distance.value, top->block, LANE_BITS);
    LLVMInstructionEraseFromParent(jump);
    for (unsigned i = 0; nodes.count && i < LANE_BITS; i++) {
        LLVMValueRef known = constant(LLVMTypeOf(distance.value), distance.is_exponent ? i : 1U << i);
        SCOPED struct map copies = {0};
        map_put(&copies, distance.value, known);
        clone_blocks(ir, &nodes, &copies);
        join_copy(&nodes, &copies);
        LLVMAddCase(choice, known, copy_of_block(&copies, top->block));
    }
}

static struct distance distance_of_region(const struct version *version, const struct region *region)
{
    FOR_EACH_IN_TREE (instruction, region->tree) {
        LLVMValueRef index =
            primitive_of(instruction) == PRIMITIVE_WARP_SHUFFLE ? operand(instruction, 2) : address_of(instruction);
        struct distance distance =
            index ? find_distance(version, region, index, DEEPEST_BUTTERFLY) : (struct distance){0};
        if (LLVMIsAInstruction(distance.value) && integer_bits(LLVMTypeOf(distance.value)) >= 8)
            return distance;
    }
    return (struct distance){0};
}

void specialise_butterflies(const struct ir *ir, struct version *version)
{
    if (version->geometry.is_compact)
        return;
    SCOPED LIST(struct distance) distances = {0};
    FOR_EACH (region, version->regions)
        APPEND(&distances, distance_of_region(version, region));
    FOR_EACH (region, version->regions)
        if (distances.items[region_index].value) {
            forget_shapes(version);
            specialise(ir, region, distances.items[region_index]);
            region->is_specialised = true;
        }
}
