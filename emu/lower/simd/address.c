/* address.c: an address as a base for each row and known offsets from it, even where its shape is varying.
 *
 *     &a[(long)(t + n)]      is a + 4 * (t0 + n) + 0, 4, 8 ..., provided that t + n wraps between no two lanes
 *     &a[f(t)]               is guessed to be a + 4 * f(t0) + 0, 4, 8 ..., which holds if f(t) - f(t0) is 0, 1, 2 ...
 *
 * t0 is the first lane's t. The caller tests each condition at run time, and falls back on scattered access. */
#include "emu/lower/ir/offsets.h"
#include "emu/lower/scalar/alignment.h"
#include "emu/lower/scalar/shared.h"
#include "emu/lower/simd/access.h"

static bool is_frame(LLVMValueRef root)
{
    return primitive_of(root) == PRIMITIVE_LOCAL;
}

bool points_to_local(LLVMValueRef pointer)
{
    return all_roots_are(pointer, is_frame);
}

bool is_private(LLVMValueRef pointer)
{
    return points_to_shared(pointer) || points_to_local(pointer);
}

LLVMValueRef private_origin(const struct widener *w, LLVMValueRef pointer)
{
    return points_to_shared(pointer) ? w->window : w->locals;
}

LLVMValueRef build_distance(const struct ir *ir, LLVMValueRef from, LLVMValueRef to)
{
    return build_binary(ir, LLVMSub, build_cast(ir, LLVMPtrToInt, to, ir->i64),
                        build_cast(ir, LLVMPtrToInt, from, ir->i64));
}

bool is_part_of_address(LLVMValueRef value)
{
    return opcode_of(value) == LLVMGetElementPtr ||
           (HAS_OPCODE(value, LLVMSExt, LLVMZExt) && integer_bits(LLVMTypeOf(value)) == 64);
}

static bool is_varying(const struct widener *w, LLVMValueRef value)
{
    return shape_of(w->region, value).level == VARYING;
}

static bool is_extension(LLVMValueRef value)
{
    return HAS_OPCODE(value, LLVMSExt, LLVMZExt) && integer_bits(LLVMTypeOf(value)) == 64 &&
           integer_bits(LLVMTypeOf(operand(value, 0))) == 32;
}

static bool is_scaling(LLVMValueRef value)
{
    return HAS_OPCODE(value, LLVMMul, LLVMShl) && LLVMIsAConstantInt(operand(value, 1));
}

/* Whether an i64 is a sum of known shapes and of extensions of known shapes. */
static bool is_linear(const struct widener *w, LLVMValueRef value, unsigned depth)
{
    if (!is_varying(w, value))
        return true;
    if (is_extension(value))
        return !is_varying(w, operand(value, 0));
    return depth && (HAS_OPCODE(value, LLVMAdd, LLVMSub) || is_scaling(value)) &&
           is_linear(w, operand(value, 0), depth - 1) && is_linear(w, operand(value, 1), depth - 1);
}

static enum outlook worse(enum outlook a, enum outlook b)
{
    return MAX(a, b);
}

/* What was read from memory seldom has a stride, and an index times a run-time size seldom has that of 1. */
static enum outlook outlook_of(const struct widener *w, LLVMValueRef value, unsigned depth)
{
    LLVMOpcode opcode = opcode_of(value);
    if (!depth || !is_varying(w, value))
        return PROMISING;
    if (opcode == LLVMLoad)
        return HOPELESS;
    if (opcode == LLVMMul &&
        (shape_of(w->region, operand(value, 0)).offsets || shape_of(w->region, operand(value, 1)).offsets))
        return DOUBTFUL;
    enum outlook outlook = PROMISING;
    if (HAS_OPCODE(value, LLVMPHI, LLVMAdd, LLVMSub, LLVMMul, LLVMShl, LLVMSExt, LLVMZExt, LLVMTrunc,
                   LLVMGetElementPtr))
        for (int i = 0; i < LLVMGetNumOperands(value); i++)
            outlook = worse(outlook, outlook_of(w, operand(value, i), depth - 1));
    return outlook;
}

static void note_unknown(const struct widener *w, struct unknown *unknown, LLVMValueRef value)
{
    bool is_one_too_many = unknown->value || offset_bits(LLVMTypeOf(value)) < 32;
    unknown->outlook = worse(unknown->outlook, is_one_too_many ? HOPELESS : outlook_of(w, value, DEEPEST_ADDRESS));
    unknown->value = value;
}

struct unknown find_unknown(const struct widener *w, LLVMValueRef pointer)
{
    struct unknown unknown = {.step = 1};
    for (; is_varying(w, pointer) && opcode_of(pointer) == LLVMGetElementPtr; pointer = operand(pointer, 0))
        for (int i = 1; i < LLVMGetNumOperands(pointer); i++) {
            LLVMValueRef index = operand(pointer, i);
            if (LLVMTypeOf(index) != w->ir->i64 && !LLVMIsAConstant(index)) {
                unknown.outlook = HOPELESS;
            } else if (!is_linear(w, index, DEEPEST_ADDRESS)) {
                note_unknown(w, &unknown, is_extension(index) ? operand(index, 0) : index);
                unknown.step = term_of(w->ir, pointer, i).scale == 1 ? known_factor(unknown.value) : 1;
            }
        }
    if (is_varying(w, pointer))
        note_unknown(w, &unknown, pointer);
    return unknown;
}

struct guess {
    const struct widener *w;
    LLVMValueRef unknown;
    int64_t stride;
    bool build;
    bool is_small; /* the memory is, so only the low 32 bits of a place in it matter */
    bool may_wrap; /* and the bits above those may be wrong */
    LLVMValueRef holds;
};

static void require(struct guess *guess, LLVMValueRef condition)
{
    guess->holds = build_binary(guess->w->ir, LLVMAnd, guess->holds, condition);
}

struct address in_rows(struct address address, unsigned rows)
{
    for (; address.rows < rows; address.rows++)
        address.bases[address.rows] = address.bases[0];
    return address;
}

static struct address of_known(const struct guess *guess, LLVMValueRef value)
{
    struct shape shape = shape_of(guess->w->region, value);
    struct address known = {
        .rows = base_count(guess->w, shape), .known_bits = shape.known_bits, .residue = shape.residue};
    for (unsigned lane = 0; lane < LANES; lane++)
        known.offsets[lane] = offset_at(shape, lane);
    for (unsigned row = 0; guess->build && row < known.rows; row++)
        known.bases[row] = base_of(guess->w, value, row);
    return known;
}

/* Takes each row's first lane for its base. That may be an inactive lane, which at worst spoils the guess. */
static struct address of_unknown(struct guess *guess, LLVMValueRef value)
{
    const struct widener *w = guess->w;
    const struct ir *ir = w->ir;
    struct address guessed = {.rows = w->version->geometry.rows};
    unsigned length = LANES / guessed.rows;
    for (unsigned lane = 0; lane < LANES; lane++)
        guessed.offsets[lane] = lane % length * guess->stride;
    if (!guess->build)
        return guessed;

    LLVMValueRef vector = LLVMBuildFreeze(ir->builder, vector_of(w, value), "");
    for (unsigned row = 0; row < guessed.rows; row++)
        guessed.bases[row] =
            LLVMBuildExtractElement(ir->builder, vector, constant(ir->i32, (uint64_t)row * length), "");
    LLVMValueRef expected = build_vector(
        w, guessed.bases, (struct shape){.level = guessed.rows > 1 ? PER_ROW : PER_WARP, .offsets = guessed.offsets});
    LLVMValueRef wrong = vector_to_bits(w, build_compare(ir, LLVMIntNE, vector, expected));
    require(guess, LLVMBuildIsNull(ir->builder, build_binary(ir, LLVMAnd, wrong, w->mask), ""));
    return guessed;
}

static struct address of_integer(struct guess *guess, LLVMValueRef value);

static uint64_t apply(LLVMOpcode opcode, uint64_t a, uint64_t b, uint64_t factor)
{
    return opcode == LLVMAdd ? a + b : opcode == LLVMSub ? a - b : opcode == LLVMMul ? a * factor : a << factor % 64;
}

/* A multiplication or shift is by `factor`. */
static struct address combine(const struct guess *guess, LLVMOpcode opcode, struct address left, struct address right,
                              uint64_t factor)
{
    for (unsigned lane = 0; lane < LANES; lane++)
        left.offsets[lane] = (int64_t)apply(opcode, left.offsets[lane], right.offsets[lane], factor);
    left.residue = apply(opcode, left.residue, right.residue, factor);
    left.known_bits = opcode == LLVMAdd || opcode == LLVMSub
                          ? MIN(left.known_bits, right.known_bits)
                          : known_bits_of_product(left.known_bits, (int64_t)apply(opcode, 1, 0, factor));
    left = in_rows(left, right.rows);
    right = in_rows(right, left.rows);
    for (unsigned row = 0; guess->build && row < left.rows; row++)
        left.bases[row] = build_binary(guess->w->ir, opcode, left.bases[row], right.bases[row]);
    return left;
}

static void require_no_wrap(struct guess *guess, const struct address *index, bool is_signed)
{
    const struct ir *ir = guess->w->ir;
    int64_t lowest = 0, highest = 0;
    for (unsigned lane = 0; lane < LANES; lane++) {
        lowest = MIN(lowest, index->offsets[lane]);
        highest = MAX(highest, index->offsets[lane]);
    }
    uint64_t bias = (uint64_t)lowest + (is_signed ? UINT64_C(1) << 31 : 0);
    for (unsigned row = 0; row < index->rows; row++) {
        LLVMValueRef first = build_with_constant(ir, LLVMAdd, index->bases[row], bias);
        /* The base is one of the lanes or between them, so it is on their side of the wrap. */
        require(guess, build_compare(ir, LLVMIntULE, first, constant(ir->i32, UINT32_MAX - (highest - lowest))));
    }
}

/* A sum that cannot overflow in the active lanes is extended term by term, as its terms are seldom near a wrap. */
static struct address of_extended(struct guess *guess, LLVMValueRef word, bool is_signed, unsigned depth)
{
    struct shape shape = shape_of(guess->w->region, word);
    bool is_safe = guess->is_small || stays_within(shape, 31);
    guess->may_wrap |= guess->is_small && !stays_within(shape, 31);
    if (!is_safe && depth && HAS_OPCODE(word, LLVMAdd, LLVMSub) && (is_signed ? LLVMGetNSW(word) : LLVMGetNUW(word)) &&
        !is_varying(guess->w, word) && !is_varying(guess->w, operand(word, 0)) &&
        !is_varying(guess->w, operand(word, 1))) {
        struct address left = of_extended(guess, operand(word, 0), is_signed, depth - 1);
        return combine(guess, opcode_of(word), left, of_extended(guess, operand(word, 1), is_signed, depth - 1), 0);
    }
    struct address index = of_integer(guess, word);
    if (guess->build && !is_safe)
        require_no_wrap(guess, &index, is_signed);
    for (unsigned row = 0; guess->build && row < index.rows; row++)
        index.bases[row] =
            build_cast(guess->w->ir, is_signed ? LLVMSExt : LLVMZExt, index.bases[row], guess->w->ir->i64);
    return index;
}

static struct address of_integer(struct guess *guess, LLVMValueRef value)
{
    if (!is_varying(guess->w, value))
        return of_known(guess, value);
    if (value == guess->unknown)
        return of_unknown(guess, value);
    if (is_extension(value))
        return of_extended(guess, operand(value, 0), opcode_of(value) == LLVMSExt || LLVMGetNNeg(value),
                           DEEPEST_ADDRESS);
    assert(HAS_OPCODE(value, LLVMAdd, LLVMSub) || is_scaling(value));
    struct address left = of_integer(guess, operand(value, 0)), right = of_integer(guess, operand(value, 1));
    return combine(guess, opcode_of(value), left, right,
                   is_scaling(value) ? LLVMConstIntGetZExtValue(operand(value, 1)) : 0);
}

static struct address of_pointer(struct guess *guess, LLVMValueRef pointer)
{
    const struct ir *ir = guess->w->ir;
    if (!is_varying(guess->w, pointer))
        return of_known(guess, pointer);
    if (pointer == guess->unknown)
        return of_unknown(guess, pointer);

    struct address sum = of_pointer(guess, operand(pointer, 0));
    for (int i = 1; i < LLVMGetNumOperands(pointer); i++) {
        struct term term = term_of(ir, pointer, i);
        struct address index = of_integer(guess, term.value);
        for (unsigned lane = 0; lane < LANES; lane++)
            sum.offsets[lane] = (int64_t)((uint64_t)sum.offsets[lane] + (uint64_t)index.offsets[lane] * term.scale);
        sum.residue += index.residue * term.scale;
        sum.known_bits = MIN(sum.known_bits, known_bits_of_product(index.known_bits, term.scale));
        sum = in_rows(sum, index.rows);
        index = in_rows(index, sum.rows);
        for (unsigned row = 0; guess->build && row < sum.rows; row++)
            sum.bases[row] = build_scaled(ir, sum.bases[row], index.bases[row], term.scale);
    }
    return sum;
}

static bool has_small_offsets(const struct address *address)
{
    const int64_t limit = INT64_C(1) << 30;
    for (unsigned lane = 0; lane < LANES; lane++)
        if (address->offsets[lane] < -limit || address->offsets[lane] > limit)
            return false;
    return true;
}

static LLVMValueRef within_32_bits_of(const struct ir *ir, LLVMValueRef origin, LLVMValueRef pointer)
{
    return build_element(ir, ir->i8, origin, build_resize(ir, build_distance(ir, origin, pointer), ir->i32));
}

struct address guess_address(const struct widener *w, LLVMValueRef pointer, int64_t stride, bool build)
{
    struct guess guess = {
        .w = w,
        .unknown = find_unknown(w, pointer).value,
        .stride = stride,
        .is_small = is_private(pointer),
        .holds = constant(w->ir->i1, true),
    };
    struct address address = of_pointer(&guess, pointer);
    guess.is_small &= has_small_offsets(&address);
    guess.may_wrap = false;
    guess.build = build;
    address = of_pointer(&guess, pointer);
    for (unsigned row = 0; build && guess.may_wrap && row < address.rows; row++)
        address.bases[row] = within_32_bits_of(w->ir, private_origin(w, pointer), address.bases[row]);
    address.holds = guess.holds;
    return address;
}
