/* arrivals.c: widen a warp's arrival at a named barrier or an mbarrier. */
#include "emu/lower/ir/place.h"
#include "emu/lower/simd/block.h"

#include <stddef.h>

#define BARRIER_MEMBER(ir, barrier, name) build_offset(ir, barrier, offsetof(struct cushim_barrier, name))
#define WAIT_MEMBER(w, name) build_offset((w)->ir, wait_address(w), offsetof(struct cushim_warp_wait, name))

static LLVMValueRef wait_address(const struct widener *w)
{
    LLVMValueRef waits = build_offset(w->ir, w->state->warp_table, offsetof(struct cushim_warps, waits));
    return build_scaled(w->ir, waits, w->warp, sizeof(struct cushim_warp_wait));
}

/* Ends the launch unless all lanes name one barrier, which exists. */
static LLVMValueRef checked_id(struct widener *w, LLVMValueRef call)
{
    const struct ir *ir = w->ir;
    LLVMValueRef ids = operand(call, BARRIER_ID), id = in_last_lane(w, ids, w->mask);
    LLVMValueRef is_wrong = build_compare(ir, LLVMIntUGE, id, constant(ir->i32, CUSHIM_BARRIER_COUNT));
    if (!is_uniform(shape_of(w->region, ids))) {
        LLVMValueRef differ = build_compare(ir, LLVMIntNE, vector_of(w, ids), build_splat(ir, id, LANES));
        LLVMValueRef others = LLVMBuildFreeze(ir->builder, vector_to_bits(w, differ), "");
        is_wrong = build_binary(ir, LLVMOr, is_wrong, build_is_nonzero(ir, build_binary(ir, LLVMAnd, others, w->mask)));
    }
    struct choice choice = begin_if(ir, is_wrong, UNLIKELY);
    LLVMValueRef refusal =
        build_call(ir, "cushim_warps_refuse_ids", ir->void_type,
                   VALUES(w->warp, w->mask, spill_vector(w, vector_of(w, ids), 0), place_constant(ir, call)));
    add_attribute(callee_of(refusal), LLVMAttributeFunctionIndex, "noreturn", 0);
    end_if(ir, &choice, NULL);
    return id;
}

static void note_wait(const struct widener *w, LLVMValueRef call)
{
    build_store(w->ir, place_constant(w->ir, call), WAIT_MEMBER(w, place));
    build_store(w->ir, w->mask, WAIT_MEMBER(w, lanes));
}

/* As cushim_warps_arrive does, where there are no votes to count and no readers to tell. */
static void arrive_inline(struct widener *w, LLVMValueRef call, LLVMValueRef id, LLVMValueRef threads)
{
    const struct ir *ir = w->ir;
    LLVMValueRef barriers = build_offset(ir, w->state->warp_table, offsetof(struct cushim_warps, barriers));
    LLVMValueRef barrier = build_scaled(ir, barriers, id, sizeof(struct cushim_barrier)), zero = constant(ir->i32, 0);
    LLVMValueRef before = build_load(ir, ir->i32, BARRIER_MEMBER(ir, barrier, arrived));
    LLVMValueRef wanted = build_with_constant(
        ir, LLVMLShr, build_intrinsic(ir, "llvm.uadd.sat", VALUES(threads, constant(ir->i32, LANES - 1))), LANE_BITS);
    LLVMValueRef expected = build_select(ir, build_is_nonzero(ir, before),
                                         build_load(ir, ir->i32, BARRIER_MEMBER(ir, barrier, expected)), wanted);
    LLVMValueRef arrived = build_binary(ir, LLVMOr, before, warp_bit(w));
    LLVMValueRef waiting = build_load(ir, ir->i32, BARRIER_MEMBER(ir, barrier, waiting));

    struct choice is_counted = begin_if(ir, build_is_nonzero(ir, expected), LIKELY);
    begin_else(ir, &is_counted,
               build_compare(ir, LLVMIntUGE, build_intrinsic(ir, "llvm.ctpop", VALUES(arrived)), expected));
    LLVMValueRef absent =
        build_binary(ir, LLVMAnd, build_load(ir, ir->i32, live_address(w)), LLVMBuildNot(ir->builder, arrived, ""));
    struct choice opens = begin_if(ir, end_if(ir, &is_counted, LLVMBuildIsNull(ir->builder, absent, "")), EITHER);
    add_to(ir, LLVMOr, ready_address(w), waiting);
    build_store(ir, zero, BARRIER_MEMBER(ir, barrier, arrived));
    build_store(ir, zero, BARRIER_MEMBER(ir, barrier, waiting));

    begin_else(ir, &opens, NULL);
    build_store(ir, arrived, BARRIER_MEMBER(ir, barrier, arrived));
    build_store(ir, expected, BARRIER_MEMBER(ir, barrier, expected));
    if (primitive_of(call) == PRIMITIVE_WARP_BARRIER) {
        build_store(ir, build_binary(ir, LLVMOr, waiting, warp_bit(w)), BARRIER_MEMBER(ir, barrier, waiting));
        add_to(ir, LLVMXor, ready_address(w), warp_bit(w));
        note_wait(w, call);
        hold_warp(w);
    }
    end_if(ir, &opens, NULL);
}

static LLVMValueRef arrive_in_core(struct widener *w, LLVMValueRef call, LLVMValueRef id, LLVMValueRef threads)
{
    const struct ir *ir = w->ir;
    LLVMValueRef votes = vector_to_bits(w, build_is_nonzero(ir, vector_of(w, operand(call, BARRIER_VOTE))));
    votes = build_binary(ir, LLVMAnd, w->mask, LLVMBuildFreeze(ir->builder, votes, ""));
    note_wait(w, call);
    LLVMValueRef must_wait =
        build_call(ir, "cushim_warps_arrive", ir->i32,
                   VALUES(w->state->warp_table, w->warp, constant(ir->i32, collective_operation(call)), id, threads,
                          build_intrinsic(ir, "llvm.ctpop", VALUES(votes))));
    if (primitive_of(call) == PRIMITIVE_WARP_BARRIER) {
        struct choice choice = begin_if(ir, build_is_nonzero(ir, must_wait), EITHER);
        hold_warp(w);
        end_if(ir, &choice, NULL);
    }
    return build_load(ir, ir->i32, WAIT_MEMBER(w, votes));
}

/* On fibers the lane that comes last speaks for its warp. */
struct wide widen_named_barrier(struct widener *w, LLVMValueRef call)
{
    const struct version *version = w->version;
    LLVMValueRef id = checked_id(w, call), threads = in_last_lane(w, operand(call, BARRIER_THREADS), w->mask);
    check_missing_lanes_of_warp(w);
    if (version->counts_votes || version->options->check || version->options->twin || version->geometry.is_compact)
        return uniform_wide(arrive_in_core(w, call, id, threads));
    arrive_inline(w, call, id, threads);
    return uniform_wide(constant(w->ir->i32, 0));
}

struct wide widen_mbarrier_arrival(struct widener *w, LLVMValueRef call)
{
    const struct ir *ir = w->ir;
    bool is_common = !LLVMGetFirstUse(call);
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
        is_common &= is_uniform(shape_of(w->region, operand(call, i)));
    if (!is_common)
        return (struct wide){.vector = for_each_lane(w, call, repeat_in_lane, false)};
    LLVMValueRef object = base_of(w, operand(call, 0), 0), count = base_of(w, operand(call, 1), 0);
    LLVMValueRef drops = base_of(w, operand(call, 2), 0), lanes = build_intrinsic(ir, "llvm.ctpop", VALUES(w->mask));
    LLVMValueRef total = build_binary(ir, LLVMMul, build_resize(ir, count, ir->i64), build_resize(ir, lanes, ir->i64));
    LLVMValueRef word = build_load(ir, ir->i64, object);
    LLVMValueRef pending =
        build_with_constant(ir, LLVMAnd, build_with_constant(ir, LLVMLShr, word, CUSHIM_MBARRIER_PENDING_SHIFT),
                            CUSHIM_MBARRIER_MOST_ARRIVALS);
    LLVMValueRef only_counts = build_binary(ir, LLVMAnd, build_compare(ir, LLVMIntULT, total, pending),
                                            LLVMBuildIsNull(ir->builder, drops, ""));
    struct choice choice = begin_if(ir, only_counts, EITHER);
    build_store(ir,
                build_binary(ir, LLVMSub, word, build_with_constant(ir, LLVMShl, total, CUSHIM_MBARRIER_PENDING_SHIFT)),
                object);
    begin_else(ir, &choice, NULL);
    build_call(ir, "cushim_mbarrier_arrive_lanes", ir->void_type, VALUES(object, count, drops, lanes));
    end_if(ir, &choice, NULL);
    return (struct wide){0};
}
