/* optimizer.c: under --exact-math, optimise as NVVM does before anything is fused.
 *
 * What nvcc fuses depends on which operations end up in one block, on how often a product is used, and on the order of
 * operands. So the code is taken through the same changes in the same order: by LLVM's passes where they still behave
 * as NVVM's, and otherwise by the stages in this folder. tests/random/floating measures how close that comes.
 *
 * Needs: functions marked for inlining.  Leaves: calls inlined, and multiplications fused. */
#include "emu/lower/front/clang/exact/nvvm.h"
#include "emu/lower/front/clang/fusion/fusion.h"
#include "emu/lower/ir/target.h"
#include "emu/lower/passes.h"

#include <string.h>

#define TIDY "simplifycfg<no-speculate-blocks>"
#define UNROLL_AS_REQUESTED "loop-unroll<O3;no-partial;no-upperbound;no-runtime;full-unroll-max=0;"

/* LLVM gets no CPU to weigh costs by, so that every host gives the same bits. */
void run_portably(const struct ir *ir, const char *pipeline)
{
    run_passes(&(struct target){0}, ir->module, pipeline);
}

/* Twice, for a branch within a branch. */
static void simplify_control(const struct ir *ir)
{
    for (int round = 0; round < 2; round++) {
        run_stage(ir, convert_branches);
        run_portably(ir, TIDY);
    }
}

static void simplify_operations(const struct ir *ir)
{
    run_portably(ir, "instsimplify");
    run_stage(ir, simplify_reals);
    run_stage(ir, sink_into_arms);
}

/* To NVVM each of libdevice's intrinsics is one call, however many instructions it takes here. */
static void hold_intrinsics(const struct ir *ir, bool are_held)
{
    static const char *const purity[] = {"memory", "nounwind", "speculatable", "willreturn"};
    value_list functions = defined_functions(ir->module);
    FOR_EACH (function, functions) {
        if (!strstr(name_of(function), INTRINSIC_WRAPPER))
            continue;
        remove_attribute(function, LLVMAttributeFunctionIndex, are_held ? "alwaysinline" : "noinline");
        add_attribute(function, LLVMAttributeFunctionIndex, are_held ? "noinline" : "alwaysinline", 0);
        for (size_t i = 0; i < COUNT_OF(purity); i++)
            add_attribute(function, LLVMAttributeFunctionIndex, purity[i], 0);
    }
}

static void inline_calls(struct unit *unit)
{
    const struct ir *ir = &unit->device;
    run_portably(ir, "globaldce");
    promote_variables(ir);
    run_portably(ir, "function(lower-expect,sroa),cgscc(devirt<4>(inline,function(sroa))),globaldce");
    lower_index_variables(unit);
    /* Only once: dead code that this leaves keeps a branch from becoming a select. */
    run_portably(ir, "sroa,early-cse");
}

static void put_in_order(const struct ir *ir)
{
    run_stage(ir, hoist_common_starts);
    simplify_control(ir);
    simplify_operations(ir);
    run_stage(ir, hoist_common_starts);
    simplify_control(ir);
    /* A sign moved out of one constant may free another. */
    run_stage(ir, rank_operands);
    run_stage(ir, rank_operands);
}

static void optimize_loops(const struct ir *ir)
{
    run_portably(ir, "function(loop-mssa(loop-rotate,licm))");
    run_stage(ir, hide_divergent_conditions);
    run_portably(ir, "function(loop-mssa(simple-loop-unswitch<nontrivial>))");
    simplify_operations(ir);
    simplify_control(ir);
    run_portably(ir, "adce,loop(loop-deletion)");
    simplify_control(ir);
    run_portably(ir, "loop-simplify");
    run_stage(ir, sink_past_loops);
    run_stage(ir, request_full_unrolling);
    run_portably(ir, UNROLL_AS_REQUESTED "peeling>," TIDY);
    /* Unrolling a loop can make the trips of one within it constant. */
    run_stage(ir, request_full_unrolling);
    run_stage(ir, request_partial_unrolling);
    run_portably(ir, UNROLL_AS_REQUESTED "no-peeling>");
}

static void remove_redundancy(const struct ir *ir)
{
    run_portably(ir, "sroa,gvn,sccp,dse,loop-mssa(licm),adce");
    run_stage(ir, hoist_redundant_starts);
    simplify_operations(ir);
    simplify_control(ir);
}

static void prepare_for_ptx(const struct ir *ir)
{
    simplify_operations(ir);
    run_portably(ir, "loop-simplify");
    run_stage(ir, sink_to_save_registers);
    run_stage(ir, sink_within_blocks);
}

void optimize_and_fuse_as_nvcc(struct unit *unit)
{
    const struct ir *ir = &unit->device;
    hold_intrinsics(ir, true);
    inline_calls(unit);
    put_in_order(ir);
    optimize_loops(ir);
    remove_redundancy(ir);
    prepare_for_ptx(ir);

    hold_intrinsics(ir, false);
    run_portably(ir, "always-inline,globaldce");
    settle_approximations(unit);
    run_stage(ir, contract_as_nvvm);
    run_portably(ir, "loop-simplify,lcssa");
    run_stage(ir, unroll_as_ptxas);
    fuse_as_ptxas(unit);
}
