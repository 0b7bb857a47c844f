/* polling.c: let other threads run in every loop and recursion that may be waiting for one of them.
 *
 * Every cycle of the control flow has an edge that goes back in reverse postorder, so that is where it spins. How often
 * is for waits.c to say:
 *
 *     while (!*flag)          while (!*flag)
 *         work();        to       work(), ++rounds % period || cushim_spin();
 *
 * Leaves: calls of cushim_spin, or of cushim_spin_block where a barrier does the rest. */
#include "emu/lower/ir/calls.h"
#include "emu/lower/ir/primitives.h"
#include "emu/lower/passes.h"
#include "emu/lower/scalar/shared.h"
#include "emu/lower/scalar/waits.h"

struct polling_loop {
    const struct node *header;
    struct wait wait;
    enum primitive spin;
};

static bool is_called_in_each_round(const struct node *header, enum primitive primitive)
{
    FOR_EACH (latch, header->predecessors) {
        bool is_called = !is_back_edge(latch, header);
        for (const struct node *node = latch; node && dominates(header, node); node = node->dominator)
            FOR_EACH_INSTRUCTION (instruction, node->block)
                is_called |= primitive_of(instruction) == primitive;
        if (!is_called)
            return false;
    }
    return true;
}

static bool is_reducible(const struct node *header)
{
    FOR_EACH (latch, header->predecessors)
        if (is_back_edge(latch, header) && !dominates(header, latch))
            return false;
    return true;
}

static void spin_before(const struct ir *ir, LLVMValueRef instruction, enum primitive spin, LLVMValueRef poll)
{
    position_before(ir, instruction);
    take_line_of(ir, poll);
    LLVMValueRef call = build_primitive(ir, spin, ir->void_type, NULL, 0);
    if (address_of(poll) && points_to_shared(address_of(poll)))
        set_metadata(call, WITHIN_BLOCK, NULL, 0);
}

/* Counts a loop's rounds from its entry, and returns whether the running one ends a period. */
static LLVMValueRef build_is_due(const struct ir *ir, const struct polling_loop *loop, const block_list *latches)
{
    LLVMBasicBlockRef header = loop->header->block;
    position_before(ir, LLVMGetFirstInstruction(header));
    LLVMValueRef rounds = LLVMBuildPhi(ir->builder, ir->i32, "rounds");
    position_before(ir, first_after_phis(header));
    LLVMValueRef next = build_with_constant(ir, LLVMAdd, rounds, 1);
    for (LLVMUseRef use = LLVMGetFirstUse(LLVMBasicBlockAsValue(header)); use; use = LLVMGetNextUse(use)) {
        if (!LLVMIsATerminatorInst(LLVMGetUser(use)))
            continue;
        LLVMBasicBlockRef from = LLVMGetInstructionParent(LLVMGetUser(use));
        LLVMValueRef value = constant(ir->i32, 0);
        FOR_EACH (latch, *latches)
            if (latch == from)
                value = next;
        LLVMAddIncoming(rounds, &value, &from, 1);
    }
    return LLVMBuildIsNull(ir->builder, build_with_constant(ir, LLVMAnd, next, loop->wait.period - 1), "");
}

static void spin_in_loop(const struct ir *ir, const struct polling_loop *loop)
{
    SCOPED block_list tests = {0}, latches = {0};
    SCOPED struct map seen = {0};
    FOR_EACH (latch, loop->header->predecessors)
        if (is_back_edge(latch, loop->header) && set_add(&seen, latch)) {
            LLVMBasicBlockRef again = split_edge(ir, latch->block, loop->header->block);
            APPEND(&latches, again);
            APPEND(&tests, loop->wait.period > EVERY_ROUND ? split_edge(ir, latch->block, again) : NULL);
        }
    LLVMValueRef is_due = loop->wait.period > EVERY_ROUND ? build_is_due(ir, loop, &latches) : NULL;
    FOR_EACH (again, latches) {
        LLVMBasicBlockRef test = tests.items[again_index], spin = is_due ? split_edge(ir, test, again) : again;
        spin_before(ir, LLVMGetBasicBlockTerminator(spin), loop->spin, loop->wait.poll);
        if (!is_due)
            continue;
        LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(test));
        position_at_end(ir, test);
        LLVMBuildCondBr(ir->builder, is_due, spin, again);
    }
}

static void spin_in_loops(const struct unit *unit, LLVMValueRef function)
{
    SCOPED_CFG cfg = build_cfg(function);
    SCOPED LIST(struct polling_loop) loops = {0};
    FOR_EACH (header, cfg.nodes) {
        struct polling_loop loop = {header, find_wait_in_loop(unit, &cfg, header), PRIMITIVE_SPIN};
        if (!loop.wait.poll || is_called_in_each_round(header, PRIMITIVE_SPIN))
            continue;
        if (is_called_in_each_round(header, PRIMITIVE_BARRIER) ||
            is_called_in_each_round(header, PRIMITIVE_BARRIER_COUNT))
            loop.spin = PRIMITIVE_SPIN_BLOCK;
        /* A block's spin cuts no simd code, so it costs next to nothing. A cycle with two entries has no one place to
         * count its rounds. */
        if ((loop.spin == PRIMITIVE_SPIN_BLOCK && loop.wait.period == SELDOM) || !is_reducible(header))
            loop.wait.period = EVERY_ROUND;
        APPEND(&loops, loop);
    }
    FOR_EACH (loop, loops)
        spin_in_loop(&unit->device, &loop);
}

static void spin_in_recursion(const struct unit *unit, LLVMValueRef function)
{
    SCOPED_CFG cfg = build_cfg(function);
    SCOPED value_list calls = {0};
    bool has_frame = false;
    for (unsigned index = 1; index <= LLVMCountParams(function); index++)
        has_frame |= find_attribute(function, index, "byval") != NULL;
    FOR_EACH (node, cfg.nodes)
        FOR_EACH_INSTRUCTION (instruction, node->block) {
            has_frame |= LLVMIsAAllocaInst(instruction) != NULL;
            if (call_may_enter(unit, instruction, function))
                APPEND(&calls, instruction);
        }
    LLVMValueRef poll = calls.count ? find_wait_in_recursion(unit, &cfg, &calls).poll : NULL;
    FOR_EACH (call, calls) {
        if (!poll)
            continue;
        spin_before(&unit->device, call, PRIMITIVE_SPIN, poll);
        /* nvcc makes a loop of a tail recursion, so it may wait for longer than any stack would last. */
        LLVMSetTailCall(call, !has_frame);
    }
}

void mark_polling_loops(struct unit *unit)
{
    FOR_EACH_OF (function, thread_functions(unit)) {
        spin_in_loops(unit, function);
        if (!kernel_of(unit, function))
            spin_in_recursion(unit, function);
    }
}
