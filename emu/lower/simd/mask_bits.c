/* mask_bits.c: on CPUs without mask registers, take a comparison's bits from each register in turn.
 *
 * LLVM would pack all the results into one register first, by a chain of slow shuffles that every divergent branch then
 * waits for. It would also undo this, so no optimisation may follow. */
#include "emu/lower/simd/widen.h"

enum { REGISTER_BYTES = 32 };

static bool is_logic(LLVMValueRef value)
{
    return HAS_OPCODE(value, LLVMAnd, LLVMOr, LLVMXor, LLVMSelect, LLVMFreeze);
}

/* Of the elements that a condition compares; 0 unless it is all such comparisons and logic. A constant suits any. */
static uint64_t element_bytes(const struct ir *ir, LLVMValueRef condition, unsigned depth)
{
    if (LLVMIsACmpInst(condition)) {
        uint64_t bytes = size_of(ir, LLVMGetElementType(LLVMTypeOf(operand(condition, 0))));
        return bytes == 4 || bytes == 8 ? bytes : 0;
    }
    if (!depth || !is_logic(condition))
        return 0;
    uint64_t least = sizeof(uint64_t);
    for (int i = 0; i < LLVMGetNumOperands(condition); i++) {
        LLVMValueRef part = operand(condition, i);
        if (!has_kind(LLVMTypeOf(part), LLVMVectorTypeKind))
            return 0;
        uint64_t bytes = LLVMIsAConstant(part) ? least : element_bytes(ir, part, depth - 1);
        least = MIN(bytes, least);
    }
    return least;
}

static LLVMValueRef build_slice(const struct ir *ir, LLVMValueRef vector, unsigned first, unsigned length)
{
    return LLVMBuildShuffleVector(ir->builder, vector, LLVMGetPoison(LLVMTypeOf(vector)),
                                  consecutive_numbers(ir, first, length), "");
}

static LLVMValueRef build_condition(const struct ir *ir, LLVMValueRef condition, unsigned first, unsigned length)
{
    if (LLVMIsAConstant(condition))
        return build_slice(ir, condition, first, length);
    LLVMValueRef parts[3];
    for (int i = 0; i < LLVMGetNumOperands(condition); i++)
        parts[i] = (is_logic(condition) ? build_condition : build_slice)(ir, operand(condition, i), first, length);
    return opcode_of(condition) == LLVMFreeze ? parts[0] : build_like(ir, condition, parts, NULL);
}

/* LLVM tests whole vectors for equality well, with no bits at all. */
static bool asks_only_if_equal(LLVMValueRef cast)
{
    LLVMValueRef comparison = operand(cast, 0);
    LLVMUseRef use = LLVMGetFirstUse(cast);
    return LLVMIsAICmpInst(comparison) && LLVMGetICmpPredicate(comparison) == LLVMIntNE && use &&
           !LLVMGetNextUse(use) && LLVMIsAICmpInst(LLVMGetUser(use)) &&
           operand(LLVMGetUser(use), 1) == LLVMConstNull(LLVMTypeOf(cast));
}

static LLVMValueRef take_bits(const struct ir *ir, LLVMValueRef cast, void *data)
{
    (void)data;
    if (opcode_of(cast) != LLVMBitCast || LLVMTypeOf(operand(cast, 0)) != wide_type(ir->i1) ||
        LLVMTypeOf(cast) != ir->i32)
        return NULL;
    uint64_t bytes = element_bytes(ir, operand(cast, 0), DEEPEST_LOGIC);
    if (!bytes || asks_only_if_equal(cast))
        return NULL;
    unsigned length = REGISTER_BYTES / bytes, count = LANES / length;
    LLVMValueRef pieces[LANES];
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef bits = build_cast(ir, LLVMBitCast, build_condition(ir, operand(cast, 0), i * length, length),
                                       LLVMIntTypeInContext(ir->context, length));
        pieces[i] = build_with_constant(ir, LLVMShl, build_resize(ir, bits, ir->i32), (uint64_t)i * length);
    }
    for (; count > 1; count /= 2)
        for (size_t i = 0; i < count / 2; i++)
            pieces[i] = build_binary(ir, LLVMOr, pieces[2 * i], pieces[2 * i + 1]);
    return LLVMBuildFreeze(ir->builder, pieces[0], "");
}

void shorten_mask_bits(const struct ir *ir, struct version *version)
{
    /* This takes time to compile, but an unrolled sorting network is long too, and all branches. */
    bool is_worth_it =
        !version->geometry.is_compact || (!version->geometry.is_cold && version->regions.count >= MANY_REGIONS);
    if (version->target->has_gathers && !version->target->has_scatters && is_worth_it)
        rewrite_function(ir, version->entry, take_bits, NULL);
}
