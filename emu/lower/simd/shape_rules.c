/* shape_rules.c: the shape of an instruction's result, given those of its operands.
 *
 *     t = threadIdx.x     base + 0, 1, 2 ... 31; the base's five low bits are known to be 0
 *     t * 4               base + 0, 4, 8 ... 124, from folding the known bits of each lane
 *     t >> 5              uniform, since no lane carries into the unknown bits
 *     (t + n) >> 5        varying, since nothing is known of n
 *
 * Every rule keeps one promise, on which widening relies: the result's base is the same operation on the operands'
 * bases or, if it has no offsets, on any one lane's operands. */
#include "emu/lower/ir/calls.h"
#include "emu/lower/ir/offsets.h"
#include "emu/lower/ir/primitives.h"
#include "emu/lower/simd/version.h"

enum { MOST_OPERANDS = 3 };

struct rule {
    const struct ir *ir;
    const struct region *region;
    LLVMValueRef instruction;
    unsigned count, bits;           /* of operands; of the result */
    struct shape in[MOST_OPERANDS]; /* the first operands' shapes */
    enum level level;               /* the highest of all operands */
    bool has_offsets, all_known;
    bool differs_in_rows; /* some operand does, within one */
};

static uint64_t value_at(struct shape shape, unsigned lane)
{
    return shape.residue + (uint64_t)offset_at(shape, lane);
}

static bool is_constant(struct shape shape, unsigned bits)
{
    return bits && shape.known_bits == bits && !shape.offsets;
}

static struct shape with_low_bits(const struct rule *rule, uint64_t residue, unsigned known_bits)
{
    known_bits = MIN(known_bits, rule->bits);
    return (struct shape){.level = rule->level, .known_bits = known_bits, .residue = truncated(residue, known_bits)};
}

static struct shape by_default(const struct rule *rule)
{
    return rule->has_offsets ? varying_shape : (struct shape){.level = rule->level};
}

static struct shape consecutive(enum level level, unsigned known_bits, unsigned period, int64_t stride)
{
    int64_t offsets[LANES];
    for (unsigned lane = 0; lane < LANES; lane++)
        offsets[lane] = lane % period * stride;
    return with_offsets((struct shape){.level = level, .known_bits = known_bits}, offsets, 64);
}

/* Has LLVM fold the instruction on the known bits of one lane's operands. Fails on a division by zero and the like. */
static bool evaluate(const struct rule *rule, unsigned lane, uint64_t *result)
{
    const struct ir *ir = rule->ir;
    LLVMValueRef instruction = rule->instruction, in[MOST_OPERANDS] = {0}, folded;
    for (unsigned i = 0; i < rule->count; i++)
        in[i] = constant(LLVMTypeOf(operand(instruction, i)), value_at(rule->in[i], lane));
    if (opcode_of(instruction) == LLVMICmp)
        folded = build_compare(ir, LLVMGetICmpPredicate(instruction), in[0], in[1]);
    else if (opcode_of(instruction) == LLVMSelect)
        folded = LLVMIsNull(in[0]) ? in[2] : in[1];
    else if (rule->count == 1)
        folded = build_cast(ir, opcode_of(instruction), in[0], LLVMTypeOf(instruction));
    else
        folded = build_binary(ir, opcode_of(instruction), in[0], in[1]);
    if (LLVMIsAConstantInt(folded))
        *result = LLVMConstIntGetZExtValue(folded);
    return LLVMIsAConstantInt(folded);
}

/* For when the operands' unknown bits add the same to every lane's result. */
static struct shape by_evaluation(const struct rule *rule, unsigned known_bits)
{
    uint64_t results[LANES];
    int64_t offsets[LANES] = {0};
    for (unsigned lane = 0; lane < (rule->has_offsets ? LANES : 1); lane++) {
        if (!evaluate(rule, lane, &results[lane]))
            return by_default(rule);
        offsets[lane] = (int64_t)(results[lane] - results[0]);
    }
    return with_offsets(with_low_bits(rule, results[0], known_bits), offsets, rule->bits);
}

static unsigned known_zeros(struct shape shape)
{
    return shape.residue ? (unsigned)__builtin_ctzll(shape.residue) : shape.known_bits;
}

static struct shape of_product(const struct rule *rule)
{
    struct shape a = rule->in[0], b = rule->in[1];
    if (rule->has_offsets && !is_constant(a, rule->bits) && !is_constant(b, rule->bits))
        return varying_shape;
    return by_evaluation(rule, MIN(a.known_bits + known_zeros(b), b.known_bits + known_zeros(a)));
}

static struct shape of_bitwise(const struct rule *rule)
{
    struct shape value = rule->in[0];
    uint64_t other = rule->in[1].residue;
    unsigned known = value.known_bits;
    if (!is_constant(rule->in[1], rule->bits))
        return by_default(rule);

    LLVMOpcode opcode = opcode_of(rule->instruction);
    if (opcode == LLVMShl)
        return other < rule->bits ? by_evaluation(rule, known + other) : by_default(rule);
    bool keeps_only_known = opcode == LLVMAnd && other == truncated(other, known);
    if (!keeps_only_known && !stays_within(value, known))
        return varying_shape;
    if (opcode == LLVMLShr || opcode == LLVMAShr)
        known -= MIN(other, known);
    while (opcode == LLVMAnd && known < rule->bits && !(other >> known & 1))
        known++;
    return by_evaluation(rule, known);
}

static struct shape of_extension(const struct rule *rule)
{
    unsigned from = integer_bits(LLVMTypeOf(operand(rule->instruction, 0)));
    return stays_within(rule->in[0], from - 1) ? by_evaluation(rule, rule->in[0].known_bits) : varying_shape;
}

/* threadIdx.x < 64 is uniform: the lanes differ only in low bits, and those compare alike in all of them. */
static struct shape of_comparison(const struct rule *rule)
{
    unsigned bits = integer_bits(LLVMTypeOf(operand(rule->instruction, 0)));
    if (!rule->has_offsets || !bits || bits > 64)
        return by_default(rule);
    struct rule low = *rule;
    unsigned known = MIN(rule->in[0].known_bits, rule->in[1].known_bits);
    known = MIN(known, bits - 1);
    for (unsigned i = 0; i < 2; i++) {
        if (!stays_within(rule->in[i], known))
            return varying_shape;
        low.in[i].residue = truncated(low.in[i].residue, known);
    }
    struct shape result = by_evaluation(&low, 0);
    return result.offsets ? varying_shape : result;
}

static struct shape of_selection(const struct rule *rule)
{
    return rule->in[0].offsets ? varying_shape : raised_to(meet(rule->in[1], rule->in[2]), rule->level);
}

static struct shape of_address(const struct rule *rule)
{
    int64_t offsets[LANES];
    for (unsigned lane = 0; lane < LANES; lane++)
        offsets[lane] = offset_at(rule->in[0], lane);
    struct shape sum = rule->in[0];
    for (unsigned i = 1; i < rule->count; i++) {
        struct term term = term_of(rule->ir, rule->instruction, i);
        struct shape index = shape_of(rule->region, term.value);
        if (index.offsets && LLVMTypeOf(term.value) != rule->ir->i64)
            return varying_shape;
        for (unsigned lane = 0; lane < LANES; lane++)
            offsets[lane] =
                (int64_t)((uint64_t)offsets[lane] + (uint64_t)offset_at(index, lane) * (uint64_t)term.scale);
        sum.known_bits = MIN(sum.known_bits, known_bits_of_product(index.known_bits, term.scale));
        sum.residue += index.residue * (uint64_t)term.scale;
    }
    return with_offsets(with_low_bits(rule, sum.residue, sum.known_bits), offsets, 64);
}

static struct shape of_integer_arithmetic(const struct rule *rule)
{
    switch (opcode_of(rule->instruction)) {
    case LLVMAdd:
    case LLVMSub:
        return by_evaluation(rule, MIN(rule->in[0].known_bits, rule->in[1].known_bits));
    case LLVMMul:
        return of_product(rule);
    case LLVMAnd:
    case LLVMOr:
    case LLVMXor:
    case LLVMShl:
    case LLVMLShr:
    case LLVMAShr:
        return of_bitwise(rule);
    case LLVMTrunc:
        return by_evaluation(rule, rule->in[0].known_bits);
    case LLVMZExt:
    case LLVMSExt:
        return of_extension(rule);
    default:
        return by_default(rule);
    }
}

struct shape shape_of_register(const struct geometry *geometry, enum cushim_register which)
{
    if (geometry->irregular && which <= CUSHIM_THREAD_Z)
        return varying_shape;
    if (is_column(geometry) && which <= CUSHIM_THREAD_Y)
        return which == CUSHIM_THREAD_Y ? consecutive(PER_WARP, LANE_BITS, LANES, 1)
                                        : (struct shape){.level = PER_BLOCK};
    switch (which) {
    case CUSHIM_THREAD_X:
        if (geometry->size.x && geometry->size.x <= LANES)
            return consecutive(PER_BLOCK, 32, LANES / geometry->rows, 1);
        return consecutive(PER_WARP, LANE_BITS, LANES, 1);
    case CUSHIM_THREAD_Z:
        return (struct shape){.level = geometry->size.y % geometry->rows || (!geometry->size.y && geometry->rows > 1)
                                           ? PER_ROW
                                           : PER_WARP};
    case CUSHIM_THREAD_Y:
        return (struct shape){.level = geometry->rows > 1 ? PER_ROW : PER_WARP};
    case CUSHIM_THREAD_RANK:
        return consecutive(PER_WARP, LANE_BITS, LANES, 1);
    case CUSHIM_LANE:
        return consecutive(PER_BLOCK, 32, LANES, 1);
    case CUSHIM_BLOCK_SIZE_X:
        return (struct shape){.level = PER_BLOCK, .known_bits = geometry->full ? LANE_BITS : 0};
    default:
        return (struct shape){.level = PER_BLOCK};
    }
}

static struct shape in_window(const struct rule *rule, uint64_t offset)
{
    return with_low_bits(rule, offset, __builtin_ctz(CUSHIM_SHARED_LOOSE_ALIGNMENT));
}

static struct shape of_call(const struct rule *rule, const struct version *version)
{
    const struct shape per_warp = {.level = PER_WARP};
    LLVMValueRef call = rule->instruction;
    switch (primitive_of(call)) {
    case PRIMITIVE_READ_REGISTER:
        return shape_of_register(&version->geometry, constant_argument(call, 0));
    case PRIMITIVE_SHARED_WINDOW:
        return in_window(rule, 0);
    case PRIMITIVE_DYNAMIC_SHARED:
        return in_window(rule, version->kernel->needs.dynamic_shared_offset);
    case PRIMITIVE_GRID_WORKSPACE:
    case PRIMITIVE_THREAD_STACKS:
    case PRIMITIVE_THREAD_STACK_BYTES:
    case PRIMITIVE_STACK_LIMIT:
    case PRIMITIVE_PARAMETERS:
    case PRIMITIVE_BARRIER_VOTES:
        return (struct shape){.level = PER_BLOCK};
    case PRIMITIVE_LOCAL:
        return consecutive(PER_WARP, 0, LANES, constant_argument(call, 1));
    case PRIMITIVE_ARGUMENT:
    case PRIMITIVE_OWN_ARGUMENT:
        return shape_of_argument(version, constant_argument(call, 0));
    case PRIMITIVE_SLOT_LOAD:
        return version->slots.items[constant_argument(call, 0)].shape;
    case PRIMITIVE_YIELDED_LANES:
    case PRIMITIVE_IS_BETTER_BY_LANE:
    case PRIMITIVE_ALL_PRESENT:
    case PRIMITIVE_WARP_ACTIVE:
    case PRIMITIVE_WARP_BARRIER:
    case PRIMITIVE_WARP_ARRIVE:
    case PRIMITIVE_CLOCK:
    case PRIMITIVE_NANOSECONDS:
        return per_warp;
    case PRIMITIVE_WARP_BALLOT:
    case PRIMITIVE_WARP_REDUCE:
        return is_uniform(rule->in[0]) ? per_warp : varying_shape;
    case PRIMITIVE_WARP_SHUFFLE:
        return is_uniform(rule->in[0]) && is_uniform(rule->in[2]) ? per_warp : varying_shape;
    default:
        return is_pure_call(call) ? by_default(rule) : varying_shape;
    }
}

static bool differs_in_rows(struct shape shape, unsigned rows)
{
    for (unsigned lane = 1; shape.offsets && lane < LANES; lane++)
        if (lane % (LANES / rows) && shape.offsets[lane] != shape.offsets[lane - 1])
            return true;
    return shape.level == VARYING;
}

static struct rule start_rule(const struct ir *ir, const struct version *version, const struct region *region,
                              LLVMValueRef instruction)
{
    struct rule rule = {
        .ir = ir,
        .region = region,
        .instruction = instruction,
        .count = LLVMGetNumOperands(instruction),
        .bits = offset_bits(LLVMTypeOf(instruction)),
        .level = PER_BLOCK,
        .all_known = true,
    };
    for (unsigned i = 0; i < rule.count && rule.level != UNREACHED; i++) {
        struct shape shape = shape_of(region, operand(instruction, i));
        if (i < MOST_OPERANDS)
            rule.in[i] = shape;
        if (shape.level == UNREACHED || shape.level > rule.level)
            rule.level = shape.level;
        rule.differs_in_rows |= differs_in_rows(shape, row_count(&version->geometry));
        rule.has_offsets |= shape.offsets != NULL;
        rule.all_known &= shape.known_bits && shape.known_bits == integer_bits(LLVMTypeOf(operand(instruction, i)));
    }
    return rule;
}

static bool is_integer_operation(const struct rule *rule)
{
    LLVMValueRef instruction = rule->instruction;
    LLVMTypeRef from = LLVMTypeOf(operand(instruction, 0));
    return rule->bits && integer_bits(LLVMTypeOf(instruction)) && integer_bits(from) && offset_bits(from) &&
           (LLVMIsABinaryOperator(instruction) || LLVMIsACastInst(instruction) || LLVMIsAICmpInst(instruction) ||
            LLVMIsASelectInst(instruction));
}

static bool is_never_written(LLVMValueRef root)
{
    return primitive_of(root) == PRIMITIVE_PARAMETERS || (LLVMIsAGlobalVariable(root) && LLVMIsGlobalConstant(root));
}

bool depends_on_time(LLVMValueRef instruction)
{
    enum primitive primitive = primitive_of(instruction);
    if (opcode_of(instruction) == LLVMLoad)
        return !all_roots_are(address_of(instruction), is_never_written);
    return primitive == PRIMITIVE_WARP_ACTIVE || primitive == PRIMITIVE_CLOCK || primitive == PRIMITIVE_NANOSECONDS;
}

static struct shape of_computation(const struct rule *rule)
{
    LLVMValueRef instruction = rule->instruction;
    if (rule->all_known && is_integer_operation(rule))
        return by_evaluation(rule, rule->bits);
    switch (opcode_of(instruction)) {
    case LLVMLoad:
        /* A warp reads a common address once, but warps run in turn. */
        return raised_to(by_default(rule), depends_on_time(instruction) ? PER_WARP : PER_BLOCK);
    case LLVMICmp:
        return of_comparison(rule);
    case LLVMSelect:
        return of_selection(rule);
    case LLVMGetElementPtr:
        return of_address(rule);
    case LLVMFreeze:
        return rule->in[0];
    case LLVMPtrToInt:
    case LLVMIntToPtr:
        if (rule->bits == 64 && offset_bits(LLVMTypeOf(operand(instruction, 0))) == 64)
            return (struct shape){.level = rule->level, .offsets = rule->in[0].offsets};
        return by_default(rule);
    default:
        return is_integer_operation(rule) ? of_integer_arithmetic(rule) : by_default(rule);
    }
}

struct shape apply_shape_rule(const struct ir *ir, const struct version *version, const struct region *region,
                              LLVMValueRef instruction)
{
    struct rule rule = start_rule(ir, version, region, instruction);
    if (rule.level == UNREACHED)
        return (struct shape){UNREACHED};
    if (opcode_of(instruction) == LLVMCall)
        return of_call(&rule, version);
    if (rule.level == VARYING || HAS_OPCODE(instruction, LLVMAtomicRMW, LLVMAtomicCmpXchg))
        return varying_shape;
    struct shape shape = of_computation(&rule);
    return shape.level == VARYING && !rule.differs_in_rows ? (struct shape){.level = PER_ROW} : shape;
}
