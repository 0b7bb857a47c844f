/* memory.c: widen loads and stores, each in the best form that its address allows.
 *
 * Where the lanes' addresses lie close together, by analysis or by a guess that is tested, they go by rows. Anything
 * else, and any guess that fails, is scattered. */
#include "emu/lower/simd/access.h"

bool is_plain_element(const struct access *access)
{
    return is_element_type(access->w->ir, access->type) && !is_atomic(access->instruction);
}

/* Tries these strides for the address's unknown part, then gives up on rows. */
static LLVMValueRef access_by_guesses(const struct access *access, const int64_t *strides, size_t count, bool is_hot)
{
    struct widener *w = access->w;
    const struct ir *ir = w->ir;
    if (!count)
        return access_scattered(access, is_hot);
    struct address address = guess_address(w, access->pointer, *strides, false);
    if (!find_vector_form(access, &address))
        return access_by_guesses(access, strides + 1, count - 1, is_hot);

    address = in_rows(guess_address(w, access->pointer, *strides, true), address.rows);
    require_room(access, &address);
    if (address.holds == constant(ir->i1, true))
        return access_rows(access, &address);
    bool is_guard = !find_unknown(w, access->pointer).value;
    struct choice choice = begin_if(ir, address.holds, is_guard ? LIKELY : EITHER);
    begin_else(ir, &choice, access_rows(access, &address));
    return end_if(ir, &choice, access_by_guesses(access, strides + 1, count - 1, !is_guard));
}

/* The stride of the unknown part at which the lanes' elements follow one another. */
static int64_t next_element(const struct access *access, struct unknown unknown)
{
    return unknown.value && has_kind(LLVMTypeOf(unknown.value), LLVMPointerTypeKind) ? access->bytes : unknown.step;
}

struct access describe_access(struct widener *w, LLVMValueRef instruction)
{
    return (struct access){
        .w = w,
        .instruction = instruction,
        .pointer = address_of(instruction),
        .type = accessed_type(instruction),
        .bytes = (int64_t)size_of(w->ir, accessed_type(instruction)),
        .is_store = opcode_of(instruction) == LLVMStore,
        .is_private = is_private(address_of(instruction)),
        .is_local = points_to_local(address_of(instruction)),
    };
}

bool may_go_by_rows(const struct access *access)
{
    struct unknown unknown = find_unknown(access->w, access->pointer);
    if (unknown.outlook != PROMISING)
        return false;
    struct address address = guess_address(access->w, access->pointer, next_element(access, unknown), false);
    return find_vector_form(access, &address);
}

static LLVMValueRef widen_access(struct widener *w, LLVMValueRef instruction)
{
    struct access access = describe_access(w, instruction);
    if (access_as_record(&access))
        return access.is_store ? NULL : vector_of(w, instruction);
    if (is_lookup(&access))
        return access_as_lookup(&access);
    LLVMValueRef loaded = NULL;
    if (access_as_runs(&access, &loaded))
        return loaded;
    struct unknown unknown = find_unknown(w, access.pointer);
    const int64_t strides[] = {next_element(&access, unknown), 0};
    size_t count = unknown.value && unknown.outlook == PROMISING && !w->version->geometry.is_compact ? 2 : 1;
    if (unknown.outlook >= (w->version->geometry.is_compact ? DOUBTFUL : HOPELESS) || !is_plain_element(&access) ||
        (unknown.value && w->version->geometry.is_cold))
        count = 0;
    if (!w->version->geometry.is_compact)
        return access_by_guesses(&access, strides, count, true);
    if (!count || is_full(w->mask) || access.is_private || can_be_masked(&access))
        return access_by_guesses(&access, strides, count, false);

    /* Compact code has no copies for full warps, but this access would go lane by lane without one. */
    LLVMValueRef mask = w->mask;
    w->mask = LLVMConstAllOnes(w->ir->i32);
    struct choice choice = begin_if(w->ir, build_compare(w->ir, LLVMIntEQ, mask, w->mask), LIKELY);
    begin_else(w->ir, &choice, access_by_guesses(&access, strides, count, false));
    w->mask = mask;
    return end_if(w->ir, &choice, access_scattered(&access, false));
}

struct wide widen_load(struct widener *w, LLVMValueRef load)
{
    struct shape shape = shape_of(w->region, load);
    if (shape.level == VARYING)
        return (struct wide){.vector = widen_access(w, load)};

    struct wide wide = {0};
    struct access access = describe_access(w, load);
    for (unsigned row = 0, count = base_count(w, shape); row < count; row++) {
        LLVMValueRef address = leading_value(w, address_of(load), row);
        if (count > 1)
            address = safe_for_row(&access, address, row, count);
        wide.bases[row] = build_like(w->ir, load, &address, LLVMTypeOf(load));
    }
    return wide;
}

/* Of the lanes that store to one place, the last wins, as on fibers. */
static void store_once(struct widener *w, LLVMValueRef store, unsigned row, LLVMValueRef lanes)
{
    LLVMValueRef value = in_last_lane(w, operand(store, 0), lanes);
    build_like(w->ir, store, (LLVMValueRef[]){value, base_of(w, address_of(store), row)}, NULL);
}

/* As a tile's halo is written: if (threadIdx.x == 0) tile[threadIdx.y][0] = ... */
static void store_once_in_each_row(struct widener *w, LLVMValueRef store)
{
    for (unsigned row = 0; row < w->rows; row++) {
        LLVMValueRef lanes = build_binary(w->ir, LLVMAnd, w->mask, row_bits(w->ir, row, w->rows));
        struct choice choice = begin_if(w->ir, build_is_nonzero(w->ir, lanes), EITHER);
        store_once(w, store, row, lanes);
        end_if(w->ir, &choice, NULL);
    }
}

void widen_store(struct widener *w, LLVMValueRef store)
{
    struct shape address = shape_of(w->region, address_of(store));
    bool is_scalar = !is_aggregate(accessed_type(store));
    if (is_scalar && is_uniform(address))
        store_once(w, store, 0, w->mask);
    else if (is_scalar && address.level == PER_ROW && !address.offsets && !w->version->geometry.is_compact)
        store_once_in_each_row(w, store);
    else
        widen_access(w, store);
}
