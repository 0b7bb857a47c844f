/* fusion.c: once nvcc's and ptxas's fusions are made, forbid all others, so that every engine and CPU gives the same
 * bits. */
#include "emu/lower/front/fusion/fusion.h"

#include "emu/lower/scalar/flush.h"

static LLVMValueRef forbid_contraction(const struct ir *ir, LLVMValueRef instruction, void *data)
{
    (void)data;
    if (is_call_to(instruction, "llvm.fmuladd."))
        return build_intrinsic(ir, "llvm.fma",
                               VALUES(operand(instruction, 0), operand(instruction, 1), operand(instruction, 2)));
    /* LLVM-C can add flags but not clear them, so the operation is built anew. */
    if (LLVMIsABinaryOperator(instruction) && LLVMCanValueUseFastMathFlags(instruction) &&
        LLVMGetFastMathFlags(instruction))
        return build_binary(ir, opcode_of(instruction), operand(instruction, 0), operand(instruction, 1));
    return NULL;
}

/* What -ftz spares has its turn later. */
void forbid_fusion(const struct ir *ir, LLVMValueRef function)
{
    if (!is_spared(function))
        rewrite_function(ir, function, forbid_contraction, NULL);
}
