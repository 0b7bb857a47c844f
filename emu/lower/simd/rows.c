/* rows.c: loads and stores as one vector access for each row of a warp.
 *
 *     a[t]  is one vector      a[31 - t]  is that and a shuffle      a[2 * t]  loads 63 elements and keeps 32
 *
 * Memory may end just after any lane's element. So a load takes in more than that only between two active lanes, where
 * no page fits, or in the block's own memory, and a store only in the latter. The warps' frames have margins for that,
 * and in shared memory the span is masked or tested. */
#include "emu/lower/simd/access.h"
#include "emu/lower/simd/block.h"

_Static_assert(WIDEST_STRIDE <= LONGEST_VECTOR / LANES, "a row fits in one shuffle");

/* How one row's addresses lie, in elements from the lowest. */
struct pattern {
    int64_t start; /* of the lowest, in bytes from the base */
    int64_t elements[LANES];
    unsigned row, length, span;
    unsigned skew;       /* the bytes by which the lowest is known to lie into its cache line; or 0 */
    bool is_distinct;    /* no element belongs to two lanes */
    bool is_permutation; /* and each of the span belongs to one */
};

static bool find_pattern(const struct access *access, const struct address *address, unsigned row,
                         struct pattern *pattern)
{
    unsigned length = LANES / address->rows;
    const int64_t *offsets = &address->offsets[(size_t)row * length];
    *pattern = (struct pattern){.start = offsets[0], .row = row, .length = length, .is_distinct = true};
    for (unsigned i = 0; i < length; i++)
        pattern->start = MIN(pattern->start, offsets[i]);

    if (address->known_bits >= (unsigned)__builtin_ctz(CACHE_LINE_BYTES))
        pattern->skew = (address->residue + pattern->start) % CACHE_LINE_BYTES;

    bool taken[WIDEST_STRIDE * LANES] = {0};
    for (unsigned i = 0; i < length; i++) {
        uint64_t distance = (uint64_t)offsets[i] - (uint64_t)pattern->start, element = distance / access->bytes;
        if (distance % access->bytes || element >= (uint64_t)WIDEST_STRIDE * length)
            return false;
        pattern->elements[i] = (int64_t)element;
        pattern->span = MAX(pattern->span, element + 1);
        pattern->is_distinct &= !taken[element];
        taken[element] = true;
    }
    pattern->is_permutation = pattern->span == length && pattern->is_distinct;
    return true;
}

/* Without an instruction, LLVM spells out a branch for each lane. */
bool can_be_masked(const struct access *access)
{
    const struct target *target = access->w->target;
    return access->bytes < 4 ? target->has_scatters : target->has_masked_memory;
}

static bool suits(const struct access *access, const struct pattern *pattern)
{
    const struct widener *w = access->w;
    if (!access->is_store)
        return is_full(w->mask) || access->is_private || pattern->span == 1 ||
               (pattern->is_permutation && can_be_masked(access));
    bool may_skip_some = access->is_private || can_be_masked(access);
    if (pattern->is_permutation)
        return is_full(w->mask) || may_skip_some;
    return access->is_private && pattern->is_distinct && pattern->span * access->bytes <= WIDEST_STORE_BYTES;
}

static bool all_rows_suit(const struct access *access, const struct address *address, bool without_gaps)
{
    for (unsigned row = 0; row < address->rows; row++) {
        struct pattern pattern;
        if (!find_pattern(access, address, row, &pattern) || !suits(access, &pattern) ||
            (without_gaps && !pattern.is_permutation))
            return false;
    }
    return true;
}

/* Cuts the address into more rows if that makes for better accesses. */
bool find_vector_form(const struct access *access, struct address *address)
{
    struct address finer = in_rows(*address, access->w->rows);
    for (int without_gaps = 1; without_gaps >= 0; without_gaps--) {
        if (all_rows_suit(access, address, without_gaps))
            return true;
        if (all_rows_suit(access, &finer, without_gaps)) {
            *address = finer;
            return true;
        }
    }
    return false;
}

/* The lane that each element of a row's span belongs to; -1 in the gaps. */
static void find_owners(const struct pattern *pattern, int64_t *lanes)
{
    for (unsigned i = 0; i < pattern->span; i++)
        lanes[i] = -1;
    for (unsigned i = 0; i < pattern->length; i++)
        lanes[pattern->elements[i]] = pattern->row * pattern->length + i;
}

static LLVMValueRef mask_in_memory_order(const struct widener *w, const struct pattern *pattern)
{
    int64_t lanes[LONGEST_VECTOR];
    find_owners(pattern, lanes);
    return build_lane_mask(w->ir, w->mask, lanes, pattern->span);
}

static LLVMValueRef spare_memory(const struct access *access)
{
    const struct widener *w = access->w;
    return build_offset(w->ir, access->is_local ? w->state->locals : w->window, -CUSHIM_SHARED_MARGIN_BYTES);
}

/* A row with no active lane may have any address, so an unmasked access goes to spare memory instead. */
LLVMValueRef safe_for_row(const struct access *access, LLVMValueRef address, unsigned row, unsigned rows)
{
    const struct widener *w = access->w;
    const struct ir *ir = w->ir;
    if (is_full(w->mask) || rows == 1)
        return address;
    LLVMValueRef active = build_binary(ir, LLVMAnd, w->mask, row_bits(ir, row, rows));
    return build_select(ir, build_is_nonzero(ir, active), address, spare_memory(access));
}

static LLVMValueRef like_original(const struct access *access, LLVMValueRef built)
{
    LLVMSetAlignment(built, 1);
    LLVMSetVolatile(built, is_volatile(access->instruction));
    return built;
}

/* LLVM takes a vector of an odd number of bytes or shorts apart, so it is read as two that overlap. */
static LLVMValueRef load_in_halves(const struct access *access, LLVMValueRef start, const struct pattern *pattern)
{
    const struct ir *ir = access->w->ir;
    int64_t half = padded_count(pattern->span) / 2, second = pattern->span - half, places[LANES];
    LLVMTypeRef type = LLVMVectorType(access->type, half);
    LLVMValueRef low = like_original(access, build_load(ir, type, start));
    LLVMValueRef high = like_original(access, build_load(ir, type, build_offset(ir, start, second * access->bytes)));
    for (unsigned i = 0; i < pattern->length; i++)
        places[i] = pattern->elements[i] + (pattern->elements[i] < half ? 0 : half - second);
    return build_shuffle(ir, low, high, places, pattern->length);
}

/* Whether the elements of inactive lanes may lie in the guard behind shared memory. */
static bool may_reach_guard(const struct access *access, const struct pattern *pattern)
{
    return access->is_private && !access->is_local && !is_full(access->w->mask) && pattern->span > 1;
}

static bool can_mask_row(const struct access *access, const struct pattern *pattern)
{
    return can_be_masked(access) && pattern->is_permutation;
}

static LLVMValueRef build_has_room(const struct access *access, LLVMValueRef start, const struct pattern *pattern)
{
    const struct ir *ir = access->w->ir;
    struct bounds guard = {access->w->shared_end, constant(ir->i64, CUSHIM_SHARED_MARGIN_BYTES)};
    LLVMValueRef last = build_offset(ir, start, pattern->span * access->bytes - 1);
    return LLVMBuildFreeze(ir->builder, build_is_outside(ir, last, guard), "");
}

static bool straddles_lines(const struct access *access, const struct pattern *pattern)
{
    return access->w->target->has_scatters && access->is_private && !is_volatile(access->instruction) &&
           pattern->is_permutation && pattern->length == LANES && access->bytes >= 4 && pattern->skew &&
           pattern->skew % access->bytes == 0;
}

/* With AVX-512 a register is a cache line, so each of s[t - 1] would lie in two, and wait for the stores that have just
 * filled them. It is shifted out of whole lines instead. Each holds some of the row, so no other page is touched. */
static LLVMValueRef load_whole_lines(const struct access *access, LLVMValueRef start, const struct pattern *pattern)
{
    const struct ir *ir = access->w->ir;
    unsigned length = CACHE_LINE_BYTES / access->bytes, count = LANES / length;
    LLVMValueRef lines[LANES], places = consecutive_numbers(ir, pattern->skew / access->bytes, length);
    for (int64_t i = 0; i <= count; i++)
        lines[i] = like_original(access, build_load(ir, LLVMVectorType(access->type, length),
                                                    build_offset(ir, start, i * CACHE_LINE_BYTES - pattern->skew)));
    for (unsigned i = 0; i < count; i++)
        lines[i] = LLVMBuildShuffleVector(ir->builder, lines[i], lines[i + 1], places, "");
    return build_shuffle(ir, join_rows(ir, lines, count), NULL, pattern->elements, LANES);
}

static LLVMValueRef load_unmasked(const struct access *access, LLVMValueRef start, const struct pattern *pattern)
{
    const struct ir *ir = access->w->ir;
    if (pattern->span == 1)
        return build_splat(ir, like_original(access, build_load(ir, access->type, start)), pattern->length);
    if (access->bytes < 4 && pattern->span != padded_count(pattern->span))
        return load_in_halves(access, start, pattern);
    if (straddles_lines(access, pattern))
        return load_whole_lines(access, start, pattern);
    LLVMValueRef span = like_original(access, build_load(ir, LLVMVectorType(access->type, pattern->span), start));
    return build_shuffle(ir, span, NULL, pattern->elements, pattern->length);
}

static LLVMValueRef load_masked(const struct access *access, LLVMValueRef start, const struct pattern *pattern)
{
    const struct ir *ir = access->w->ir;
    LLVMTypeRef type = LLVMVectorType(access->type, pattern->span);
    LLVMValueRef mask = mask_in_memory_order(access->w, pattern);
    LLVMValueRef span = build_overloaded(ir, "llvm.masked.load", TYPES(type, ir->pointer),
                                         VALUES(start, constant(ir->i32, 1), mask, LLVMConstNull(type)));
    return build_shuffle(ir, span, NULL, pattern->elements, pattern->length);
}

static LLVMValueRef load_row(const struct access *access, LLVMValueRef start, const struct pattern *pattern)
{
    const struct ir *ir = access->w->ir;
    if (pattern->span > 1 && !is_full(access->w->mask) && !access->is_private)
        return load_masked(access, start, pattern);
    bool must_choose = may_reach_guard(access, pattern) && can_mask_row(access, pattern);
    /* AVX-512's masked loads take nothing from stores that are still on their way. */
    if (must_choose && (access->w->version->geometry.is_compact || !access->w->target->has_scatters))
        return load_masked(access, start, pattern);
    start = safe_for_row(access, start, pattern->row, LANES / pattern->length);
    if (!must_choose)
        return load_unmasked(access, start, pattern);
    struct choice choice = begin_if(ir, build_has_room(access, start, pattern), LIKELY);
    begin_else(ir, &choice, load_unmasked(access, start, pattern));
    return end_if(ir, &choice, load_masked(access, start, pattern));
}

static void build_masked_store(const struct ir *ir, LLVMValueRef span, LLVMValueRef start, LLVMValueRef mask)
{
    build_overloaded(ir, "llvm.masked.store", TYPES(LLVMTypeOf(span), ir->pointer),
                     VALUES(span, start, constant(ir->i32, 1), mask));
}

/* Masked stores are slow on some CPUs, and nobody else can write private bytes meanwhile. */
static void build_blended_store(const struct access *access, LLVMValueRef span, LLVMValueRef start, LLVMValueRef mask)
{
    const struct ir *ir = access->w->ir;
    LLVMValueRef old = like_original(access, build_load(ir, LLVMTypeOf(span), start));
    like_original(access, build_store(ir, build_select(ir, mask, span, old), start));
}

static void store_row(const struct access *access, LLVMValueRef start, const struct pattern *pattern)
{
    struct widener *w = access->w;
    const struct ir *ir = w->ir;
    int64_t lanes[LONGEST_VECTOR];
    find_owners(pattern, lanes);
    for (unsigned i = 0; i < pattern->span; i++)
        lanes[i] = lanes[i] < 0 ? LANES : lanes[i];
    LLVMValueRef span = build_shuffle(ir, vector_of(w, operand(access->instruction, 0)), NULL, lanes, pattern->span);
    if (is_full(w->mask) && pattern->is_permutation) {
        like_original(access, build_store(ir, span, start));
        return;
    }
    LLVMValueRef mask = mask_in_memory_order(w, pattern);
    bool must_choose = may_reach_guard(access, pattern) && can_mask_row(access, pattern);
    if (!access->is_private || (must_choose && w->target->has_scatters)) {
        build_masked_store(ir, span, start, mask);
        return;
    }
    start = safe_for_row(access, start, pattern->row, LANES / pattern->length);
    if (!must_choose) {
        build_blended_store(access, span, start, mask);
        return;
    }
    struct choice choice = begin_if(ir, build_has_room(access, start, pattern), LIKELY);
    build_blended_store(access, span, start, mask);
    begin_else(ir, &choice, NULL);
    build_masked_store(ir, span, start, mask);
    end_if(ir, &choice, NULL);
}

LLVMValueRef access_rows(const struct access *access, const struct address *address)
{
    const struct widener *w = access->w;
    LLVMValueRef rows[MAX_ROWS] = {0};
    struct lookahead lookahead = look_ahead(access);
    int64_t last_start = 0;
    for (unsigned row = 0; row < address->rows; row++) {
        struct pattern pattern;
        find_pattern(access, address, row, &pattern);
        LLVMValueRef start = build_offset(w->ir, address->bases[row], pattern.start);
        bool repeats = row && address->bases[row] == address->bases[row - 1] && pattern.start == last_start;
        last_start = pattern.start;
        if (pattern.span > 1 && !repeats)
            prefetch_span(w->ir, lookahead, start, pattern.span * access->bytes);
        if (access->is_store)
            store_row(access, start, &pattern);
        else
            rows[row] = load_row(access, start, &pattern);
    }
    return access->is_store ? NULL : join_rows(w->ir, rows, address->rows);
}

/* Rows that cannot be masked must stop short of the guard behind shared memory. */
void require_room(const struct access *access, struct address *address)
{
    const struct ir *ir = access->w->ir;
    for (unsigned row = 0; row < address->rows; row++) {
        struct pattern pattern;
        find_pattern(access, address, row, &pattern);
        if (may_reach_guard(access, &pattern) && !can_mask_row(access, &pattern))
            address->holds =
                build_binary(ir, LLVMAnd, address->holds,
                             build_has_room(access, build_offset(ir, address->bases[row], pattern.start), &pattern));
    }
}
