/* records.c: widen neighbouring accesses as one: each lane moves its whole record, and shuffles sort out the members.
 *
 *     x = p[i].x; y = p[i].y;      32 copies of 8 bytes give x0 y0 x1 y1 ..., and shuffles x0 x1 ... and y0 y1 ...
 *
 * Records pass through a buffer in which they lie side by side, unless they lie so in memory already. */
#include "emu/lower/simd/access.h"

struct transfer {
    const struct access *access; /* the leader's */
    const struct neighbours *neighbours;
    struct records records;
    LLVMValueRef is_buffered; /* an i1 */
};

static LLVMValueRef record_start(const struct transfer *transfer, LLVMValueRef leaders_address)
{
    return build_offset(transfer->access->w->ir, leaders_address,
                        -transfer->access->bytes * transfer->neighbours->leader_place);
}

static LLVMValueRef copy_in_lane(struct lane_loop *loop, LLVMValueRef leader)
{
    const struct transfer *transfer = loop->data;
    const struct access *access = transfer->access;
    const struct ir *ir = loop->w->ir;
    LLVMValueRef memory = record_start(transfer, in_lane(loop, address_of(leader)));
    LLVMValueRef buffered = build_element(ir, LLVMArrayType2(transfer->records.word, transfer->records.count),
                                          loop->w->records, build_resize(ir, loop->lane, ir->i64));
    LLVMBuildMemCpy(ir->builder, access->is_store ? memory : buffered, 1, access->is_store ? buffered : memory, 1,
                    constant(ir->i64, access->bytes * transfer->neighbours->count));
    return NULL;
}

static void copy_if_buffered(const struct transfer *transfer)
{
    struct widener *w = transfer->access->w;
    if (transfer->is_buffered == constant(w->ir->i1, false))
        return;
    bool is_hot = LLVMIsAConstant(transfer->is_buffered) && !w->version->geometry.is_compact;
    struct choice choice = begin_if(w->ir, transfer->is_buffered, UNLIKELY);
    for_each_lane_with(w, transfer->neighbours->leader, copy_in_lane, is_hot, transfer);
    end_if(w->ir, &choice, NULL);
}

static bool lie_side_by_side(const struct access *leader, const struct neighbours *neighbours)
{
    const struct widener *w = leader->w;
    if (!is_full(w->mask) || find_unknown(w, leader->pointer).outlook != PROMISING)
        return false;
    struct address address = guess_address(w, leader->pointer, find_unknown(w, leader->pointer).step, false);
    for (unsigned lane = 0; lane < LANES; lane++)
        if (lane % (LANES / address.rows) &&
            address.offsets[lane] - address.offsets[lane - 1] != leader->bytes * neighbours->count)
            return false;
    return true;
}

static LLVMValueRef prefetch_in_lane(struct lane_loop *loop, LLVMValueRef leader)
{
    build_prefetch(loop->w->ir, build_offset(loop->w->ir, in_lane(loop, address_of(leader)), PREFETCH_BYTES),
                   TO_READ_SOON);
    return NULL;
}

/* Lanes that each walk a row of their own are too many for the CPU to follow. Once for each cache line will do. */
static void prefetch_along_rows(const struct access *leader, const struct neighbours *neighbours)
{
    struct widener *w = leader->w;
    const struct ir *ir = w->ir;
    if (leader->is_private || w->version->geometry.is_compact ||
        !node_of(&w->region->tree.cfg, leader->instruction)->loop ||
        find_unknown(w, leader->pointer).outlook != DOUBTFUL)
        return;
    LLVMValueRef variable = build_variable(ir, ir->i32); /* of any value at first */
    LLVMValueRef walked = LLVMBuildFreeze(ir->builder, build_load(ir, ir->i32, variable), "");
    uint64_t bytes = leader->bytes * neighbours->count;
    walked = build_with_constant(ir, LLVMAnd, build_with_constant(ir, LLVMAdd, walked, bytes), CACHE_LINE_BYTES - 1);
    build_store(ir, walked, variable);
    struct choice choice = begin_if(ir, build_compare(ir, LLVMIntULT, walked, constant(ir->i32, bytes)), EITHER);
    for_each_lane(w, leader->instruction, prefetch_in_lane, true);
    end_if(ir, &choice, NULL);
}

static void leave_in_place(struct transfer *transfer)
{
    const struct access *leader = transfer->access;
    take_lanes_apart(leader->w, leader->pointer, transfer->records.starts);
    for (unsigned lane = 0; lane < LANES; lane++)
        transfer->records.starts[lane] = record_start(transfer, transfer->records.starts[lane]);
    transfer->records.rows = LANES;
    transfer->is_buffered = constant(leader->w->ir->i1, false);
}

static struct transfer plan_transfer(const struct access *leader, const struct neighbours *neighbours)
{
    struct widener *w = leader->w;
    const struct ir *ir = w->ir;
    if (!w->records)
        w->records = build_buffer(ir, (uint64_t)LANES * LARGEST_RECORD_BYTES, BUFFER_ALIGNMENT);
    struct records buffer = {
        {w->records}, 1, padded_count(neighbours->count), LLVMIntTypeInContext(ir->context, 8 * leader->bytes)};
    struct transfer transfer = {leader, neighbours, buffer, constant(ir->i1, true)};
    if (!lie_side_by_side(leader, neighbours)) {
        if (!leader->is_store && is_full(w->mask) && !w->version->geometry.is_compact &&
            buffer.count == neighbours->count && can_lie_apart(&buffer))
            leave_in_place(&transfer);
        return transfer;
    }

    struct address address = guess_address(w, leader->pointer, find_unknown(w, leader->pointer).step, true);
    transfer.is_buffered = LLVMBuildNot(ir->builder, address.holds, "");
    transfer.records.rows = address.rows;
    transfer.records.count = neighbours->count;
    struct lookahead lookahead = look_ahead(leader);
    for (unsigned row = 0; row < address.rows; row++) {
        unsigned lane = row * LANES / address.rows;
        transfer.records.starts[row] = build_select(
            ir, address.holds, record_start(&transfer, build_offset(ir, address.bases[row], address.offsets[lane])),
            build_offset(ir, w->records, lane * leader->bytes * neighbours->count));
        prefetch_span(ir, lookahead, transfer.records.starts[row],
                      LANES / address.rows * leader->bytes * neighbours->count);
    }
    return transfer;
}

static LLVMValueRef reinterpreted(const struct ir *ir, LLVMValueRef vector, LLVMTypeRef element)
{
    LLVMOpcode opcode = has_kind(element, LLVMPointerTypeKind) ? LLVMIntToPtr : LLVMBitCast;
    if (has_kind(LLVMGetElementType(LLVMTypeOf(vector)), LLVMPointerTypeKind))
        opcode = LLVMPtrToInt;
    return build_cast(ir, opcode, vector, wide_type(element));
}

static void load_records(const struct transfer *transfer)
{
    struct widener *w = transfer->access->w;
    LLVMValueRef words[MOST_NEIGHBOURS];
    copy_if_buffered(transfer);
    load_members(w->ir, &transfer->records, words);
    for (unsigned i = 0; i < transfer->neighbours->count; i++) {
        LLVMValueRef load = transfer->neighbours->members[i];
        define_wide(w, load, (struct wide){.vector = reinterpreted(w->ir, words[i], LLVMTypeOf(load))});
    }
}

static void store_records(const struct transfer *transfer)
{
    const struct widener *w = transfer->access->w;
    LLVMValueRef words[MOST_NEIGHBOURS];
    for (unsigned i = 0; i < MOST_NEIGHBOURS; i++)
        words[i] = i < transfer->neighbours->count
                       ? reinterpreted(w->ir, vector_of(w, operand(transfer->neighbours->members[i], 0)),
                                       transfer->records.word)
                       : LLVMGetUndef(wide_type(transfer->records.word));
    store_members(w->ir, &transfer->records, words);
    copy_if_buffered(transfer);
}

static bool is_worth_a_record(struct widener *w, const struct neighbours *neighbours)
{
    for (unsigned i = 0; i < neighbours->count; i++) {
        struct shape shape = shape_of(w->region, address_of(neighbours->members[i]));
        if (shape.level != VARYING && !shape.offsets)
            return false;
    }
    struct access leader = describe_access(w, neighbours->leader);
    return lie_side_by_side(&leader, neighbours) || !may_go_by_rows(&leader);
}

bool access_as_record(const struct access *access)
{
    const struct neighbours *neighbours = map_get(&access->w->neighbours, access->instruction);
    if (!neighbours || !is_worth_a_record(access->w, neighbours))
        return false;
    if (neighbours->leader == access->instruction) {
        prefetch_along_rows(access, neighbours);
        struct transfer transfer = plan_transfer(access, neighbours);
        (access->is_store ? store_records : load_records)(&transfer);
    }
    return true;
}
