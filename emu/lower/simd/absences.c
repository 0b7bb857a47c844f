/* absences.c: notice lanes that a warp primitive's mask names, and that wait elsewhere instead.
 *
 *     if (lane < 16) sum += __shfl_down_sync(0xffffffff, sum, 8);
 *     __syncthreads();
 *
 * A GPU hangs there, though it goes on if the others exit. Lockstep cannot tell which they will do, so it notes who was
 * absent, and looks for them among the parked lanes once all warps have run. */
#include "emu/lower/ir/diagnostic.h"
#include "emu/lower/simd/block.h"

#include <stddef.h>

LLVMValueRef build_absences(const struct ir *ir)
{
    LLVMValueRef absences =
        build_variable(ir, LLVMArrayType2(ir->i64, sizeof(struct cushim_absences) / sizeof(uint64_t)));
    LLVMBuildMemSet(ir->builder, absences, constant(ir->i8, 0),
                    constant(ir->i64, offsetof(struct cushim_absences, latest)), 1);
    return absences;
}

void note_absent(struct widener *w, LLVMValueRef call, LLVMValueRef waiting, LLVMValueRef absent)
{
    const struct ir *ir = w->ir;
    LLVMValueRef lanes = build_offset(ir, w->state->absences, offsetof(struct cushim_absences, lanes));
    LLVMValueRef known = build_load(ir, ir->i32, build_element(ir, ir->i32, lanes, w->warp));
    absent = build_binary(ir, LLVMAnd, absent, existing_lanes(w));
    LLVMValueRef is_news = build_compare(ir, LLVMIntNE, build_binary(ir, LLVMOr, known, absent), known);
    struct choice choice = begin_if(ir, is_news, UNLIKELY);
    build_call(ir, "cushim_absences_note", ir->void_type,
               VALUES(w->state->absences, w->warp, waiting, absent, constant_string(ir, site_of(call))));
    end_if(ir, &choice, NULL);
    w->state->notes_absences = w->version->regions.count > 1;
}

void look_for_absent(struct widener *w)
{
    const struct ir *ir = w->ir;
    struct block_state *state = w->state;
    if (!state->notes_absences)
        return;
    state->notes_absences = false;
    LLVMValueRef arguments[] = {
        state->absences,
        state->arriving ? state->arriving : LLVMConstNull(ir->pointer),
        constant(ir->i32, may_scatter(w) ? w->version->regions.count : 1),
        constant(ir->i32, most_warps(&w->version->geometry)),
        build_load(ir, ir->i32, state->next),
    };
    struct choice choice = begin_if(ir, build_is_nonzero(ir, build_load(ir, ir->i32, state->absences)), UNLIKELY);
    build_call(ir, "cushim_absences_settle", ir->void_type, arguments, COUNT_OF(arguments));
    end_if(ir, &choice, NULL);
}
