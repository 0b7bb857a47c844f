/* costs.c: what a round of a loop takes for a warp, as vectors and lane by lane, by the estimates in tuning.h. */
#include "emu/lower/ir/offsets.h"
#include "emu/lower/simd/access.h"

#include <math.h>

struct widener analyst_of(const struct ir *ir, const struct version *version, const struct region *region)
{
    return (struct widener){
        .ir = ir,
        .target = version->target,
        .version = version,
        .region = region,
        .rows = row_count(&version->geometry),
        .mask = LLVMConstAllOnes(ir->i32),
    };
}

static bool is_inside(const struct widener *w, const struct node *header, LLVMValueRef value)
{
    const struct node *node = node_of(&w->region->tree.cfg, value);
    return node && is_in_loop(node, header);
}

static LLVMValueRef from_last_round(const struct widener *w, const struct node *header, LLVMValueRef phi)
{
    return LLVMGetIncomingValue(phi, is_inside(w, header, LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(phi, 1))));
}

double step_of(const struct widener *w, const struct node *header, LLVMValueRef value, unsigned depth)
{
    if (!is_inside(w, header, value))
        return 0;
    if (!depth--)
        return NAN;
    double sum = 0;
    switch (opcode_of(value)) {
    case LLVMPHI: {
        if (LLVMGetInstructionParent(value) != header->block)
            return NAN;
        LLVMValueRef next = from_last_round(w, header, value);
        bool counts = opcode_of(next) == LLVMAdd && operand(next, 0) == value && LLVMIsAConstantInt(operand(next, 1));
        return counts ? (double)LLVMConstIntGetSExtValue(operand(next, 1)) : NAN;
    }
    case LLVMSExt:
    case LLVMZExt:
    case LLVMAdd:
        for (int i = 0; i < LLVMGetNumOperands(value); i++)
            sum += step_of(w, header, operand(value, i), depth);
        return sum;
    case LLVMGetElementPtr:
        for (int i = 1; i < LLVMGetNumOperands(value); i++)
            sum += step_of(w, header, operand(value, i), depth) * (double)term_of(w->ir, value, i).scale;
        return sum + step_of(w, header, operand(value, 0), depth);
    default:
        return NAN;
    }
}

static bool is_scattered(struct widener *w, LLVMValueRef instruction)
{
    if (!address_of(instruction))
        return false;
    struct shape shape = shape_of(w->region, address_of(instruction));
    struct access access = describe_access(w, instruction);
    return (shape.level == VARYING || shape.offsets) && !may_go_by_rows(&access);
}

unsigned choose_unrolling(struct widener *w, const struct node *header)
{
    bool is_one_block = header->successors.count == 2 &&
                        (header->successors.items[0] == header || header->successors.items[1] == header);
    if (!is_one_block || place_of(&w->region->tree, header)->trips == VARYING)
        return 0;
    unsigned count = 0, length = 0;
    FOR_EACH_INSTRUCTION (instruction, header->block) {
        if (++length > LONGEST_UNROLLED_LOOP || orders_memory(instruction) || opcode_of(instruction) == LLVMStore)
            return 0;
        if (!is_scattered(w, instruction))
            continue;
        uint64_t bytes = size_of(w->ir, accessed_type(instruction));
        if (step_of(w, header, address_of(instruction), DEEPEST_STEP) == (double)bytes && bytes <= sizeof(uint64_t))
            count = bytes < 4 ? MOST_NEIGHBOURS : ROW_WALK_UNROLLING;
    }
    return count;
}

static bool is_division(LLVMValueRef instruction)
{
    return HAS_OPCODE(instruction, LLVMFDiv, LLVMUDiv, LLVMSDiv, LLVMURem, LLVMSRem);
}

static double latency_of(LLVMValueRef instruction)
{
    if (is_division(instruction))
        return DIVISION_LATENCY;
    if (HAS_OPCODE(instruction, LLVMCall, LLVMFAdd, LLVMFSub, LLVMFMul, LLVMFCmp, LLVMMul))
        return ARITHMETIC_LATENCY;
    return opcode_of(instruction) == LLVMLoad ? LOAD_LATENCY : opcode_of(instruction) != LLVMPHI;
}

/* The cycles from a phi to a value within one round; minus infinity if that does not depend on it. */
static double chain_from(const struct widener *w, const struct node *header, LLVMValueRef phi, LLVMValueRef value,
                         struct map *known)
{
    if (value == phi)
        return 0;
    if (!is_inside(w, header, value) ||
        (opcode_of(value) == LLVMPHI && LLVMGetInstructionParent(value) == header->block))
        return -INFINITY;
    double *cycles = map_get(known, value);
    if (cycles)
        return *cycles;
    cycles = allocate(1, sizeof *cycles);
    *cycles = -INFINITY;
    map_put(known, value, cycles);
    double start = -INFINITY;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        start = fmax(start, chain_from(w, header, phi, operand(value, i), known));
    return *cycles = start + latency_of(value);
}

/* The longest chain from one round's phis to the next's, which a lone lane must wait out. */
static double recurrence(const struct widener *w, const struct node *header)
{
    double longest = 0;
    FOR_EACH_PHI (phi, header) {
        SCOPED struct map finished = {0};
        longest = fmax(longest, chain_from(w, header, phi, from_last_round(w, header, phi), &finished));
    }
    return longest;
}

struct cost {
    double as_vectors, of_lane;
};

static struct cost cost_of_instruction(struct widener *w, LLVMValueRef instruction, bool is_unrolled)
{
    if (primitive_of(instruction) == PRIMITIVE_TEXTURE)
        return (struct cost){TEXTURE_CYCLES, TEXTURE_CYCLES_IN_LANE};
    if (is_scattered(w, instruction)) {
        const struct neighbours *neighbours = map_get(&w->neighbours, instruction);
        double alone = w->target->has_scatters && !w->target->is_zen ? GATHER_CYCLES_AVX512 : GATHER_CYCLES;
        return (struct cost){is_unrolled  ? UNROLLED_LOAD_CYCLES
                             : neighbours ? RECORD_CYCLES / neighbours->count
                                          : alone,
                             SCALAR_CYCLES};
    }
    if (address_of(instruction) && !is_uniform(shape_of(w->region, address_of(instruction))))
        return (struct cost){ROW_CYCLES, ROW_CYCLES_IN_LANE};
    if (shape_of(w->region, instruction).level != VARYING || is_part_of_address(instruction))
        return (struct cost){SCALAR_CYCLES,
                             is_part_of_address(instruction) || opcode_of(instruction) == LLVMPHI ? 0 : SCALAR_CYCLES};
    return is_division(instruction) ? (struct cost){DIVISION_CYCLES, DIVISION_CYCLES_IN_LANE}
                                    : (struct cost){VECTOR_CYCLES, SCALAR_CYCLES};
}

static struct cost cost_of_round(struct widener *w, const struct node *header)
{
    const struct tree *tree = &w->region->tree;
    bool is_unrolled = choose_unrolling(w, header);
    struct cost total = {0};
    FOR_EACH (node, tree->order) {
        if (node->loop == node && node->outer == header) {
            struct cost inner = cost_of_round(w, node);
            total.as_vectors += ROUNDS_OF_INNER_LOOP * inner.as_vectors;
            total.of_lane += ROUNDS_OF_INNER_LOOP * inner.of_lane;
        }
        if (node->loop != header)
            continue;
        FOR_EACH_INSTRUCTION (instruction, node->block) {
            struct cost cost = cost_of_instruction(w, instruction, is_unrolled);
            total.as_vectors += cost.as_vectors;
            total.of_lane += cost.of_lane;
        }
        if (place_of(tree, node)->branch == VARYING) {
            bool stays = is_in_loop(node->successors.items[0], header) && is_in_loop(node->successors.items[1], header);
            total.as_vectors += BRANCH_CYCLES;
            total.of_lane += stays ? BRANCH_CYCLES_IN_LANE : 0;
        }
    }
    if (place_of(tree, header)->trips == VARYING)
        total.as_vectors /= BUSY_LANES;
    total.of_lane = fmax(total.of_lane, recurrence(w, header));
    return total;
}

bool is_faster_lane_by_lane(struct widener *w, const struct node *header)
{
    bool any_scattered = false;
    FOR_EACH_IN_LOOP (instruction, w->region->tree, header)
        any_scattered = any_scattered || is_scattered(w, instruction);
    if (!any_scattered)
        return false;
    struct cost cost = cost_of_round(w, header);
    return SERIAL_MARGIN * LANES * cost.of_lane < cost.as_vectors;
}

unsigned count_few_lanes(struct widener *w, const struct node *header)
{
    if (place_of(&w->region->tree, header)->trips != VARYING || w->version->geometry.is_compact)
        return 0;
    bool any_scattered = false, any_access = false;
    FOR_EACH_IN_LOOP (instruction, w->region->tree, header) {
        any_scattered = any_scattered || is_scattered(w, instruction);
        any_access |= address_of(instruction) != NULL;
    }
    /* Lanes that go along rows side by side leave within a round of one another. */
    if (any_access && !any_scattered)
        return 0;
    struct cost cost = cost_of_round(w, header);
    double lanes = BUSY_LANES * cost.as_vectors / (SERIAL_MARGIN * cost.of_lane);
    return lanes < FEWEST_LANES ? 0 : (unsigned)fmin(lanes, LANES - 1);
}

bool waits_for_last_round(struct widener *w, const struct node *header)
{
    /* AVX-512 needs half as many registers for a warp. */
    return recurrence(w, header) > cost_of_round(w, header).as_vectors / (w->target->has_scatters ? 2 : 1);
}
