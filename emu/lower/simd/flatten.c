/* flatten.c: make the functions that may wait, and that could not be inlined, part of the kernel's body.
 *
 * Regions and pieces are cut from one function, so a barrier, collective or spin must not lie behind a call. Each such
 * callee is copied once. A call jumps to it, and leaves on the thread's stack what the caller will still need:
 *
 *     f(n) { a = g(n); sync(); return a + f(n - 1); }
 *
 *     f:          n = argument; site = return_site; a = g(n); sync();
 *                 push(a, site); argument = n - 1; return_site = 2; goto f;
 *     site 2:     pop(a, site); result = a + result; return_site = site; goto returned;
 *     returned:   switch (return_site) { case 1: goto the kernel's own site; case 2: goto site 2; }
 *
 * A region holds all the code that it can reach, which through `returned` is all of this. So the callees' barriers
 * become calls too, of one routine with one barrier.
 *
 * Leaves: the callees' allocas where they are, outside the first block, so that they go on the thread's stack too. */
#include "emu/lower/ir/clone.h"
#include "emu/lower/ir/primitives.h"
#include "emu/lower/simd/thread_stack.h"

/* A function within the body. */
struct routine {
    LLVMBasicBlockRef start;
    value_list arguments;    /* variables */
    LLVMValueRef site, base; /* where it returns to, and the top of the stack when it was entered */
};

struct site {
    LLVMValueRef call;
    bool may_recur;   /* if not, the caller's variables stay as they are */
    value_list saved; /* variables */
};

typedef LIST(struct site *) site_list;

struct flattener {
    const struct unit *unit;
    const struct ir *ir;
    const struct thread_stack *stack;
    struct map routines, results; /* by function; and a variable for each type */
    struct map by_resume;         /* block to site */
    site_list sites;
    LLVMValueRef return_site; /* a variable */
    LLVMBasicBlockRef returned;
    LLVMValueRef barrier; /* a function, once it is needed */
};

static const struct routine *routine_of(struct flattener *flattener, LLVMValueRef function);

/* The call ends its block, and splitting the next makes a new start for that. */
static LLVMBasicBlockRef resume_of(const struct site *site)
{
    return LLVMGetSuccessor(LLVMGetNextInstruction(site->call), 0);
}

static LLVMValueRef result_variable(struct flattener *flattener, LLVMTypeRef type)
{
    if (!map_get(&flattener->results, type))
        map_put(&flattener->results, type, build_variable(flattener->ir, type));
    return map_get(&flattener->results, type);
}

/* Replaces a call, which ends its block, by a jump. */
static void jump_to_callee(struct flattener *flattener, LLVMValueRef call, LLVMValueRef site)
{
    const struct ir *ir = flattener->ir;
    const struct routine *callee = routine_of(flattener, callee_of(call));
    position_before(ir, call);
    FOR_EACH (variable, callee->arguments)
        build_store(ir, operand(call, variable_index), variable);
    build_store(ir, site, flattener->return_site);
    LLVMSetSuccessor(LLVMGetNextInstruction(call), 0, callee->start);
    replace_instruction(call, LLVMGetFirstUse(call) ? LLVMGetPoison(LLVMTypeOf(call)) : NULL);
}

static void add_site(struct flattener *flattener, LLVMValueRef call, bool may_recur)
{
    const struct ir *ir = flattener->ir;
    end_block_at(ir, call);
    struct site *site = allocate(1, sizeof *site);
    *site = (struct site){.call = call, .may_recur = may_recur};
    APPEND(&flattener->sites, site);
    position_before(ir, LLVMGetFirstInstruction(resume_of(site)));
    if (LLVMGetFirstUse(call))
        LLVMReplaceAllUsesWith(call, build_load(ir, LLVMTypeOf(call), result_variable(flattener, LLVMTypeOf(call))));
    routine_of(flattener, callee_of(call));
}

/* Whether its caller has nothing left to do but to return its result. A recursion of these may wait for ever. */
static bool ends_caller(LLVMValueRef call)
{
    LLVMValueRef callee = callee_of(call), next = LLVMGetNextInstruction(call);
    for (unsigned index = 1; index <= LLVMCountParams(callee); index++)
        if (find_attribute(callee, index, "byval"))
            return false;
    if (!is_tail_call(call))
        return false;
    LLVMValueRef end = opcode_of(next) == LLVMRet ? next : first_after_phis(LLVMGetSuccessor(next, 0));
    LLVMValueRef result = LLVMGetNumOperands(end) ? operand(end, 0) : call;
    if (end != next && opcode_of(result) == LLVMPHI &&
        LLVMGetInstructionParent(result) == LLVMGetInstructionParent(end))
        result = incoming_from(result, LLVMGetInstructionParent(call));
    return result == call;
}

static LLVMValueRef call_barrier(struct flattener *flattener, LLVMValueRef barrier)
{
    const struct ir *ir = flattener->ir;
    if (!flattener->barrier) {
        flattener->barrier = begin_function(ir, "simd.barrier", ir->i32, TYPES(ir->i32));
        take_line_of(ir, barrier);
        LLVMBuildRet(ir->builder, build_primitive(ir, PRIMITIVE_BARRIER_COUNT, ir->i32,
                                                  VALUES(LLVMGetParam(flattener->barrier, 0))));
    }
    position_before(ir, barrier);
    LLVMValueRef predicate = LLVMGetNumArgOperands(barrier) ? operand(barrier, 0) : constant(ir->i32, 0);
    LLVMValueRef call =
        LLVMBuildCall2(ir->builder, LLVMGlobalGetValueType(flattener->barrier), flattener->barrier, &predicate, 1, "");
    replace_instruction(barrier, call);
    return call;
}

static void begin_routine(struct flattener *flattener, struct routine *routine, LLVMValueRef function,
                          struct map *copies)
{
    const struct ir *ir = flattener->ir;
    routine->start = new_block(ir, "routine");
    position_at_end(ir, routine->start);
    routine->site = build_load(ir, ir->i32, flattener->return_site);
    routine->base = build_load(ir, ir->i64, flattener->stack->top);
    for (unsigned i = 0; i < LLVMCountParams(function); i++) {
        LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(function, i));
        APPEND(&routine->arguments, build_variable(ir, type));
        map_put(copies, LLVMGetParam(function, i),
                build_own_argument(ir, function, i, build_load(ir, type, routine->arguments.items[i])));
    }
}

static void leave_routine(struct flattener *flattener, const struct routine *routine, LLVMValueRef last)
{
    const struct ir *ir = flattener->ir;
    position_before(ir, last);
    build_store(ir, routine->base, flattener->stack->top);
    if (opcode_of(last) == LLVMCall) {
        end_block_at(ir, last);
        jump_to_callee(flattener, last, routine->site);
        return;
    }
    if (LLVMGetNumOperands(last))
        build_store(ir, operand(last, 0), result_variable(flattener, LLVMTypeOf(operand(last, 0))));
    build_store(ir, routine->site, flattener->return_site);
    LLVMBuildBr(ir->builder, flattener->returned);
    LLVMInstructionEraseFromParent(last);
}

static const struct routine *routine_of(struct flattener *flattener, LLVMValueRef function)
{
    const struct ir *ir = flattener->ir;
    struct routine *routine = map_get(&flattener->routines, function);
    if (routine)
        return routine;
    routine = allocate(1, sizeof *routine);
    map_put(&flattener->routines, function, routine);
    SCOPED struct map copies = {0};
    SCOPED_CFG cfg = build_cfg(function);
    begin_routine(flattener, routine, function, &copies);
    clone_blocks(ir, &cfg.nodes, &copies);
    position_at_end(ir, routine->start);
    LLVMBuildBr(ir->builder, copy_of_block(&copies, cfg.nodes.items[0]->block));

    FOR_EACH (node, cfg.nodes)
        FOR_EACH_INSTRUCTION (original, node->block) {
            bool waits = may_wait_within(flattener->unit, original);
            if (opcode_of(original) == LLVMRet || (waits && ends_caller(original)))
                leave_routine(flattener, routine, map_get(&copies, original));
            else if (waits)
                add_site(flattener, map_get(&copies, original), true);
            else if (has_trait(original, IS_BARRIER) && function != flattener->barrier)
                add_site(flattener, call_barrier(flattener, map_get(&copies, original)), false);
        }
    return routine;
}

/* Values that live across a call */

static void walk_back(const struct flattener *flattener, LLVMBasicBlockRef block, LLVMValueRef value, struct map *seen,
                      site_list *crossed)
{
    if (block == LLVMGetInstructionParent(value) || !set_add(seen, block))
        return;
    struct site *site = map_get(&flattener->by_resume, block);
    if (site)
        APPEND(crossed, site);
    for (LLVMUseRef use = LLVMGetFirstUse(LLVMBasicBlockAsValue(block)); use; use = LLVMGetNextUse(use))
        walk_back(flattener, LLVMGetInstructionParent(LLVMGetUser(use)), value, seen, crossed);
}

static site_list sites_crossed(const struct flattener *flattener, LLVMValueRef value)
{
    site_list crossed = {0};
    SCOPED struct map seen = {0};
    FOR_EACH_OF (user, users_of(value))
        for (int i = 0; i < LLVMGetNumOperands(user); i++)
            if (operand(user, i) == value)
                walk_back(flattener, LLVMGetInstructionParent(point_of_use(user, i)), value, &seen, &crossed);
    return crossed;
}

static LLVMValueRef move_to_variable(const struct ir *ir, LLVMValueRef value)
{
    SCOPED struct map loads = {0};
    position_before(ir, value);
    LLVMValueRef variable = build_variable(ir, LLVMTypeOf(value));
    FOR_EACH_OF (user, users_of(value))
        for (int i = 0; i < LLVMGetNumOperands(user); i++) {
            if (operand(user, i) != value)
                continue;
            LLVMValueRef point = point_of_use(user, i);
            position_before(ir, point);
            if (!map_get(&loads, point))
                map_put(&loads, point, build_load(ir, LLVMTypeOf(value), variable));
            LLVMSetOperand(user, i, map_get(&loads, point));
        }
    position_after(ir, value);
    build_store(ir, value, variable);
    return variable;
}

static void carry_values(struct flattener *flattener, LLVMValueRef body)
{
    FOR_EACH (site, flattener->sites)
        map_put(&flattener->by_resume, resume_of(site), site);
    FOR_EACH_OF (value, instructions_of(body)) {
        /* The first block's values are never lost. */
        if (LLVMGetInstructionParent(value) == LLVMGetEntryBasicBlock(body))
            continue;
        SCOPED site_list crossed = sites_crossed(flattener, value);
        LLVMValueRef variable = crossed.count ? move_to_variable(flattener->ir, value) : NULL;
        FOR_EACH (site, crossed)
            if (site->may_recur)
                APPEND(&site->saved, variable);
    }
}

static void save_and_restore(const struct flattener *flattener, const struct site *site)
{
    const struct ir *ir = flattener->ir;
    SCOPED LIST(LLVMTypeRef) types = {0};
    FOR_EACH (variable, site->saved)
        APPEND(&types, LLVMGetAllocatedType(variable));
    LLVMTypeRef record = LLVMStructTypeInContext(ir->context, types.items, types.count, false);
    LLVMValueRef bytes = constant(ir->i64, round_up(size_of(ir, record), STACK_ALIGNMENT));

    LLVMValueRef address = build_push(flattener->stack, site->call, bytes, STACK_ALIGNMENT);
    FOR_EACH (variable, site->saved)
        build_store(ir, build_load(ir, types.items[variable_index], variable),
                    LLVMBuildStructGEP2(ir->builder, record, address, variable_index, ""));

    position_before(ir, LLVMGetFirstInstruction(resume_of(site)));
    LLVMValueRef top = build_binary(ir, LLVMSub, build_load(ir, ir->i64, flattener->stack->top), bytes);
    build_store(ir, top, flattener->stack->top);
    address = build_stack_address(flattener->stack, top);
    FOR_EACH (variable, site->saved)
        build_store(ir,
                    build_load(ir, types.items[variable_index],
                               LLVMBuildStructGEP2(ir->builder, record, address, variable_index, "")),
                    variable);
}

static void connect_sites(struct flattener *flattener)
{
    const struct ir *ir = flattener->ir;
    LLVMBasicBlockRef nowhere = new_block(ir, "nowhere");
    position_at_end(ir, nowhere);
    LLVMBuildUnreachable(ir->builder);
    position_at_end(ir, flattener->returned);
    LLVMValueRef dispatch =
        LLVMBuildSwitch(ir->builder, build_load(ir, ir->i32, flattener->return_site), nowhere, flattener->sites.count);
    FOR_EACH (site, flattener->sites) {
        if (site->saved.count)
            save_and_restore(flattener, site);
        LLVMAddCase(dispatch, constant(ir->i32, site_index), resume_of(site));
        jump_to_callee(flattener, site->call, constant(ir->i32, site_index));
    }
}

void flatten_calls(const struct unit *unit, const struct thread_stack *stack, LLVMValueRef body)
{
    const struct ir *ir = stack->ir;
    SCOPED value_list calls = {0};
    FOR_EACH_IN_FUNCTION (instruction, body)
        if (may_wait_within(unit, instruction))
            APPEND(&calls, instruction);
    if (!calls.count)
        return;
    position_at_entry(ir, body);
    struct flattener flattener = {unit, ir, stack, .return_site = build_variable(ir, ir->i32),
                                  .returned = new_block(ir, "returned")};
    FOR_EACH (call, calls)
        add_site(&flattener, call, false);
    carry_values(&flattener, body);
    connect_sites(&flattener);
    if (flattener.barrier)
        LLVMDeleteFunction(flattener.barrier);
    map_clear(&flattener.routines);
    map_clear(&flattener.results);
    map_clear(&flattener.by_resume);
    CLEAR(&flattener.sites);
}
