/* entry.c: the function that runs one block: a loop over its warps for each region, and the barriers between them.
 *
 *     f(); __syncthreads(); g();      becomes      for each warp: f();  for each warp: g();
 *
 * Usually all threads are known to suspend at the same barrier, and the block goes straight to that one's region. If
 * they may diverge, it goes round all regions, each with the lanes that wait for it, until none is left. Where threads
 * wait in other ways, the warps take turns until all have suspended or exited, in whichever regions they are.
 *
 * Needs: pieces with shapes.  Leaves: version->entry, for LLVM to simplify. */
#include "emu/lower/ir/parameters.h"
#include "emu/lower/ir/thread_state.h"
#include "emu/lower/simd/block.h"

/* Whether a warp comes to a barrier with all its lanes or not at all, so that the code behind needs no mask. */
static bool warps_stay_whole(const struct version *version)
{
    return version->barrier_divergence <= PER_WARP && !version->splits_warps &&
           version->pieces.count == version->regions.count;
}

/* Runs a piece for the lanes that a variable holds, if any, and takes them out of it. */
static void run_waiting_lanes(struct widener *w, const struct region *piece, LLVMValueRef variable,
                              LLVMValueRef also_in)
{
    const struct ir *ir = w->ir;
    LLVMValueRef mask = build_load(ir, ir->i32, variable);
    struct choice choice = begin_if(ir, build_is_nonzero(ir, mask), EITHER);
    build_store(ir, constant(ir->i32, 0), variable);
    if (also_in)
        add_to(ir, LLVMXor, also_in, mask);
    widen_region(w, piece, warps_stay_whole(w->version) ? existing_lanes(w) : mask);
    end_if(ir, &choice, NULL);
}

/* The regions that threads may be in between the same two barriers. */
struct phase {
    size_t first, end;
};

static void start_warp(struct widener *w, struct phase phase)
{
    for (size_t number = phase.first; number < phase.end; number++) {
        const struct region *region = w->version->regions.items[number];
        if (number == 0 || !w->state->waiting)
            widen_region(w, region, existing_lanes(w));
        else
            run_waiting_lanes(w, region, mask_address(w, w->state->waiting, number), NULL);
    }
}

/* Pieces follow the control flow, so lanes that need not wait go through many in one turn. */
static void resume_lanes(struct widener *w, struct phase phase)
{
    const struct ir *ir = w->ir;
    LLVMBasicBlockRef test = new_block(ir, "yielded"), resume = new_block(ir, "resume"),
                      done = new_block(ir, "resumed");
    LLVMBuildBr(ir->builder, test);
    position_at_end(ir, test);
    LLVMBuildCondBr(ir->builder, build_is_nonzero(ir, build_load(ir, ir->i32, yielded_address(w))), resume, done);
    position_at_end(ir, resume);
    hold_warp(w);
    for (size_t number = phase.first; number < phase.end; number++)
        FOR_EACH (piece, w->version->regions.items[number]->pieces)
            if (piece_index)
                run_waiting_lanes(w, piece, pending_address(w, piece, piece_index), yielded_address(w));
    LLVMBuildBr(ir->builder, test);
    position_at_end(ir, done);
}

/* Otherwise each warp is done with its arrays before the next starts. */
static bool has_frame_for_each_warp(const struct version *version)
{
    return version->regions.count > 1 || version->takes_turns;
}

static void run_one_by_one(struct widener *w, struct phase phase)
{
    const struct ir *ir = w->ir;
    const struct block_state *state = w->state;
    LLVMValueRef zero = constant(ir->i32, 0);
    LLVMBasicBlockRef before = LLVMGetInsertBlock(ir->builder), head = new_block(ir, "warp");
    LLVMBuildBr(ir->builder, head);
    position_at_end(ir, head);
    w->warp = LLVMBuildPhi(ir->builder, ir->i32, "warp");
    find_thread_indices(w);
    LLVMValueRef frame = has_frame_for_each_warp(w->version) ? w->warp : zero;
    w->locals = build_scaled(ir, state->locals, frame, w->version->local_bytes);
    start_warp(w, phase);

    LLVMValueRef next = LLVMBuildNUWAdd(ir->builder, w->warp, constant(ir->i32, 1), "");
    LLVMAddIncoming(w->warp, (LLVMValueRef[]){zero, next},
                    (LLVMBasicBlockRef[]){before, LLVMGetInsertBlock(ir->builder)}, 2);
    LLVMBasicBlockRef after = new_block(ir, "warps.done");
    LLVMBuildCondBr(ir->builder, build_compare(ir, LLVMIntULT, next, state->warps), head, after);
    position_at_end(ir, after);
}

/* The first turn starts every warp, in order. */
static void run_in_turns(struct widener *w, struct phase phase)
{
    bool may_yield = false;
    for (size_t number = phase.first; number < phase.end; number++)
        may_yield |= w->version->regions.items[number]->may_yield;
    struct turns turns = begin_turns(w);
    find_thread_indices(w);
    start_warp(w, phase);
    if (may_yield)
        resume_lanes(w, phase);
    end_turns(w, &turns);
}

static void run_warps(struct widener *w, struct phase phase)
{
    const struct ir *ir = w->ir;
    struct block_state *state = w->state;
    FOR_EACH (slot, w->version->slots)
        if (slot.shape.level == PER_BLOCK)
            state->block_wide[slot_index] = load_wide(w, state->slots.items[slot_index], slot.type, slot.shape);
    build_store(ir, constant(ir->i32, 0), state->column);
    build_store(ir, constant(ir->i32, 0), state->row);
    build_store(ir, constant(ir->i32, 0), state->layer);
    bool holds = false;
    for (size_t number = phase.first; number < phase.end; number++)
        holds |= holds_warps(w->version->regions.items[number]);
    (holds ? run_in_turns : run_one_by_one)(w, phase);
    check_missing_lanes(w);
}

static void pass_barrier(struct widener *w)
{
    const struct ir *ir = w->ir;
    struct block_state *state = w->state;
    state->count = build_load(ir, ir->i32, state->counting);
    build_store(ir, constant(ir->i32, 0), state->counting);
    build_store(ir, constant(ir->i32, 0), state->next);
}

static void run_regions_in_rounds(struct widener *w, LLVMBasicBlockRef done)
{
    const struct ir *ir = w->ir;
    const struct block_state *state = w->state;
    LLVMBasicBlockRef round = new_block(ir, "round");
    pass_barrier(w);
    run_warps(w, (struct phase){0, 1});
    LLVMBuildBr(ir->builder, round);

    position_at_end(ir, round);
    LLVMValueRef bytes = constant(ir->i64, size_of(ir, LLVMGetAllocatedType(state->waiting)));
    LLVMBuildMemCpy(ir->builder, state->waiting, 1, state->arriving, 1, bytes);
    clear_variable(ir, state->arriving);
    emit_barrier_event(w);
    pass_barrier(w);
    run_warps(w, (struct phase){1, w->version->regions.count});
    LLVMBuildCondBr(ir->builder, build_is_nonzero(ir, build_load(ir, ir->i32, state->next)), round, done);
}

static void run_regions_directly(struct widener *w, LLVMBasicBlockRef done)
{
    const struct ir *ir = w->ir;
    LLVMValueRef all_warps = w->state->warps;
    SCOPED block_list starts = {0};
    FOR_EACH (region, w->version->regions)
        APPEND(&starts, new_block(ir, name_of(region->function)));
    LLVMBuildBr(ir->builder, starts.items[0]);

    FOR_EACH (region, w->version->regions) {
        position_at_end(ir, starts.items[region_index]);
        if (region_index)
            emit_barrier_event(w);
        pass_barrier(w);
        w->state->warps = needs_only_first_warp(w, region) ? constant(ir->i32, 1) : all_warps;
        run_warps(w, (struct phase){region_index, region_index + 1});
        LLVMValueRef jump = LLVMBuildSwitch(ir->builder, build_load(ir, ir->i32, w->state->next), done, 1);
        SCOPED struct map targets = {0};
        FOR_EACH (piece, region->pieces)
            FOR_EACH_IN_TREE (call, piece->tree)
                if (primitive_of(call) == PRIMITIVE_SUSPEND && set_add(&targets, operand(call, 0)))
                    LLVMAddCase(jump, operand(call, 0), starts.items[constant_argument(call, 0)]);
    }
}

static LLVMValueRef build_locals(const struct widener *w)
{
    enum { MARGIN = CUSHIM_SHARED_MARGIN_BYTES, ALIGNMENT = 1024 };
    const struct version *version = w->version;
    uint64_t frames = has_frame_for_each_warp(version) ? most_warps(&version->geometry) : 1;
    if (!version->local_bytes)
        return LLVMConstNull(w->ir->pointer);
    return build_offset(w->ir, build_buffer(w->ir, frames * version->local_bytes + 2 * MARGIN, ALIGNMENT), MARGIN);
}

static void set_up_state(struct widener *w)
{
    const struct ir *ir = w->ir;
    const struct version *version = w->version;
    struct block_state *state = w->state;
    const LLVMValueRef *size = &w->registers[CUSHIM_BLOCK_SIZE_X];
    state->threads = build_places(ir, &version->geometry, size);
    state->warps =
        build_with_constant(ir, LLVMUDiv, build_with_constant(ir, LLVMAdd, state->threads, LANES - 1), LANES);
    state->locals = build_locals(w);
    state->missing_lanes = build_missing_lanes(ir);
    FOR_EACH_IN_TREE (instruction, version->regions.items[0]->tree)
        state->has_warp_functions |= has_trait(instruction, IS_COLLECTIVE) && !has_trait(instruction, IS_NAMED_BARRIER);

    LLVMValueRef *counters[] = {&state->next, &state->counting, &state->column, &state->row, &state->layer};
    for (size_t i = 0; i < COUNT_OF(counters); i++) {
        *counters[i] = build_variable(ir, ir->i32);
        clear_variable(ir, *counters[i]);
    }
    unsigned warps = most_warps(&version->geometry);
    state->block_wide = allocate(version->slots.count, sizeof *state->block_wide);
    FOR_EACH (slot, version->slots) {
        LLVMTypeRef type = storage_type(w, slot.type, slot.shape);
        APPEND(&state->slots, build_variable(ir, slot.shape.level == PER_BLOCK ? type : LLVMArrayType2(type, warps)));
    }

    if (version->pieces.count > version->regions.count) {
        state->pending = build_variable(ir, LLVMArrayType2(LLVMArrayType2(ir->i32, version->pieces.count), warps));
        clear_variable(ir, state->pending);
    }
    if (version->regions.count == 1 || (!version->loses_lanes && !barriers_diverge(w)))
        return;
    LLVMTypeRef masks = LLVMArrayType2(ir->i32, warps * (barriers_diverge(w) ? version->regions.count : 1));
    state->arriving = build_variable(ir, masks);
    state->waiting = barriers_diverge(w) ? build_variable(ir, masks) : state->arriving;
    clear_variable(ir, state->arriving);
}

static void read_registers(struct widener *w, LLVMValueRef block)
{
    for (int which = CUSHIM_BLOCK_X; which < CUSHIM_REGISTER_COUNT; which++)
        w->registers[which] = build_block_register(w->ir, block, which);
    for (unsigned axis = 0; axis < 3; axis++)
        if (fixed_size(&w->version->geometry, axis))
            w->registers[CUSHIM_BLOCK_SIZE_X + axis] = constant(w->ir->i32, fixed_size(&w->version->geometry, axis));
}

struct widener begin_widening(const struct ir *ir, const struct version *version, LLVMValueRef block,
                              struct block_state *state)
{
    add_string_attribute(LLVMGetParamParent(block), "prefer-vector-width", "512");
    struct widener w = {
        .ir = ir,
        .target = version->target,
        .version = version,
        .rows = row_count(&version->geometry),
        .block = block,
        .window = build_shared_window(ir, block),
        .reach = build_block_reach(ir, block),
        .shared_end = build_load(ir, ir->i64, build_offset(ir, block, offsetof(struct cushim_block, shared_end))),
        .state = state,
    };
    read_registers(&w, block);
    set_up_state(&w);
    return w;
}

void build_block_entry(const struct ir *ir, struct version *version)
{
    assert(version->has_shapes && !version->obstacle);
    version->entry = begin_function(ir, format_string("simd.%s", version->kernel->name), ir->void_type,
                                    TYPES(ir->pointer, ir->pointer));
    describe_parameter_buffer(version->entry, version->kernel);

    FOR_EACH (region, version->regions)
        version->takes_turns |= holds_warps(region);
    struct block_state state = {0};
    struct widener w = begin_widening(ir, version, LLVMGetParam(version->entry, 1), &state);
    w.parameters = LLVMGetParam(version->entry, 0);
    if (version->takes_turns)
        set_up_turns(&w);
    LLVMBasicBlockRef done = new_block(ir, "done");
    if (barriers_diverge(&w))
        run_regions_in_rounds(&w, done);
    else
        run_regions_directly(&w, done);
    position_at_end(ir, done);
    LLVMBuildRetVoid(ir->builder);
}
