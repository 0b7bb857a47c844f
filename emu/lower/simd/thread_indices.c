/* thread_indices.c: threadIdx of a warp's lanes, and which of them exist. */
#include "emu/lower/simd/block.h"

/* Adds to a counter, which wraps at `size`. Returns the carry, 1 or 0. */
static LLVMValueRef count_on(const struct ir *ir, LLVMValueRef variable, LLVMValueRef step, LLVMValueRef size)
{
    LLVMValueRef next = build_binary(ir, LLVMAdd, build_load(ir, ir->i32, variable), step);
    LLVMValueRef wraps = build_compare(ir, LLVMIntUGE, next, size);
    build_store(ir, build_select(ir, wraps, constant(ir->i32, 0), next), variable);
    return build_resize(ir, wraps, ir->i32);
}

static void divide_out_indices(struct widener *w)
{
    const struct ir *ir = w->ir;
    LLVMValueRef first = build_splat(ir, build_with_constant(ir, LLVMMul, w->warp, LANES), LANES);
    LLVMValueRef rest = build_binary(ir, LLVMAdd, first, consecutive_numbers(ir, 0, LANES));
    for (unsigned axis = 0; axis < 2; axis++) {
        /* Exact for a block's few threads, given the half that keeps whole quotients clear of rounding. */
        LLVMValueRef size = build_splat(ir, w->registers[CUSHIM_BLOCK_SIZE_X + axis], LANES);
        LLVMValueRef middle = build_binary(ir, LLVMFAdd, build_cast(ir, LLVMSIToFP, rest, wide_type(ir->f32)),
                                           build_splat(ir, LLVMConstReal(ir->f32, 0.5), LANES));
        LLVMValueRef inverse = build_binary(ir, LLVMFDiv, build_splat(ir, LLVMConstReal(ir->f32, 1), LANES),
                                            build_cast(ir, LLVMSIToFP, size, wide_type(ir->f32)));
        LLVMValueRef quotient =
            build_cast(ir, LLVMFPToSI, build_binary(ir, LLVMFMul, middle, inverse), wide_type(ir->i32));
        w->thread_index[axis].vector = build_binary(ir, LLVMSub, rest, build_binary(ir, LLVMMul, quotient, size));
        rest = quotient;
    }
    w->thread_index[2].vector = rest;
}

static void derive_indices(struct widener *w)
{
    const struct ir *ir = w->ir;
    const struct geometry *geometry = &w->version->geometry;
    LLVMValueRef pitch = build_pitch(ir, geometry, w->registers[CUSHIM_BLOCK_SIZE_X]);
    for (unsigned row = 0; row < geometry->rows; row++) {
        LLVMValueRef rank = build_with_constant(ir, LLVMAdd, build_with_constant(ir, LLVMMul, w->warp, LANES),
                                                row * LANES / geometry->rows);
        LLVMValueRef line = build_binary(ir, LLVMUDiv, rank, pitch);
        w->thread_index[0].bases[row] = build_binary(ir, LLVMURem, rank, pitch);
        w->thread_index[1].bases[row] = build_with_constant(ir, LLVMURem, line, geometry->size.y);
        w->thread_index[2].bases[row] = build_with_constant(ir, LLVMUDiv, line, geometry->size.y);
    }
}

void find_thread_indices(struct widener *w)
{
    const struct ir *ir = w->ir;
    const struct block_state *state = w->state;
    const struct geometry *geometry = &w->version->geometry;
    if (geometry->irregular) {
        divide_out_indices(w);
        return;
    }
    if (is_fixed(geometry) && geometry->size.z > 1) {
        derive_indices(w);
        return;
    }
    LLVMValueRef zero = constant(ir->i32, 0);
    if (is_column(geometry)) {
        w->thread_index[0] = w->thread_index[2] = uniform_wide(zero);
        w->thread_index[1] = uniform_wide(build_with_constant(ir, LLVMMul, w->warp, LANES));
        return;
    }
    bool is_line = geometry->size.y == 1 && geometry->size.z == 1;
    bool warp_spans_rows = geometry->size.x && geometry->size.x <= LANES;
    for (unsigned row = 0; row < geometry->rows; row++) {
        LLVMValueRef x =
            is_line ? build_with_constant(ir, LLVMMul, w->warp, LANES) : build_load(ir, ir->i32, state->column);
        LLVMValueRef y = build_load(ir, ir->i32, state->row);
        if (warp_spans_rows && geometry->size.z == 1)
            y = build_with_constant(ir, LLVMAdd, build_with_constant(ir, LLVMMul, w->warp, geometry->rows), row);
        w->thread_index[0].bases[row] = warp_spans_rows ? zero : x;
        w->thread_index[1].bases[row] = is_line ? zero : y;
        w->thread_index[2].bases[row] = geometry->size.z == 1 ? zero : build_load(ir, ir->i32, state->layer);

        LLVMValueRef carry = count_on(ir, state->column, constant(ir->i32, LANES), w->registers[CUSHIM_BLOCK_SIZE_X]);
        add_to(ir, LLVMAdd, state->layer, count_on(ir, state->row, carry, w->registers[CUSHIM_BLOCK_SIZE_Y]));
    }
}

static LLVMValueRef first_lanes(const struct ir *ir, LLVMValueRef count)
{
    LLVMValueRef absent = build_intrinsic(ir, "llvm.usub.sat", VALUES(constant(ir->i32, LANES), count));
    return build_binary(ir, LLVMLShr, LLVMConstAllOnes(ir->i32), absent);
}

LLVMValueRef existing_lanes(const struct widener *w)
{
    const struct ir *ir = w->ir;
    const struct geometry *geometry = &w->version->geometry;
    LLVMValueRef fullest = constant(ir->i32, fullest_mask(geometry));
    if (geometry->is_padded && (!geometry->size.x || geometry->size.x > LANES))
        return first_lanes(ir,
                           build_binary(ir, LLVMSub, w->registers[CUSHIM_BLOCK_SIZE_X], w->thread_index[0].bases[0]));
    if (geometry->full || (geometry->is_padded && geometry->size.y * geometry->size.z % geometry->rows == 0))
        return fullest;
    LLVMValueRef left = build_binary(ir, LLVMSub, w->state->threads, build_with_constant(ir, LLVMMul, w->warp, LANES));
    return build_binary(ir, LLVMAnd, first_lanes(ir, left), fullest);
}
