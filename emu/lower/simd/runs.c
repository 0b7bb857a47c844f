/* runs.c: widen an access whose lanes fall into a few runs of consecutive elements, as those of a tile's fragment do.
 *
 *     a[lane / 4 * n + lane % 4]      eight runs of four: lanes 0-3, 4-7 ...
 *     a[lane % 4 * n + lane / 4]      four runs of eight: lanes 0, 4 ... 28, then 1, 5 ... 29 ...
 *
 * Both indices are varying, as n is unknown. But lanes that multiply n by the same number get the same product, and so
 * differ by what is known. Each run is then one short vector access, at the address of its first lane. */
#include "emu/lower/ir/offsets.h"
#include "emu/lower/simd/access.h"

enum { MOST_RUNS = 8 };

/* Lane l holds what lane leaders[l] does, plus offsets[l]. A group's leader is its lowest lane. */
struct groups {
    unsigned leaders[LANES];
    uint64_t offsets[LANES];
};

/* An extension keeps its operand's offsets only if no lane has wrapped past its leader. */
struct wrap_test {
    LLVMValueRef word;
    bool is_signed;
    int64_t offsets[LANES];
};

struct search {
    const struct access *access;
    unsigned steps_left;
    unsigned functions; /* around the value at hand, other than sums and multiples */
    LIST(struct wrap_test) tests;
};

static struct groups all_apart(void)
{
    struct groups groups = {0};
    for (unsigned lane = 0; lane < LANES; lane++)
        groups.leaders[lane] = lane;
    return groups;
}

static struct groups by_shape(const struct widener *w, struct shape shape)
{
    struct groups groups;
    for (unsigned lane = 0; lane < LANES; lane++) {
        groups.leaders[lane] = lane - lane % (LANES / base_count(w, shape));
        groups.offsets[lane] = (uint64_t)offset_at(shape, lane) - (uint64_t)offset_at(shape, groups.leaders[lane]);
    }
    return groups;
}

/* Of a + factor * b. */
static struct groups add_scaled(struct groups a, struct groups b, uint64_t factor)
{
    struct groups sum;
    for (unsigned lane = 0; lane < LANES; lane++) {
        unsigned first = MAX(a.leaders[lane], b.leaders[lane]);
        while (a.leaders[first] != a.leaders[lane] || b.leaders[first] != b.leaders[lane])
            first++;
        sum.leaders[lane] = first;
        sum.offsets[lane] = a.offsets[lane] - a.offsets[first] + factor * (b.offsets[lane] - b.offsets[first]);
    }
    return sum;
}

/* Of any function of the value. */
static struct groups where_equal(struct groups groups)
{
    struct groups equal = {0};
    for (unsigned lane = 0; lane < LANES; lane++) {
        unsigned first = groups.leaders[lane];
        while (groups.leaders[first] != groups.leaders[lane] || groups.offsets[first] != groups.offsets[lane])
            first++;
        equal.leaders[lane] = first;
    }
    return equal;
}

static struct groups groups_of(struct search *search, LLVMValueRef value);

static struct groups of_extension(struct search *search, LLVMValueRef word, bool is_signed)
{
    const struct region *region = search->access->w->region;
    unsigned bits = integer_bits(LLVMTypeOf(word));
    if (stays_within(shape_of(region, word), bits - 1))
        return groups_of(search, word);
    if (search->steps_left && opcode_of(word) == LLVMAdd && (is_signed ? LLVMGetNSW(word) : LLVMGetNUW(word))) {
        search->steps_left--;
        struct groups left = of_extension(search, operand(word, 0), is_signed);
        return add_scaled(left, of_extension(search, operand(word, 1), is_signed), 1);
    }
    struct groups groups = groups_of(search, word);
    struct wrap_test test = {word, is_signed, {0}};
    uint64_t all_offsets = 0;
    for (unsigned lane = 0; lane < LANES; lane++) {
        test.offsets[lane] = (int64_t)groups.offsets[lane];
        all_offsets |= groups.offsets[lane];
    }
    if (bits != 32 || all_offsets > INT32_MAX)
        return where_equal(groups);
    /* A lane that wrapped would be far outside the block's own memory. */
    if (all_offsets && (!search->access->is_private || search->functions))
        APPEND(&search->tests, test);
    return groups;
}

static bool steps_uniformly(const struct region *region, LLVMValueRef value, LLVMValueRef phi)
{
    while (HAS_OPCODE(value, LLVMAdd, LLVMGetElementPtr)) {
        int moved = opcode_of(value) == LLVMAdd && is_uniform(shape_of(region, operand(value, 0)));
        for (int i = 0; i < LLVMGetNumOperands(value); i++)
            if (i != moved && !is_uniform(shape_of(region, operand(value, i))))
                return false;
        value = operand(value, moved);
    }
    return value == phi;
}

/* The whole warp is in the loop, and so in the same round. */
static struct groups of_phi(struct search *search, LLVMValueRef phi)
{
    const struct region *region = search->access->w->region;
    const struct node *header = node_of(&region->tree.cfg, phi);
    if (header->loop != header || header->predecessors.count != 2)
        return all_apart();
    struct node *const *from = header->predecessors.items;
    bool latch = is_back_edge(from[1], header);
    return steps_uniformly(region, incoming_from(phi, from[latch]->block), phi)
               ? groups_of(search, incoming_from(phi, from[!latch]->block))
               : all_apart();
}

static struct groups of_address(struct search *search, LLVMValueRef pointer)
{
    const struct ir *ir = search->access->w->ir;
    struct groups sum = groups_of(search, operand(pointer, 0));
    for (int i = 1; i < LLVMGetNumOperands(pointer); i++) {
        struct term term = term_of(ir, pointer, i);
        struct groups index = groups_of(search, term.value);
        sum = add_scaled(sum, LLVMTypeOf(term.value) == ir->i64 ? index : where_equal(index), term.scale);
    }
    return sum;
}

static struct groups of_any_function(struct search *search, LLVMValueRef value, unsigned first, unsigned second)
{
    search->functions++;
    struct groups left = where_equal(groups_of(search, operand(value, first)));
    struct groups right = where_equal(groups_of(search, operand(value, second)));
    search->functions--;
    return add_scaled(left, right, 0);
}

static struct groups groups_of(struct search *search, LLVMValueRef value)
{
    const struct widener *w = search->access->w;
    LLVMOpcode opcode = opcode_of(value);
    if (shape_of(w->region, value).level != VARYING)
        return by_shape(w, shape_of(w->region, value));
    if (!search->steps_left)
        return all_apart();
    search->steps_left--;
    if (opcode == LLVMGetElementPtr)
        return of_address(search, value);
    if (opcode == LLVMPHI)
        return of_phi(search, value);
    if (primitive_of(value) == PRIMITIVE_WARP_SHUFFLE)
        return of_any_function(search, value, 0, 2);
    if (!offset_bits(LLVMTypeOf(value)))
        return all_apart();
    if (opcode == LLVMSExt || opcode == LLVMZExt)
        return of_extension(search, operand(value, 0), opcode == LLVMSExt || LLVMGetNNeg(value));
    if (opcode == LLVMTrunc)
        return groups_of(search, operand(value, 0));
    if (opcode == LLVMAdd || opcode == LLVMSub) {
        struct groups left = groups_of(search, operand(value, 0));
        return add_scaled(left, groups_of(search, operand(value, 1)), opcode == LLVMAdd ? 1 : UINT64_MAX);
    }
    if ((opcode == LLVMMul || opcode == LLVMShl) && LLVMIsAConstantInt(operand(value, 1))) {
        uint64_t by = LLVMConstIntGetZExtValue(operand(value, 1));
        return add_scaled((struct groups){0}, groups_of(search, operand(value, 0)),
                          opcode == LLVMMul ? by : UINT64_C(1) << by % 64);
    }
    return LLVMIsABinaryOperator(value) ? of_any_function(search, value, 0, 1) : all_apart();
}

struct runs {
    unsigned count, length;
    int64_t lanes[LANES]; /* run by run, by rising address */
};

static int lane_beside(const struct groups *groups, int64_t lane, int64_t bytes)
{
    for (int other = 0; other < LANES; other++)
        if (groups->leaders[other] == groups->leaders[lane] &&
            groups->offsets[other] == groups->offsets[lane] + (uint64_t)bytes)
            return other;
    return -1;
}

/* Whether there are few, of one length, and each lane is in one. Lanes of unlike groups may still share an address. */
static bool find_runs(const struct groups *groups, int64_t bytes, struct runs *runs)
{
    uint32_t taken = 0;
    *runs = (struct runs){0};
    for (int first = 0; first < LANES; first++) {
        if (lane_beside(groups, first, -bytes) >= 0)
            continue;
        unsigned length = 0;
        for (int lane = first; lane >= 0; lane = lane_beside(groups, lane, bytes)) {
            if (taken >> lane & 1)
                return false;
            taken |= UINT32_C(1) << lane;
            runs->lanes[runs->count * runs->length + length++] = lane;
        }
        if (runs->count++ ? length != runs->length : length * MOST_RUNS < LANES)
            return false;
        runs->length = length;
    }
    return taken == UINT32_MAX;
}

/* Of stores to one place the last lane's must win, so runs that may overlap have to go in the lanes' order. */
static bool keeps_order(const struct runs *runs, const struct groups *groups)
{
    bool is_one_group = true, is_in_order = true;
    for (unsigned lane = 0; lane < LANES; lane++) {
        is_one_group &= groups->leaders[lane] == 0;
        is_in_order &= runs->lanes[lane] / runs->length == lane / runs->length;
    }
    return is_one_group || is_in_order;
}

/* As scalars where that is cheap, so that no vector of pointers is built. */
static LLVMValueRef value_in_lane(const struct widener *w, LLVMValueRef value, unsigned lane, unsigned depth)
{
    const struct ir *ir = w->ir;
    struct shape shape = shape_of(w->region, value);
    if (shape.level != VARYING) {
        LLVMValueRef base = base_of(w, value, lane * base_count(w, shape) / LANES);
        if (!offset_at(shape, lane))
            return base;
        return LLVMTypeOf(base) == ir->pointer ? build_offset(ir, base, offset_at(shape, lane))
                                               : build_with_constant(ir, LLVMAdd, base, offset_at(shape, lane));
    }
    if (!is_part_of_address(value) && !(depth && HAS_OPCODE(value, LLVMAdd, LLVMSub, LLVMMul, LLVMShl)))
        return LLVMBuildExtractElement(ir->builder, vector_of(w, value), constant(ir->i32, lane), "");
    SCOPED value_list operands = {0};
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        APPEND(&operands, value_in_lane(w, operand(value, i), lane, depth - !is_part_of_address(value)));
    return build_like(ir, value, operands.items, LLVMTypeOf(value));
}

static LLVMValueRef move_runs(const struct access *access, const struct runs *runs)
{
    const struct widener *w = access->w;
    const struct ir *ir = w->ir;
    LLVMValueRef moves[MOST_RUNS] = {0},
                 stored = access->is_store ? vector_of(w, operand(access->instruction, 0)) : NULL;
    for (size_t run = 0; run < runs->count; run++) {
        const int64_t *lanes = &runs->lanes[run * runs->length];
        LLVMValueRef start = value_in_lane(w, access->pointer, *lanes, DEEPEST_RUN_START);
        moves[run] = stored ? build_store(ir, build_shuffle(ir, stored, NULL, lanes, runs->length), start)
                            : build_load(ir, LLVMVectorType(access->type, runs->length), start);
        LLVMSetAlignment(moves[run], 1);
    }
    if (stored)
        return NULL;
    int64_t places[LANES];
    for (unsigned i = 0; i < LANES; i++)
        places[runs->lanes[i]] = i;
    return build_shuffle(ir, join_rows(ir, moves, runs->count), NULL, places, LANES);
}

static LLVMValueRef build_none_wraps(const struct search *search)
{
    const struct widener *w = search->access->w;
    const struct ir *ir = w->ir;
    LLVMValueRef wrapped = LLVMConstNull(wide_type(ir->i1));
    FOR_EACH (test, search->tests) {
        LLVMValueRef words = build_with_constant(ir, LLVMXor, vector_of(w, test.word), (uint32_t)test.is_signed << 31);
        wrapped = build_binary(ir, LLVMOr, wrapped,
                               build_compare(ir, LLVMIntULT, words, constant_vector(ir->i32, test.offsets, LANES)));
    }
    return LLVMBuildIsNull(ir->builder, vector_to_bits(w, wrapped), "");
}

bool access_as_runs(const struct access *access, LLVMValueRef *loaded)
{
    const struct widener *w = access->w;
    if (!is_full(w->mask) || !is_plain_element(access) || is_volatile(access->instruction) ||
        (!find_unknown(w, access->pointer).value && may_go_by_rows(access)))
        return false;
    struct search search = {.access = access, .steps_left = LONGEST_RUN_SEARCH};
    struct groups groups = groups_of(&search, access->pointer);
    struct runs runs;
    bool suits = find_runs(&groups, access->bytes, &runs) && (!access->is_store || keeps_order(&runs, &groups)) &&
                 (runs.length < LANES / w->version->geometry.rows || !may_go_by_rows(access));
    if (suits && search.tests.count) {
        struct choice choice = begin_if(w->ir, build_none_wraps(&search), LIKELY);
        begin_else(w->ir, &choice, move_runs(access, &runs));
        *loaded = end_if(w->ir, &choice, for_each_lane(access->w, access->instruction, repeat_in_lane, false));
    } else if (suits) {
        *loaded = move_runs(access, &runs);
    }
    CLEAR(&search.tests);
    return suits;
}
