/* loops.c: ask LLVM to unroll the loops that NVVM does, since fusion then reaches from one iteration to the next.
 *
 * The limits are measured from nvcc's PTX.
 *
 * Needs: loops rotated.  Leaves: the requests, as hints that keep the loops open to ptxas. */
#include "emu/lower/front/fusion/fusion.h"

#include "emu/lower/ir/loop_hints.h"

#define WAS_NESTED "cushim.loop.nested"

/* Sizes are in instructions, for all copies together. */
enum { LARGEST_FULL_SIZE = 500, LARGEST_PARTIAL_SIZE = 200 };
enum { MOST_COPIES = 4, MOST_COPIES_IF_CONSTANT = 16, MOST_TRIPS_FOLLOWED = 4096, LARGEST_SMALL_BOUND = 32 };

struct loop {
    const struct node *header;
    LLVMValueRef branch; /* back to the header */
    bool exits_if_true;
    unsigned exits, trips; /* trips is 0 unless constant */
};

/* Folds arithmetic on a counter to a constant, or gives null. */
static LLVMValueRef evaluate(const struct ir *ir, LLVMValueRef value, LLVMValueRef counter, LLVMValueRef count)
{
    if (value == counter)
        return count;
    if ((!LLVMIsABinaryOperator(value) && !LLVMIsAICmpInst(value)) || !LLVMIsAConstantInt(operand(value, 1)))
        return NULL;
    LLVMValueRef left = evaluate(ir, operand(value, 0), counter, count), right = operand(value, 1);
    if (!left)
        return NULL;
    return LLVMIsAConstantInt(LLVMIsAICmpInst(value) ? build_compare(ir, LLVMGetICmpPredicate(value), left, right)
                                                     : build_binary(ir, opcode_of(value), left, right));
}

static unsigned count_trips(const struct ir *ir, const struct loop *loop, LLVMValueRef counter)
{
    position_before(ir, loop->branch);
    unsigned back = incoming_index(counter, LLVMGetInstructionParent(loop->branch));
    LLVMValueRef count = LLVMIsAConstantInt(operand(counter, !back));
    for (unsigned trips = 1; count && trips <= MOST_TRIPS_FOLLOWED; trips++) {
        LLVMValueRef test = evaluate(ir, LLVMGetCondition(loop->branch), counter, count);
        if (!test || LLVMIsNull(test) != loop->exits_if_true)
            return test ? trips : 0;
        count = evaluate(ir, operand(counter, back), counter, count);
    }
    return 0;
}

/* The branch is null unless the node heads a loop that has one way back, and tests whether to take it. */
static struct loop describe_loop(const struct ir *ir, const struct cfg *cfg, const struct node *header)
{
    struct loop loop = {.header = header};
    if (header->loop != header || header->predecessors.count != 2)
        return loop;
    FOR_EACH (node, cfg->nodes)
        FOR_EACH (successor, node->successors) {
            if (!is_in_loop(node, header))
                continue;
            loop.exits += !is_in_loop(successor, header);
            if (successor == header && LLVMIsABranchInst(terminator_of(node)) && condition_of(node)) {
                loop.branch = terminator_of(node);
                loop.exits_if_true = successor_index == 1;
            }
        }
    FOR_EACH_PHI (phi, header)
        if (loop.branch && loop.exits == 1 && !loop.trips)
            loop.trips = count_trips(ir, &loop, phi);
    return loop;
}

unsigned trips_of(const struct ir *ir, const struct cfg *cfg, const struct node *header)
{
    return describe_loop(ir, cfg, header).trips;
}

/* `copies` maps the header of each inner loop that will be unrolled to its trips. */
static size_t size_of_body(const struct cfg *cfg, const struct node *header, const struct map *copies)
{
    size_t size = 0;
    FOR_EACH (node, cfg->nodes) {
        if (!is_in_loop(node, header))
            continue;
        size_t weight = 1;
        for (const struct node *inner = node->loop; inner != header; inner = inner->outer)
            weight *= map_get(copies, inner) ? (uintptr_t)map_get(copies, inner) : 1;
        FOR_EACH_INSTRUCTION (instruction, node->block)
            if (opcode_of(instruction) != LLVMPHI && !LLVMIsACastInst(instruction))
                size += weight;
    }
    return size > 2 ? size - 2 : 1; /* the copies share the test and the branch */
}

bool forbids_unrolling(LLVMValueRef back_branch)
{
    return has_loop_hint(back_branch, UNROLL_HINT "disable");
}

void request_full_unrolling(const struct ir *ir, LLVMValueRef function)
{
    struct cfg cfg = build_cfg(function);
    struct map copies = {0};
    for (size_t i = cfg.nodes.count; i-- > 0;) {
        struct loop loop = describe_loop(ir, &cfg, cfg.nodes.items[i]);
        if (!loop.branch || forbids_unrolling(loop.branch))
            continue;
        if (has_loop_hint(loop.branch, UNROLL_HINT "enable") ||
            (loop.trips && loop.trips * size_of_body(&cfg, loop.header, &copies) <= LARGEST_FULL_SIZE)) {
            set_loop_hint(ir, loop.branch, UNROLL_HINT "full", 0, true);
            map_put(&copies, loop.header, (void *)(uintptr_t)loop.trips);
        } else if (loop.header->outer) {
            set_loop_hint(ir, loop.branch, WAS_NESTED, 0, true);
        }
    }
    map_clear(&copies);
    free_cfg(&cfg);
}

/* Such as i % 4 + 1. */
static bool is_small(LLVMValueRef bound)
{
    if (LLVMIsACastInst(bound))
        return is_small(operand(bound, 0));
    if (!LLVMIsABinaryOperator(bound) || !LLVMIsAConstantInt(operand(bound, 1)) ||
        LLVMConstIntGetZExtValue(operand(bound, 1)) > LARGEST_SMALL_BOUND)
        return false;
    return HAS_OPCODE(bound, LLVMAnd, LLVMSRem, LLVMURem) ||
           (opcode_of(bound) == LLVMAdd && is_small(operand(bound, 0)));
}

/* Whether the trips can be reckoned before the loop starts, and may be many. NVVM loses track of a small bound in a
 * nested loop. */
static bool may_run_long(const struct loop *loop)
{
    LLVMValueRef test = LLVMIsAICmpInst(LLVMGetCondition(loop->branch));
    if (loop->exits != 1 || !test || has_loop_hint(loop->branch, "llvm.loop.peeled.count"))
        return false;
    return has_loop_hint(loop->branch, WAS_NESTED) || (!is_small(operand(test, 0)) && !is_small(operand(test, 1)));
}

static bool is_innermost(const struct cfg *cfg, const struct node *header)
{
    FOR_EACH (node, cfg->nodes)
        if (node->outer == header)
            return false;
    return true;
}

static bool has_arithmetic(const struct cfg *cfg, const struct node *header)
{
    FOR_EACH (node, cfg->nodes)
        FOR_EACH_INSTRUCTION (instruction, node->block)
            if (node->loop == header && (is_sum(instruction) || is_plain(instruction, LLVMFMul)))
                return true;
    return false;
}

/* NVVM unrolls other loops too, but they fuse as they would have. */
void request_partial_unrolling(const struct ir *ir, LLVMValueRef function)
{
    struct cfg cfg = build_cfg(function);
    FOR_EACH (node, cfg.nodes) {
        struct loop loop = describe_loop(ir, &cfg, node);
        if (!loop.branch || forbids_unrolling(loop.branch) ||
            (loop.trips && has_loop_hint(loop.branch, UNROLL_HINT "full")) || !has_arithmetic(&cfg, node) ||
            !may_run_long(&loop) || !is_innermost(&cfg, node))
            continue;
        size_t size = size_of_body(&cfg, node, &(struct map){0});
        unsigned copies = loop.trips ? MOST_COPIES_IF_CONSTANT : MOST_COPIES;
        while (copies > 1 && (copies * size > LARGEST_PARTIAL_SIZE || loop.trips % copies))
            copies /= 2;
        if (copies > 1)
            set_loop_hint(ir, loop.branch, UNROLL_HINT "count", copies, true);
    }
    free_cfg(&cfg);
}
