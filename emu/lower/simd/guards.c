/* guards.c: the tests of ../guards.c for a whole warp. Most look at one scalar, and leave the loops with it. */
#include "emu/lower/ir/offsets.h"
#include "emu/lower/scalar/alignment.h"
#include "emu/lower/simd/access.h"

/* Lanes that lie no farther than this from a row's base are within the arena's guards if the base is. */
enum { FARTHEST_OFFSET = 1 << 20 };

static bool bases_suffice(struct shape shape, uint32_t must_be_zero)
{
    for (unsigned lane = 0; shape.level != VARYING && lane < LANES; lane++) {
        int64_t offset = offset_at(shape, lane);
        if ((offset & must_be_zero) || offset < -FARTHEST_OFFSET || offset > FARTHEST_OFFSET)
            return false;
    }
    return shape.level != VARYING;
}

static LLVMValueRef either(const struct ir *ir, LLVMValueRef a, LLVMValueRef b)
{
    return a ? build_binary(ir, LLVMOr, a, b) : b;
}

static LLVMValueRef in_any_lane(const struct widener *w, LLVMValueRef conditions)
{
    LLVMValueRef bits = vector_to_bits(w, LLVMBuildFreeze(w->ir->builder, conditions, ""));
    return build_is_nonzero(w->ir, build_binary(w->ir, LLVMAnd, bits, w->mask));
}

static LLVMValueRef any_lane_outside(const struct widener *w, LLVMValueRef pointer, struct bounds bounds)
{
    struct bounds wide = {build_splat(w->ir, bounds.start, LANES), build_splat(w->ir, bounds.bytes, LANES)};
    return in_any_lane(w, build_is_outside(w->ir, vector_of(w, pointer), wide));
}

/* A row with no active lane may have any base, and then costs a second look. */
static LLVMValueRef base_in_row(const struct widener *w, LLVMValueRef pointer, unsigned row)
{
    LLVMValueRef base = base_of(w, pointer, row);
    return shape_of(w->region, pointer).level == PER_ROW ? LLVMBuildFreeze(w->ir->builder, base, "") : base;
}

static LLVMValueRef test_root(const struct widener *w, const struct guard *guard)
{
    const struct ir *ir = w->ir;
    struct shape shape = shape_of(w->region, guard->root);
    if (!bases_suffice(shape, 0))
        return any_lane_outside(w, guard->root, w->reach);
    LLVMValueRef suspect = NULL;
    for (unsigned row = 0; row < base_count(w, shape); row++) {
        LLVMValueRef base = base_in_row(w, guard->root, row), is_outside = build_is_outside(ir, base, w->reach);
        if (!guard->is_parameter)
            is_outside =
                build_binary(ir, LLVMAnd, is_outside, build_is_outside(ir, base, build_window_bounds(ir, w->window)));
        suspect = either(ir, suspect, is_outside);
    }
    return suspect;
}

/* One pointer with the low bits of every lane's, if all that differs between them is aligned; else null. */
static LLVMValueRef build_common_probe(const struct widener *w, LLVMValueRef pointer, unsigned alignment)
{
    if (is_uniform(shape_of(w->region, pointer)))
        return base_of(w, pointer, 0);
    LLVMValueRef probe =
        opcode_of(pointer) == LLVMGetElementPtr ? build_common_probe(w, operand(pointer, 0), alignment) : NULL;
    for (int i = 1; probe && i < LLVMGetNumOperands(pointer); i++) {
        struct term term = term_of(w->ir, pointer, i);
        if (!term_keeps_alignment(w->ir, pointer, i, alignment))
            probe = is_uniform(shape_of(w->region, term.value))
                        ? build_scaled(w->ir, probe, base_of(w, term.value, 0), term.scale)
                        : NULL;
    }
    return probe;
}

static LLVMValueRef test_alignment(const struct widener *w, const struct guard *guard)
{
    struct shape shape = shape_of(w->region, guard->probe);
    uint32_t must_be_zero = guard->demands & CUSHIM_GUARD_ALIGNMENT_BITS;
    if (!bases_suffice(shape, must_be_zero)) {
        LLVMValueRef common = build_common_probe(w, guard->probe, must_be_zero + 1);
        return common ? build_is_misaligned(w->ir, common, guard)
                      : in_any_lane(w, build_is_misaligned(w->ir, vector_of(w, guard->probe), guard));
    }
    LLVMValueRef suspect = NULL;
    for (unsigned row = 0; row < base_count(w, shape); row++)
        suspect = either(w->ir, suspect, build_is_misaligned(w->ir, base_in_row(w, guard->probe, row), guard));
    return suspect;
}

static LLVMValueRef test_variable(const struct widener *w, const struct guard *guard)
{
    struct bounds bounds = build_variable_bounds(w->ir, guard->variable);
    return is_uniform(shape_of(w->region, guard->address))
               ? build_is_outside(w->ir, base_of(w, guard->address, 0), bounds)
               : any_lane_outside(w, guard->address, bounds);
}

/* A vector of 32 pointers at each of these calls would be a third of a large kernel's code. */
static void call_for_lanes(struct widener *w, LLVMValueRef root, LLVMValueRef address, LLVMValueRef lanes,
                           LLVMValueRef demands)
{
    const struct ir *ir = w->ir;
    struct shape shape = shape_of(w->region, address);
    if (has_even_stride(shape)) {
        build_slow_path_call(ir, "cushim_guard_series",
                             VALUES(root, base_of(w, address, 0), constant(ir->i64, (uint64_t)offset_at(shape, 1)),
                                    lanes, demands, constant(ir->i32, 0), constant(ir->i32, 1)));
        return;
    }
    struct indexed indexed = find_indexed(w, address);
    if (!indexed.base) {
        LLVMValueRef addresses = spill_vector(w, vector_of(w, address), 0);
        build_slow_path_call(ir, "cushim_guard_lanes", VALUES(root, addresses, lanes, demands));
        return;
    }
    LLVMValueRef word = operand(indexed.index, 0), scale = constant(ir->i64, (uint64_t)indexed.scale);
    shape = shape_of(w->region, word);
    if (LLVMTypeOf(word) == ir->i32 && has_even_stride(shape))
        build_slow_path_call(ir, "cushim_guard_series",
                             VALUES(root, indexed.base, scale, lanes, demands,
                                    build_with_constant(ir, LLVMXor, base_of(w, word, 0), indexed.bias),
                                    constant(ir->i32, (uint32_t)offset_at(shape, 1))));
    else
        build_slow_path_call(
            ir, "cushim_guard_indexed",
            VALUES(root, indexed.base, scale, lanes, demands, spill_vector(w, build_indices(w, indexed), 0)));
}

static void check_each_lane(struct widener *w, const struct guard *guard)
{
    const struct ir *ir = w->ir;
    LLVMValueRef lanes = w->mask, root = LLVMConstNull(ir->pointer);
    if (guard->length)
        lanes = build_binary(
            ir, LLVMAnd, lanes,
            vector_to_bits(w, LLVMBuildFreeze(ir->builder, build_is_nonzero(ir, vector_of(w, guard->length)), "")));
    if (guard->root && is_uniform(shape_of(w->region, guard->root)))
        root = base_of(w, guard->root, 0);
    call_for_lanes(w, root, guard->address, lanes, constant(ir->i32, guard->demands));
}

LLVMValueRef build_warp_is_suspect(const struct widener *w, const struct guard *guard)
{
    LLVMValueRef suspect = guard->root ? test_root(w, guard) : guard->variable ? test_variable(w, guard) : NULL;
    return guard->probe ? either(w->ir, suspect, test_alignment(w, guard)) : suspect;
}

void guard_warp(struct widener *w, LLVMValueRef instruction)
{
    const struct ir *ir = w->ir;
    if (w->version->options->check)
        return;
    struct guard guards[MOST_ACCESSES];
    for (size_t i = 0, count = plan_guards(ir, &w->region->tree.cfg, instruction, guards); i < count; i++) {
        struct choice choice = begin_if(ir, build_warp_is_suspect(w, &guards[i]), UNLIKELY);
        check_each_lane(w, &guards[i]);
        end_if(ir, &choice, NULL);
    }
}
