/* membermask.c: compare the lanes that a collective's mask names with those that execute it.
 *
 *     if (lane < 16) sum += __shfl_down_sync(0xffffffff, sum, 8);
 *     __syncthreads();
 *
 * A GPU hangs there, though it goes on if the other lanes exit. Lockstep cannot tell which they will do, so it notes
 * the missing lanes, and looks for them among the suspended ones once all warps have run. Where they may reach a
 * matching collective instead, rendezvous.c has left a test for them and a wait, which are widened here too. */
#include "emu/lower/ir/place.h"
#include "emu/lower/ir/thread_state.h"
#include "emu/lower/simd/block.h"

#include <stddef.h>

LLVMValueRef build_missing_lanes(const struct ir *ir)
{
    LLVMValueRef missing_lanes =
        build_variable(ir, LLVMArrayType2(ir->i64, sizeof(struct cushim_missing_lanes) / sizeof(uint64_t)));
    LLVMBuildMemSet(ir->builder, missing_lanes, constant(ir->i8, 0),
                    constant(ir->i64, offsetof(struct cushim_missing_lanes, latest)), 1);
    return missing_lanes;
}

static LLVMValueRef known_missing_lanes(const struct widener *w)
{
    const struct ir *ir = w->ir;
    LLVMValueRef lanes = build_offset(ir, w->state->missing_lanes, offsetof(struct cushim_missing_lanes, lanes));
    return build_load(ir, ir->i32, build_element(ir, ir->i32, lanes, w->warp));
}

void note_missing_lanes(struct widener *w, LLVMValueRef call, LLVMValueRef waiting, LLVMValueRef missing)
{
    const struct ir *ir = w->ir;
    /* The checker finds them among the events, and lets the kernel go on. */
    if (w->version->options->check)
        return;
    LLVMValueRef known = known_missing_lanes(w);
    missing = build_binary(ir, LLVMAnd, missing, existing_lanes(w));
    LLVMValueRef is_news = build_compare(ir, LLVMIntNE, build_binary(ir, LLVMOr, known, missing), known);
    struct choice choice = begin_if(ir, is_news, UNLIKELY);
    build_call(ir, "cushim_missing_lanes_note", ir->void_type,
               VALUES(w->state->missing_lanes, w->warp, waiting, missing, place_constant(ir, call)));
    end_if(ir, &choice, NULL);
    w->state->may_miss_lanes = w->version->regions.count > 1;
}

void check_missing_lanes(struct widener *w)
{
    const struct ir *ir = w->ir;
    struct block_state *state = w->state;
    if (!state->may_miss_lanes)
        return;
    state->may_miss_lanes = false;
    LLVMValueRef arguments[] = {
        state->missing_lanes,
        state->arriving ? state->arriving : LLVMConstNull(ir->pointer),
        constant(ir->i32, barriers_diverge(w) ? w->version->regions.count : 1),
        constant(ir->i32, most_warps(&w->version->geometry)),
        build_load(ir, ir->i32, state->next),
    };
    struct choice choice = begin_if(ir, build_is_nonzero(ir, build_load(ir, ir->i32, state->missing_lanes)), UNLIKELY);
    build_call(ir, "cushim_missing_lanes_check", ir->void_type, arguments, COUNT_OF(arguments));
    end_if(ir, &choice, NULL);
}

void check_missing_lanes_of_warp(struct widener *w)
{
    const struct ir *ir = w->ir;
    LLVMValueRef missing_lanes = w->state->missing_lanes;
    if (!w->state->has_warp_functions)
        return;
    struct choice choice = begin_if(ir, build_is_nonzero(ir, known_missing_lanes(w)), UNLIKELY);
    build_call(ir, "cushim_missing_lanes_check_warp", ir->void_type, VALUES(missing_lanes, w->warp, w->mask));
    end_if(ir, &choice, NULL);
}

static LLVMValueRef are_all_present(struct widener *w, LLVMValueRef mask)
{
    const struct ir *ir = w->ir;
    if (!is_partition(w->region, mask))
        return build_is_nonzero(
            ir, build_call(ir, "cushim_masks_agree", ir->i32, VALUES(spill_vector(w, vector_of(w, mask), 0), w->mask)));
    LLVMValueRef named = build_binary(ir, LLVMAnd, members_of(w, mask), existing_lanes(w));
    return build_compare(ir, LLVMIntEQ, build_binary(ir, LLVMAnd, named, w->mask), named);
}

static void enter(struct widener *w, LLVMValueRef call)
{
    LLVMValueRef arguments[] = {base_of(w, operand(call, 0), 0), w->mask, operand(call, 1), operand(call, 2), 0, 0, 0};
    for (size_t i = 0; i < 3; i++)
        arguments[4 + i] = spill_vector(w, vector_of(w, operand(call, 3 + i)), i);
    if (constant_argument(call, 1) >= CUSHIM_OPERATION_BARRIER)
        build_set_place(w->ir, build_current_thread(w->ir), call);
    build_call(w->ir, "cushim_rendezvous_enter", w->ir->void_type, arguments, COUNT_OF(arguments));
}

/* The call starts a piece, so every lane that may yet come is either active or yielded. */
static LLVMValueRef resolve(struct widener *w, LLVMValueRef call)
{
    const struct ir *ir = w->ir;
    LLVMValueRef running = build_binary(ir, LLVMOr, w->mask, build_load(ir, ir->i32, yielded_address(w)));
    build_set_place(ir, build_current_thread(ir), call);
    note_warp_for_events(w);
    LLVMValueRef table = base_of(w, operand(call, 0), 0);
    LLVMValueRef warps = w->version->has_named_barriers ? w->state->warp_table : LLVMConstNull(ir->pointer);
    LLVMValueRef waiting = build_call(ir, "cushim_rendezvous_resolve", ir->i32, VALUES(table, running, warps, w->warp));
    note_missing_lanes(w, call, constant(ir->i32, 0),
                       build_load(ir, ir->i32, build_offset(ir, table, offsetof(struct cushim_rendezvous, absent))));
    return waiting;
}

struct wide widen_rendezvous_primitive(struct widener *w, LLVMValueRef call)
{
    if (primitive_of(call) == PRIMITIVE_ALL_PRESENT)
        return uniform_wide(are_all_present(w, operand(call, 0)));
    if (primitive_of(call) == PRIMITIVE_STILL_WAITS)
        return (struct wide){.vector = bits_to_vector(w, resolve(w, call))};
    enter(w, call);
    return (struct wide){0};
}
