/* waits.c: prove that a cycle does not wait for another thread, or else guess how often it should yield.
 *
 * An observation is an instruction whose result may show another thread's work or the passing of time. A cycle's slice
 * is all within it that decides whether it goes round again. It does not wait if
 * - its slice holds no observation, and reads no memory that one, or a fence, could have changed: a grid-stride loop
 *   with atomics in its body; or
 * - it only retries a compare-and-swap, which succeeds once no other thread runs.
 *
 *     for (i = t; i < n; i += step) atomicAdd(sum, a[i]);     the slice is i and n: it does not wait
 *     while (atomicAdd(count, 0) < n);                        the slice holds the atomic: it yields
 *
 * Every other cycle yields. Its period is a guess, and a wrong one costs only time.
 *
 * Leaves: the IR unchanged. */
#include "emu/lower/scalar/waits.h"

#include "emu/lower/ir/calls.h"
#include "emu/lower/ir/primitives.h"
#include "emu/lower/scalar/shared.h"

#include <stdlib.h>

struct cycle {
    const struct unit *unit;
    const struct cfg *cfg;
    const struct node *header; /* null for a recursion */
    struct map nodes;          /* a set */
    value_list instructions;
    value_list slice;
    struct map in_slice;
};

static bool is_inside(const struct cycle *cycle, LLVMValueRef value)
{
    const struct node *node = node_of(cycle->cfg, value);
    return node && map_get(&cycle->nodes, node);
}

static bool is_observation(LLVMValueRef instruction)
{
    return CALLS_ANY(instruction, "cushim_atomic_", "cushim_device_malloc") ||
           primitive_of(instruction) == PRIMITIVE_CLOCK || primitive_of(instruction) == PRIMITIVE_NANOSECONDS ||
           (opcode_of(instruction) != LLVMStore && (is_volatile(instruction) || is_atomic(instruction)));
}

/* A fence makes even a plain load read memory anew. */
static bool is_observation_or_fence(LLVMValueRef instruction)
{
    return opcode_of(instruction) == LLVMFence ||
           (is_observation(instruction) &&
            (LLVMGetFirstUse(instruction) || has_kind(LLVMTypeOf(instruction), LLVMVoidTypeKind)));
}

static bool has_effect(LLVMValueRef instruction)
{
    if (opcode_of(instruction) == LLVMCall)
        return !is_pure_call(instruction) && !is_call_to(instruction, "llvm.lifetime.");
    return address_of(instruction) && opcode_of(instruction) != LLVMLoad;
}

/* Retrying a compare-and-swap */

static LLVMValueRef without_casts(LLVMValueRef value)
{
    while (opcode_of(value) == LLVMBitCast || opcode_of(value) == LLVMFreeze)
        value = operand(value, 0);
    return value;
}

/* Member 0 is the value that it found, and member 1 whether it succeeded. */
static bool is_member_of(LLVMValueRef value, LLVMValueRef swap, unsigned member)
{
    value = without_casts(value);
    return opcode_of(value) == LLVMExtractValue && operand(value, 0) == swap && *LLVMGetIndices(value) == member;
}

/* Whether a condition is sure to have this value when the swap has succeeded. */
static bool success_implies(LLVMValueRef swap, LLVMValueRef condition, bool value, unsigned depth)
{
    if (LLVMIsAConstantInt(condition))
        return !LLVMIsNull(condition) == value;
    if (is_member_of(condition, swap, 1))
        return value;
    if (!depth--)
        return false;
    LLVMOpcode opcode = opcode_of(condition);
    switch (opcode) {
    case LLVMICmp:
        for (unsigned i = 0; i < 2; i++)
            if (is_member_of(operand(condition, i), swap, 0) &&
                without_casts(operand(condition, !i)) == without_casts(operand(swap, 1)))
                return LLVMGetICmpPredicate(condition) == (value ? LLVMIntEQ : LLVMIntNE);
        return false;
    case LLVMXor:
        return success_implies(swap, operand(condition, 1), true, depth) &&
               success_implies(swap, operand(condition, 0), !value, depth);
    case LLVMAnd:
    case LLVMOr:
        return value == (opcode == LLVMOr) && (success_implies(swap, operand(condition, 0), value, depth) ||
                                               success_implies(swap, operand(condition, 1), value, depth));
    case LLVMSelect:
        return (success_implies(swap, operand(condition, 0), false, depth) ||
                success_implies(swap, operand(condition, 1), value, depth)) &&
               (success_implies(swap, operand(condition, 0), true, depth) ||
                success_implies(swap, operand(condition, 2), value, depth));
    default:
        return false;
    }
}

static bool success_ends_loop(const struct node *header, const struct node *node, LLVMValueRef swap, struct map *seen)
{
    enum { DEEPEST_CONDITION = 4 };
    bool is_two_way = opcode_of(terminator_of(node)) == LLVMBr && condition_of(node);
    FOR_EACH (next, node->successors) {
        if (is_two_way && success_implies(swap, condition_of(node), next_index == 1, DEEPEST_CONDITION))
            continue;
        if (next == header ||
            (is_in_loop(next, header) && set_add(seen, next) && !success_ends_loop(header, next, swap, seen)))
            return false;
    }
    return true;
}

/* Whether each later round expects what the last one found, or what it has just read there. */
static bool expects_latest(const struct cfg *cfg, const struct node *header, LLVMValueRef swap)
{
    LLVMValueRef expected = without_casts(operand(swap, 1));
    const struct node *node = node_of(cfg, expected);
    if (opcode_of(expected) == LLVMLoad)
        return node && is_in_loop(node, header) && address_of(expected) == address_of(swap);
    if (node != header || opcode_of(expected) != LLVMPHI)
        return false;
    FOR_EACH (latch, header->predecessors)
        if (is_back_edge(latch, header) && !is_member_of(incoming_from(expected, latch->block), swap, 0))
            return false;
    return true;
}

/* The loop's one write, if it has no other. */
static LLVMValueRef only_write(const struct cfg *cfg, const struct node *header)
{
    LLVMValueRef write = NULL;
    unsigned count = 0;
    FOR_EACH (node, cfg->nodes)
        if (is_in_loop(node, header))
            FOR_EACH_INSTRUCTION (instruction, node->block)
                if (has_effect(instruction)) {
                    write = instruction;
                    count++;
                }
    return count == 1 ? write : NULL;
}

static bool is_passed_in_each_round(const struct node *header, const struct node *node)
{
    FOR_EACH (latch, header->predecessors)
        if (is_back_edge(latch, header) && !dominates(node, latch))
            return false;
    return header->loop == header;
}

/* old = *p; do { seen = old; old = CAS(p, seen, f(seen)); } while (old != seen) */
static bool only_retries_swap(const struct cfg *cfg, const struct node *header)
{
    LLVMValueRef swap = header && header->loop == header ? only_write(cfg, header) : NULL;
    if (!swap || opcode_of(swap) != LLVMAtomicCmpXchg)
        return false;
    const struct node *node = node_of(cfg, swap), *address = node_of(cfg, address_of(swap));
    if (node->loop != header || (address && is_in_loop(address, header)) || !expects_latest(cfg, header, swap) ||
        !is_passed_in_each_round(header, node))
        return false;
    SCOPED struct map seen = {0};
    return success_ends_loop(header, node, swap, &seen);
}

/* The slice */

static void add_to_slice(struct cycle *cycle, LLVMValueRef value)
{
    if (is_inside(cycle, value) && set_add(&cycle->in_slice, value))
        APPEND(&cycle->slice, value);
}

/* Adds the branches that choose among the ways from `top` to `bottom`. */
static void add_branches(struct cycle *cycle, const struct node *top, const struct node *bottom)
{
    SCOPED struct map seen = {0};
    SCOPED node_list nodes = {0};
    APPEND(&nodes, (struct node *)bottom);
    FOR_EACH (node, nodes)
        FOR_EACH (before, node->predecessors) {
            if (!map_get(&cycle->nodes, before) || !set_add(&seen, before))
                continue;
            if (condition_of(before))
                add_to_slice(cycle, condition_of(before));
            if (before != top)
                APPEND(&nodes, before);
        }
}

static size_t count_latches(const struct node *header)
{
    size_t count = 0;
    FOR_EACH (before, header->predecessors)
        count += is_back_edge(before, header);
    return count;
}

static void complete_slice(struct cycle *cycle)
{
    FOR_EACH (value, cycle->slice) {
        for (int i = 0; i < LLVMGetNumOperands(value); i++)
            add_to_slice(cycle, operand(value, i));
        const struct node *node = node_of(cycle->cfg, value);
        if (opcode_of(value) == LLVMPHI && node != cycle->header)
            add_branches(cycle, node->dominator, node);
        else if (opcode_of(value) == LLVMPHI && count_latches(node) > 1)
            add_branches(cycle, node, node);
        /* Under -G, variables live in memory. */
        if (opcode_of(value) == LLVMLoad && LLVMIsAAllocaInst(address_of(value)))
            for (LLVMUseRef use = LLVMGetFirstUse(address_of(value)); use; use = LLVMGetNextUse(use))
                if (opcode_of(LLVMGetUser(use)) == LLVMStore)
                    add_to_slice(cycle, LLVMGetUser(use));
    }
}

/* Returns whether it has any. */
static bool add_exits(struct cycle *cycle)
{
    bool has_exit = false;
    FOR_EACH (node, cycle->cfg->nodes)
        FOR_EACH (next, node->successors) {
            if (!map_get(&cycle->nodes, node) || map_get(&cycle->nodes, next))
                continue;
            has_exit = true;
            add_to_slice(cycle, condition_of(node));
            if (!is_passed_in_each_round(cycle->header, node))
                add_branches(cycle, cycle->header, node);
        }
    return has_exit;
}

/* Guessing the period */

/* Whether a value steps to a new one in every round: it is computed from an induction variable. */
static bool advances(const struct cycle *cycle, LLVMValueRef value, unsigned depth)
{
    if (!is_inside(cycle, value) || depth == 0 || opcode_of(value) == LLVMSelect)
        return false;
    if (opcode_of(value) == LLVMPHI)
        return node_of(cycle->cfg, value)->loop == node_of(cycle->cfg, value);
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (advances(cycle, operand(value, i), depth - 1))
            return true;
    return false;
}

static bool draws_ticket(const struct cycle *cycle, LLVMValueRef draw)
{
    if (opcode_of(draw) != LLVMAtomicRMW || LLVMGetAtomicRMWBinOp(draw) != LLVMAtomicRMWBinOpAdd ||
        LLVMIsNull(operand(draw, 1)))
        return false;
    /* A semaphore gives back what it could not use. */
    FOR_EACH (other, cycle->instructions)
        if (other != draw && address_of(other) == address_of(draw))
            return false;
    return true;
}

static unsigned period_for(const struct cycle *cycle, LLVMValueRef poll)
{
    enum { DEEPEST_ADDRESS = 8 };
    if (draws_ticket(cycle, poll))
        return RARELY;
    if (!address_of(poll))
        return calls_device_code(poll) ? EVERY_ROUND : SELDOM;
    const struct node *loop = node_of(cycle->cfg, poll)->loop;
    bool retries = opcode_of(poll) == LLVMAtomicCmpXchg && loop && expects_latest(cycle->cfg, loop, poll);
    return retries || advances(cycle, address_of(poll), DEEPEST_ADDRESS) ? SELDOM : EVERY_ROUND;
}

static void consider(struct wait *wait, LLVMValueRef poll, unsigned period)
{
    if (!wait->poll || period < wait->period)
        *wait = (struct wait){poll, period};
}

/* Deciding */

/* Whether an observed value may reach memory or another thread, other than by the swap of a loop that retries one. */
static bool may_escape(const struct cycle *cycle, LLVMValueRef observation)
{
    SCOPED value_list flow = {0};
    SCOPED struct map seen = {0};
    bool escapes = LLVMTypeOf(observation) == cycle->unit->device.void_type;
    APPEND(&flow, observation);
    FOR_EACH (carrier, flow)
        for (LLVMUseRef use = LLVMGetFirstUse(carrier); use && !escapes; use = LLVMGetNextUse(use)) {
            LLVMValueRef user = LLVMGetUser(use);
            if (!is_inside(cycle, user) || !set_add(&seen, user))
                continue;
            APPEND(&flow, user);
            escapes = (LLVMIsATerminatorInst(user) || has_effect(user)) &&
                      !only_retries_swap(cycle->cfg, node_of(cycle->cfg, user)->loop);
        }
    return escapes;
}

static bool may_change_memory_read(const struct cycle *cycle, LLVMValueRef instruction, bool reads_shared)
{
    /* Shared memory has no cache to go stale, so loops poll it with nothing but __syncwarp(). */
    return opcode_of(instruction) == LLVMFence || (reads_shared && primitive_of(instruction) == PRIMITIVE_WARP_SYNC) ||
           (is_observation(instruction) && may_escape(cycle, instruction)) ||
           call_may_reach(cycle->unit, instruction, is_observation_or_fence);
}

static struct wait find_wait(struct cycle *cycle, bool is_endless)
{
    struct wait wait = {0};
    bool reads_memory = is_endless, reads_shared = false;
    complete_slice(cycle);
    FOR_EACH (value, cycle->slice) {
        if (is_observation(value) || call_may_reach(cycle->unit, value, is_observation_or_fence))
            consider(&wait, value, period_for(cycle, value));
        reads_memory |= opcode_of(value) == LLVMLoad || (opcode_of(value) == LLVMCall && !is_pure_call(value));
        /* A checked load takes its address from the checker, so it may be any memory's. */
        reads_shared |=
            opcode_of(value) == LLVMLoad && (cycle->unit->options.check || points_to_shared(address_of(value)));
    }
    FOR_EACH (instruction, cycle->instructions) {
        unsigned period = draws_ticket(cycle, instruction) ? RARELY : SELDOM;
        if (reads_memory && (!wait.poll || period < wait.period) &&
            may_change_memory_read(cycle, instruction, reads_shared))
            consider(&wait, instruction, period);
    }
    map_clear(&cycle->nodes);
    map_clear(&cycle->in_slice);
    free(cycle->instructions.items);
    free(cycle->slice.items);
    return wait;
}

static bool add_node(struct cycle *cycle, const struct node *node)
{
    if (!set_add(&cycle->nodes, node))
        return false;
    FOR_EACH_INSTRUCTION (instruction, node->block)
        APPEND(&cycle->instructions, instruction);
    return true;
}

static void add_nodes_back_from(struct cycle *cycle, const struct node *node)
{
    if (node->index >= cycle->header->index && add_node(cycle, node))
        FOR_EACH (before, node->predecessors)
            add_nodes_back_from(cycle, before);
}

struct wait find_wait_in_loop(const struct unit *unit, const struct cfg *cfg, const struct node *header)
{
    if (!count_latches(header) || only_retries_swap(cfg, header))
        return (struct wait){0};
    struct cycle cycle = {.unit = unit, .cfg = cfg, .header = header};
    add_nodes_back_from(&cycle, header);
    bool has_exit = add_exits(&cycle);
    return find_wait(&cycle, !has_exit);
}

struct wait find_wait_in_recursion(const struct unit *unit, const struct cfg *cfg, const value_list *calls)
{
    struct cycle cycle = {.unit = unit, .cfg = cfg};
    FOR_EACH (node, cfg->nodes)
        add_node(&cycle, node);
    FOR_EACH (call, *calls) {
        add_branches(&cycle, NULL, node_of(cfg, call));
        for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
            add_to_slice(&cycle, operand(call, i));
    }
    return find_wait(&cycle, false);
}
