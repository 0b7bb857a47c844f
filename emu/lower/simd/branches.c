/* branches.c: if and else in the code that is being built. */
#include "emu/lower/simd/widen.h"

#include <string.h>

static void weigh(const struct ir *ir, LLVMValueRef branch, enum likelihood likelihood)
{
    enum { HEAVY = 1000, LIGHT = 1 };
    LLVMValueRef name = LLVMMetadataAsValue(ir->context, LLVMMDStringInContext2(ir->context, TEXT("branch_weights")));
    if (likelihood != EITHER)
        set_metadata(branch, "prof",
                     VALUES(name, constant(ir->i32, likelihood == LIKELY ? HEAVY : LIGHT),
                            constant(ir->i32, likelihood == LIKELY ? LIGHT : HEAVY)));
}

struct choice begin_if(const struct ir *ir, LLVMValueRef condition, enum likelihood likelihood)
{
    LLVMBasicBlockRef then = new_block(ir, "then");
    struct choice choice = {.otherwise = new_block(ir, "else"), .end = new_block(ir, "end")};
    weigh(ir, LLVMBuildCondBr(ir->builder, condition, then, choice.otherwise), likelihood);
    position_at_end(ir, then);
    return choice;
}

static void end_arm(const struct ir *ir, struct choice *choice, LLVMValueRef value)
{
    LLVMBasicBlockRef arm = LLVMGetInsertBlock(ir->builder);
    LLVMBuildBr(ir->builder, choice->end);
    position_at_end(ir, choice->end);
    if (!value)
        return;
    if (!choice->result)
        choice->result = LLVMBuildPhi(ir->builder, LLVMTypeOf(value), "");
    add_incoming(choice->result, value, arm);
}

void begin_else(const struct ir *ir, struct choice *choice, LLVMValueRef value)
{
    end_arm(ir, choice, value);
    position_at_end(ir, choice->otherwise);
    choice->otherwise = NULL;
}

LLVMValueRef end_if(const struct ir *ir, struct choice *choice, LLVMValueRef value)
{
    if (choice->otherwise)
        begin_else(ir, choice, NULL);
    end_arm(ir, choice, value);
    return choice->result;
}
