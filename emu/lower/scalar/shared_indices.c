/* shared_indices.c: let an unsigned index into shared memory wrap, as it does in a GPU's 32-bit shared addresses.
 *
 * In thread 0, `tile[threadIdx.x - 1]` lies just before the tile, and not 16 GB past it. */
#include "emu/lower/ir/offsets.h"
#include "emu/lower/passes.h"
#include "emu/lower/scalar/shared.h"

static bool has_32_bit_indices(LLVMValueRef gep)
{
    for (int i = 1; i < LLVMGetNumOperands(gep); i++) {
        LLVMValueRef index = operand(gep, i);
        bool is_extended = opcode_of(index) == LLVMZExt || opcode_of(index) == LLVMSExt;
        if (!LLVMIsAConstantInt(index) && !(is_extended && integer_bits(LLVMTypeOf(operand(index, 0))) <= 32))
            return false;
    }
    return true;
}

/* Whether an offset leads to nothing but accesses, perhaps by more such offsets. */
static bool only_indexes(LLVMValueRef gep)
{
    bool does = has_32_bit_indices(gep);
    for (LLVMUseRef use = LLVMGetFirstUse(gep); does && use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        does = is_offset(user) ? only_indexes(user)
                               : address_of(user) == gep && (opcode_of(user) != LLVMStore || operand(user, 0) != gep);
    }
    return does;
}

LLVMValueRef wrap_shared_indices(const struct ir *ir, LLVMValueRef gep, void *data)
{
    (void)data;
    LLVMValueRef root = gep;
    while (is_offset(root) && has_32_bit_indices(root))
        root = operand(root, 0);
    if (root == gep || !is_shared_variable(root) || !only_indexes(gep))
        return NULL;
    for (int i = 1; i < LLVMGetNumOperands(gep); i++) {
        LLVMValueRef index = operand(gep, i);
        if (opcode_of(index) == LLVMZExt && !LLVMGetNNeg(index) && LLVMTypeOf(operand(index, 0)) == ir->i32)
            LLVMSetOperand(gep, i, build_cast(ir, LLVMSExt, operand(index, 0), LLVMTypeOf(index)));
    }
    return NULL;
}
