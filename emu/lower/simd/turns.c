/* turns.c: run a block's warps in turns, where they wait for one another.
 *
 *     while (ready)
 *         for each warp in ready:
 *             resume(points[warp]);
 *             f(); points[warp] = 1; switch_warp(1); g();
 *             ready &= ~warp;
 *             end_warp();
 *
 * A warp that spins stays ready, and one at a barrier does not. The three calls only mark where coroutines.c is to put
 * the jumps. */
#include "emu/lower/ir/place.h"
#include "emu/lower/ir/thread_state.h"
#include "emu/lower/simd/block.h"

#include <stddef.h>

bool holds_warps(const struct region *region)
{
    FOR_EACH_IN_TREE (instruction, region->tree)
        if (has_trait(instruction, IS_NAMED_BARRIER) || primitive_of(instruction) == PRIMITIVE_SPIN)
            return true;
    return region->may_yield || region->is_interleaved;
}

LLVMValueRef live_address(const struct widener *w)
{
    return build_offset(w->ir, w->state->warp_table, offsetof(struct cushim_warps, live));
}

LLVMValueRef ready_address(const struct widener *w)
{
    return build_offset(w->ir, w->state->warp_table, offsetof(struct cushim_warps, ready));
}

LLVMValueRef warp_bit(const struct widener *w)
{
    return build_binary(w->ir, LLVMShl, constant(w->ir->i32, 1), w->warp);
}

static LLVMValueRef point_address(const struct widener *w)
{
    return build_element(w->ir, w->ir->i32, w->state->points, w->warp);
}

void set_up_turns(struct widener *w)
{
    const struct ir *ir = w->ir;
    struct block_state *state = w->state;
    bool has_barriers = w->version->has_named_barriers;
    state->points = build_variable(ir, LLVMArrayType2(ir->i32, most_warps(&w->version->geometry)));
    state->spun_at = build_variable(ir, ir->pointer);
    state->patience = build_variable(ir, ir->i32);
    build_store(ir, constant(ir->i32, TURNS_WITHIN_BLOCK), state->patience);
    state->warp_table = build_buffer(
        ir, has_barriers ? sizeof(struct cushim_warps) : offsetof(struct cushim_warps, barriers), BUFFER_ALIGNMENT);
    if (has_barriers)
        LLVMBuildMemSet(ir->builder, state->warp_table, constant(ir->i8, 0),
                        constant(ir->i64, offsetof(struct cushim_warps, waits)), 1);
    /* The variables so far are the block's, so they must stay in memory while the warp's are promoted. */
    FOR_EACH_OF (variable, instructions_of(w->version->entry))
        if (LLVMIsAAllocaInst(variable))
            build_primitive(ir, PRIMITIVE_KEEP_IN_MEMORY, ir->void_type, VALUES(variable));
}

void note_spin(const struct widener *w, LLVMValueRef call)
{
    build_store(w->ir, place_constant(w->ir, call), w->state->spun_at);
    if (!get_metadata(call, WITHIN_BLOCK))
        build_store(w->ir, constant(w->ir->i32, 0), w->state->patience);
}

void hold_warp(struct widener *w)
{
    const struct ir *ir = w->ir;
    LLVMValueRef point = constant(ir->i32, ++w->state->point_count);
    build_store(ir, point, point_address(w));
    build_primitive(ir, PRIMITIVE_SWITCH_WARP, ir->void_type, VALUES(constant(ir->i32, w->state->phase_count), point));
}

struct turns begin_turns(struct widener *w)
{
    const struct ir *ir = w->ir;
    struct block_state *state = w->state;
    LLVMValueRef all = build_binary(ir, LLVMLShr, LLVMConstAllOnes(ir->i32),
                                    build_binary(ir, LLVMSub, constant(ir->i32, MAX_WARPS), state->warps));
    build_store(ir, all, live_address(w));
    build_store(ir, all, ready_address(w));
    clear_variable(ir, state->points);
    struct turns turns = {.turn = new_block(ir, "turn"), .warp = new_block(ir, "warp")};
    LLVMValueRef left = build_variable(ir, ir->i32);
    LLVMBuildBr(ir->builder, turns.turn);

    position_at_end(ir, turns.turn);
    turns.live = build_load(ir, ir->i32, live_address(w));
    build_store(ir, build_load(ir, ir->i32, ready_address(w)), left);
    build_store(ir, LLVMConstNull(ir->pointer), state->spun_at);
    LLVMBuildBr(ir->builder, turns.warp);

    position_at_end(ir, turns.warp);
    LLVMValueRef warps = build_load(ir, ir->i32, left);
    w->warp = build_intrinsic(ir, "llvm.cttz", VALUES(warps, constant(ir->i1, true)));
    turns.left = build_binary(ir, LLVMAnd, warps, build_with_constant(ir, LLVMSub, warps, 1));
    build_store(ir, turns.left, left);
    w->locals = build_scaled(ir, state->locals, w->warp, w->version->local_bytes);
    build_primitive(
        ir, PRIMITIVE_RESUME, ir->void_type,
        VALUES(constant(ir->i32, ++state->phase_count), build_load(ir, ir->i32, point_address(w)), w->warp));
    return turns;
}

/* The core lets other blocks run, and keeps the time limits. */
static void spin_if_any_warp_did(const struct widener *w)
{
    const struct ir *ir = w->ir;
    LLVMValueRef place = build_load(ir, ir->pointer, w->state->spun_at);
    struct choice choice = begin_if(ir, LLVMBuildIsNotNull(ir->builder, place, ""), EITHER);
    add_to(ir, LLVMSub, w->state->patience, constant(ir->i32, 1));
    struct choice is_due = begin_if(
        ir, build_compare(ir, LLVMIntSLT, build_load(ir, ir->i32, w->state->patience), constant(ir->i32, 0)), EITHER);
    build_store(ir, constant(ir->i32, TURNS_WITHIN_BLOCK), w->state->patience);
    build_store(ir, place, build_offset(ir, build_current_thread(ir), offsetof(struct cushim_thread, place)));
    build_primitive(ir, PRIMITIVE_SPIN, ir->void_type, NULL, 0);
    end_if(ir, &is_due, NULL);
    end_if(ir, &choice, NULL);
}

static void settle_barriers(const struct widener *w, LLVMValueRef live_before)
{
    const struct ir *ir = w->ir;
    LLVMValueRef live = build_load(ir, ir->i32, live_address(w)), ready = build_load(ir, ir->i32, ready_address(w));
    LLVMValueRef has_news = build_binary(ir, LLVMOr, build_compare(ir, LLVMIntNE, live, live_before),
                                         LLVMBuildIsNull(ir->builder, ready, ""));
    struct choice choice =
        begin_if(ir, build_binary(ir, LLVMAnd, has_news, build_compare(ir, LLVMIntNE, live, ready)), UNLIKELY);
    build_call(ir, "cushim_warps_settle", ir->void_type, VALUES(w->state->warp_table));
    end_if(ir, &choice, NULL);
}

void end_turns(struct widener *w, const struct turns *turns)
{
    const struct ir *ir = w->ir;
    add_to(ir, LLVMXor, live_address(w), warp_bit(w));
    add_to(ir, LLVMXor, ready_address(w), warp_bit(w));
    build_primitive(ir, PRIMITIVE_END_WARP, ir->void_type, VALUES(constant(ir->i32, w->state->phase_count)));
    LLVMBasicBlockRef turned = new_block(ir, "turned"), done = new_block(ir, "turns.done");
    LLVMBuildCondBr(ir->builder, build_is_nonzero(ir, turns->left), turns->warp, turned);

    position_at_end(ir, turned);
    spin_if_any_warp_did(w);
    if (w->version->has_named_barriers)
        settle_barriers(w, turns->live);
    LLVMBuildCondBr(ir->builder, build_is_nonzero(ir, build_load(ir, ir->i32, ready_address(w))), turns->turn, done);
    position_at_end(ir, done);
}
