/* grid_sync.c: use the core's grid barrier for that of NVIDIA's headers, which is a counter that one thread polls.
 *
 *     barrier();                                          barrier();
 *     if (first) {                                        if (first)
 *         old = atomicAdd(counter, n);             to         grid_barrier();
 *         while (same_top_bit(old, *counter)) {}
 *     }
 *     barrier();                                          barrier();
 *
 * The counter lies in the workspace that %envreg names, so an addition there is an arrival and a load is a wait. All of
 * them change or none does: none if the address goes where it cannot be followed, or if any thread has other work
 * between the two barriers, as when arriving and waiting are apart. The counter then works as any other spin does.
 *
 * Needs: calls inlined and optimised, and no spins yet. */
#include "emu/lower/ir/calls.h"
#include "emu/lower/ir/primitives.h"
#include "emu/lower/passes.h"

struct workspace {
    struct map addresses, accesses; /* sets */
    value_list all_accesses;
};

static bool is_arrival(LLVMValueRef access)
{
    return opcode_of(access) == LLVMAtomicRMW && LLVMGetAtomicRMWBinOp(access) == LLVMAtomicRMWBinOpAdd;
}

static bool is_wait(LLVMValueRef access)
{
    return opcode_of(access) == LLVMLoad && (is_atomic(access) || is_volatile(access));
}

/* Returns false if the address escapes. */
static bool find_accesses(struct workspace *workspace, LLVMValueRef address)
{
    if (!set_add(&workspace->addresses, address))
        return true;
    for (LLVMUseRef use = LLVMGetFirstUse(address); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (address_of(user) == address && integer_bits(LLVMTypeOf(user)) == 32 &&
            (is_arrival(user) || is_wait(user))) {
            set_add(&workspace->accesses, user);
            APPEND(&workspace->all_accesses, user);
        } else if (HAS_OPCODE(user, LLVMGetElementPtr, LLVMIntToPtr, LLVMAdd, LLVMOr, LLVMAnd, LLVMShl, LLVMLShr,
                              LLVMTrunc, LLVMZExt, LLVMFreeze)) {
            if (!find_accesses(workspace, user))
                return false;
        } else if (opcode_of(user) != LLVMICmp) {
            return false;
        }
    }
    return true;
}

/* What threads may do from one place until their next barrier. */
struct stretch {
    struct map blocks; /* a set */
    unsigned arrivals, waits;
    bool has_other_work;
};

static void follow(const struct workspace *workspace, struct stretch *stretch, LLVMValueRef instruction)
{
    for (; !LLVMIsATerminatorInst(instruction); instruction = LLVMGetNextInstruction(instruction)) {
        if (has_trait(instruction, IS_BARRIER))
            return;
        if (map_get(&workspace->accesses, instruction))
            ++*(is_arrival(instruction) ? &stretch->arrivals : &stretch->waits);
        else if (opcode_of(instruction) == LLVMCall)
            stretch->has_other_work |= !is_pure_call(instruction) && !is_call_to(instruction, "llvm.lifetime.");
        else if (address_of(instruction))
            stretch->has_other_work |= opcode_of(instruction) != LLVMLoad;
    }
    stretch->has_other_work |= opcode_of(instruction) == LLVMRet;
    for (unsigned i = 0; i < LLVMGetNumSuccessors(instruction); i++)
        if (set_add(&stretch->blocks, LLVMGetSuccessor(instruction, i)))
            follow(workspace, stretch, LLVMGetFirstInstruction(LLVMGetSuccessor(instruction, i)));
}

static bool is_all_or_nothing(const struct workspace *workspace, LLVMValueRef first)
{
    struct stretch stretch = {.arrivals = 0};
    follow(workspace, &stretch, first);
    map_clear(&stretch.blocks);
    return (!stretch.arrivals && !stretch.waits) || (stretch.arrivals && stretch.waits && !stretch.has_other_work);
}

static bool has_only_whole_barriers(const struct workspace *workspace, LLVMValueRef function)
{
    FOR_EACH_IN_FUNCTION (instruction, function)
        if (has_trait(instruction, IS_BARRIER) && !is_all_or_nothing(workspace, LLVMGetNextInstruction(instruction)))
            return false;
    return is_all_or_nothing(workspace, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
}

static bool can_replace(const struct unit *unit, struct workspace *workspace)
{
    SCOPED value_list functions = defined_functions(unit->device.module);
    FOR_EACH (function, functions)
        FOR_EACH_IN_FUNCTION (instruction, function)
            if (primitive_of(instruction) == PRIMITIVE_GRID_WORKSPACE && !find_accesses(workspace, instruction))
                return false;
    if (!workspace->all_accesses.count)
        return false;
    FOR_EACH (kernel, unit->kernels)
        if (reach_of(unit, kernel->run_thread).leaves_module)
            return false;
    FOR_EACH (function, functions)
        if (!has_only_whole_barriers(workspace, function))
            return false;
    return true;
}

void replace_grid_counters(struct unit *unit)
{
    const struct ir *ir = &unit->device;
    struct workspace workspace = {.all_accesses.count = 0};
    if (can_replace(unit, &workspace))
        FOR_EACH (access, workspace.all_accesses) {
            position_before(ir, access);
            if (is_arrival(access))
                build_primitive(ir, PRIMITIVE_GRID_BARRIER, ir->void_type, NULL, 0);
            replace_instruction(access, constant(ir->i32, is_arrival(access) ? 0 : UINT32_C(1) << 31));
        }
    map_clear(&workspace.addresses);
    map_clear(&workspace.accesses);
    CLEAR(&workspace.all_accesses);
}
