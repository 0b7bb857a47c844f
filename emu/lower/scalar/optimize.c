/* optimize.c: tell LLVM's optimiser what to inline and which of clang's hints to ignore.
 *
 * Inlining then leaves each kernel one function, but for recursion, indirect calls and the library's slow paths. */
#include "emu/lower/ir/calls.h"
#include "emu/lower/ir/loop_hints.h"
#include "emu/lower/ir/tuning.h"
#include "emu/lower/passes.h"

static LLVMValueRef drop_hint(const struct ir *ir, LLVMValueRef instruction, void *data)
{
    (void)ir, (void)data;
    /* The device library has these too; see casts.c. */
    drop_metadata(instruction, "tbaa");
    /* A warp's 32 lanes already are several vectors to a statement. */
    if (LLVMIsATerminatorInst(instruction) && has_loop_hint(instruction, UNROLL_HINT "count"))
        drop_metadata(instruction, "llvm.loop");
    /* clang marks every call; describe_primitives marks the functions that need it. */
    if (is_call_to(instruction, "cushim"))
        LLVMRemoveCallSiteEnumAttribute(instruction, LLVMAttributeFunctionIndex, attribute_kind("convergent"));
    return NULL;
}

static bool is_worth_inlining(LLVMValueRef function)
{
    if (find_attribute(function, LLVMAttributeFunctionIndex, "noinline"))
        return false;
    SCOPED value_list instructions = instructions_of(function);
    LLVMUseRef use = LLVMGetFirstUse(function);
    return instructions.count < LARGEST_DUPLICATED_FUNCTION || !use || !LLVMGetNextUse(use);
}

void drop_hints(struct unit *unit)
{
    rewrite_module(&unit->device, drop_hint, NULL);
    value_list functions = defined_functions(unit->device.module);
    /* __restrict__ would let the optimiser assume that no other thread touches the memory across a barrier. */
    FOR_EACH (function, functions)
        for (unsigned index = 1; index <= LLVMCountParams(function) && !kernel_of(unit, function); index++)
            remove_attribute(function, index, "noalias");
}

void mark_for_inlining(struct unit *unit)
{
    FOR_EACH_OF (function, defined_functions(unit->device.module)) {
        if (kernel_of(unit, function))
            continue;
        remove_attribute(function, LLVMAttributeFunctionIndex, "frame-pointer");
        if (is_worth_inlining(function))
            add_attribute(function, LLVMAttributeFunctionIndex, "alwaysinline", 0);
    }
}
