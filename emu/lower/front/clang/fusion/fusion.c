/* fusion.c: fuse multiplications into additions where nvcc and ptxas do.
 *
 * Needs: operands ranked, by optimizer.c or by LLVM's reassociate.  Leaves: no permission to fuse anything else, so
 * that every engine and every CPU gives the same bits. */
#include "emu/lower/front/clang/fusion/fusion.h"

#include "emu/lower/passes.h"
#include "emu/lower/scalar/flush.h"

static LLVMValueRef forbid_contraction(const struct ir *ir, LLVMValueRef instruction)
{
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
static void forbid_fusion(const struct ir *ir, LLVMValueRef function)
{
    if (!is_spared(function))
        rewrite_function(ir, function, forbid_contraction);
}

void run_stage(const struct ir *ir, stage *run)
{
    for (LLVMValueRef each = LLVMGetFirstFunction(ir->module); each; each = LLVMGetNextFunction(each))
        if (!LLVMIsDeclaration(each))
            run(ir, each);
}

void fuse_as_ptxas(struct unit *unit)
{
    if (unit->options.fuse && unit->options.ptxas_fuses)
        run_stage(&unit->device, contract_as_ptxas);
    run_stage(&unit->device, forbid_fusion);
}

void fuse_multiply_add(struct unit *unit)
{
    if (unit->options.fuse)
        run_stage(&unit->device, contract_as_nvvm);
    fuse_as_ptxas(unit);
}
