/* optimize.c: inline all that can be inlined, and optimise the scalar code.
 *
 * Leaves: each kernel one function, but for recursion, indirect calls and the library's slow paths. -G leaves the
 * user's functions as they are. */
#include "emu/lower/scalar/optimize.h"

#include "emu/lower/ir/calls.h"
#include "emu/lower/ir/target.h"
#include "emu/lower/passes.h"

#include <stdlib.h>
#include <string.h>

/* A function this long is inlined at one call only: nested ones would otherwise multiply without bound. */
enum { LARGEST_DUPLICATED_FUNCTION = 20000 };

static bool asks_for_partial_unrolling(LLVMValueRef loop)
{
    for (int i = 1; i < LLVMGetNumOperands(loop); i++) {
        LLVMValueRef hint = operand(loop, i);
        if (hint && LLVMIsAMDNode(hint) && LLVMGetNumOperands(hint) > 0 &&
            strcmp(metadata_text(operand(hint, 0)), "llvm.loop.unroll.count") == 0)
            return true;
    }
    return false;
}

static LLVMValueRef drop_hints(const struct ir *ir, LLVMValueRef instruction)
{
    (void)ir;
    /* The device library has these too; see casts.c. */
    drop_metadata(instruction, "tbaa");
    /* A warp's 32 lanes already are several vectors to a statement. */
    LLVMValueRef loop = LLVMIsATerminatorInst(instruction) ? get_metadata(instruction, "llvm.loop") : NULL;
    if (loop && asks_for_partial_unrolling(loop))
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
    value_list instructions = instructions_of(function);
    free(instructions.items);
    LLVMUseRef use = LLVMGetFirstUse(function);
    return instructions.count < LARGEST_DUPLICATED_FUNCTION || !use || !LLVMGetNextUse(use);
}

static void prepare_function(const struct unit *unit, LLVMValueRef function)
{
    if (kernel_of(unit, function))
        return;
    /* __restrict__ would let the optimiser assume that no other thread touches the memory across a barrier. */
    for (unsigned index = 1; index <= LLVMCountParams(function); index++)
        remove_attribute(function, index, "noalias");
    if (unit->options.debug && !unit->options.check)
        return;
    remove_attribute(function, LLVMAttributeFunctionIndex, "frame-pointer");
    if (is_worth_inlining(function))
        add_attribute(function, LLVMAttributeFunctionIndex, "alwaysinline", 0);
}

void inline_and_optimize(struct unit *unit)
{
    LLVMModuleRef module = unit->device.module;
    value_list functions = defined_functions(module);
    FOR_EACH (function, functions)
        prepare_function(unit, function);
    rewrite_module(&unit->device, drop_hints);

    if (unit->options.check) {
        /* Nothing that would move an operation out from under its condition, or merge two lines. */
        keep_constant_overruns(unit);
        run_passes(&unit->target, module,
                   "globaldce,function(lower-expect,sroa),cgscc(inline,function(sroa)),globaldce");
        lower_index_variables(unit);
        run_passes(&unit->target, module, "function(sroa,instsimplify)");
        instrument_device(unit);
    } else if (unit->options.libdevice_path && unit->options.fuse && !unit->options.debug) {
        optimize_and_fuse_as_nvcc(unit);
    } else {
        run_passes(&unit->target, module,
                   unit->options.debug ? "always-inline,globaldce"
                                       : "globaldce,function(lower-expect,sroa,early-cse,simplifycfg),"
                                         "cgscc(devirt<4>(inline,function(sroa,early-cse,simplifycfg))),globaldce");
        lower_index_variables(unit);
    }
    if (unit->options.debug)
        return;
    /* Optimising finds the targets of more indirect calls, and makes loops of tail recursions as nvcc does. The second
     * round inlines those. */
    run_passes(&unit->target, module,
               "function(" SCALAR_PASSES ",tailcallelim),cgscc(inline),globaldce,function(sroa," COMBINE
               ",loop(loop-unroll-full),sroa,early-cse<memssa>,simplifycfg," COMBINE ")");
}
