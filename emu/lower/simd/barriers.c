/* barriers.c: widen what stands in a region for its barriers and spins: slots, suspending and yielding. */
#include "emu/lower/ir/thread_state.h"
#include "emu/lower/simd/access.h"
#include "emu/lower/simd/block.h"

bool barriers_diverge(const struct widener *w)
{
    return w->version->barrier_divergence > PER_BLOCK;
}

LLVMValueRef mask_address(const struct widener *w, LLVMValueRef masks, size_t barrier)
{
    uint64_t row = barriers_diverge(w) ? barrier * most_warps(&w->version->geometry) : 0;
    return build_element(w->ir, w->ir->i32, masks, build_with_constant(w->ir, LLVMAdd, w->warp, row));
}

static LLVMValueRef slot_address(const struct widener *w, size_t number)
{
    assert(number < w->version->slots.count);
    const struct slot *slot = &w->version->slots.items[number];
    LLVMValueRef array = w->state->slots.items[number];
    if (slot->shape.level == PER_BLOCK)
        return array;
    return build_element(w->ir, storage_type(w, slot->type, slot->shape), array, w->warp);
}

void add_to(const struct ir *ir, LLVMOpcode opcode, LLVMValueRef variable, LLVMValueRef value)
{
    build_store(ir, build_binary(ir, opcode, build_load(ir, ir->i32, variable), value), variable);
}

void clear_variable(const struct ir *ir, LLVMValueRef variable)
{
    LLVMValueRef bytes = constant(ir->i64, size_of(ir, LLVMGetAllocatedType(variable)));
    LLVMBuildMemSet(ir->builder, variable, constant(ir->i8, 0), bytes, 1);
}

static void suspend(struct widener *w, LLVMValueRef call)
{
    const struct ir *ir = w->ir;
    const struct block_state *state = w->state;
    build_store(ir, operand(call, 0), state->next);
    if (state->arriving)
        add_to(ir, LLVMOr, mask_address(w, state->arriving, constant_argument(call, 0)), w->mask);
    LLVMValueRef votes = build_binary(ir, LLVMAnd, w->mask, bits_of(w, operand(call, 1)));
    add_to(ir, LLVMAdd, state->counting, build_intrinsic(ir, "llvm.ctpop", VALUES(votes)));
}

LLVMValueRef yielded_address(const struct widener *w)
{
    LLVMTypeRef row = LLVMGetElementType(LLVMGetAllocatedType(w->state->pending));
    return build_element(w->ir, row, w->state->pending, w->warp);
}

LLVMValueRef pending_address(const struct widener *w, const struct region *sibling, size_t piece)
{
    size_t first = 0;
    for (size_t i = 0; w->version->pieces.items[i++] != sibling;)
        first = w->version->pieces.items[i]->pieces.count ? i : first;
    return build_element(w->ir, w->ir->i32, yielded_address(w), constant(w->ir->i32, first + piece));
}

static void yield_lanes(struct widener *w, LLVMValueRef call)
{
    add_to(w->ir, LLVMOr, pending_address(w, w->region, constant_argument(call, 0)), w->mask);
    add_to(w->ir, LLVMOr, yielded_address(w), w->mask);
    note_spin(w, call);
}

/* Other blocks have taken the caches meanwhile. Asked for at once, the misses overlap. */
static void prefetch_live_slots(const struct widener *w)
{
    uint64_t bytes_left = is_fixed(&w->version->geometry) ? MOST_PREFETCHED_SLOT_BYTES : 0;
    FOR_EACH_IN_TREE (load, w->region->tree) {
        if (primitive_of(load) != PRIMITIVE_SLOT_LOAD ||
            w->version->slots.items[constant_argument(load, 0)].shape.level != VARYING)
            continue;
        LLVMValueRef array = w->state->slots.items[constant_argument(load, 0)];
        uint64_t bytes = size_of(w->ir, LLVMGetAllocatedType(array));
        for (uint64_t at = 0; at < bytes && bytes_left; at += CACHE_LINE_BYTES, bytes_left -= CACHE_LINE_BYTES)
            build_prefetch(w->ir, build_offset(w->ir, array, (int64_t)at), TO_WRITE_SOON);
    }
}

/* Only the first thread calls it, so there is no need of a loop over the lanes. */
static struct wide meet_grid(const struct widener *w, LLVMValueRef call)
{
    struct choice choice = begin_if(w->ir, build_is_nonzero(w->ir, w->mask), LIKELY);
    build_set_place(w->ir, build_current_thread(w->ir), call);
    build_copy(w->ir, call);
    prefetch_live_slots(w);
    end_if(w->ir, &choice, NULL);
    return (struct wide){0};
}

struct wide widen_barrier_primitive(struct widener *w, LLVMValueRef call)
{
    if (primitive_of(call) == PRIMITIVE_GRID_BARRIER)
        return meet_grid(w, call);
    if (primitive_of(call) == PRIMITIVE_YIELDED_LANES)
        return uniform_wide(build_load(w->ir, w->ir->i32, yielded_address(w)));
    if (primitive_of(call) == PRIMITIVE_BARRIER_VOTES)
        return uniform_wide(w->state->count);
    if (primitive_of(call) == PRIMITIVE_SPIN) {
        note_spin(w, call);
        hold_warp(w);
        return (struct wide){0};
    }
    unsigned number = constant_argument(call, 0);
    const struct slot *slots = w->version->slots.items;
    if (primitive_of(call) == PRIMITIVE_SLOT_LOAD)
        return slots[number].shape.level == PER_BLOCK
                   ? w->state->block_wide[number]
                   : load_wide(w, slot_address(w, number), slots[number].type, slots[number].shape);
    if (primitive_of(call) == PRIMITIVE_YIELD)
        yield_lanes(w, call);
    else if (primitive_of(call) == PRIMITIVE_SUSPEND)
        suspend(w, call);
    else if (!is_idle_slot_store(call))
        store_wide(w, slot_address(w, number), operand(call, 1), slots[number].shape,
                   w->version->barrier_divergence == VARYING || w->region->may_yield ? w->mask : NULL);
    return (struct wide){0};
}
