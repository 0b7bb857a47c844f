/* quad_pairs.c: mma.sync.m8n8k4 on halves, which is four products. Lanes 4q to 4q + 3 and those 16 further on make the
 * q-th, and each of these two quads holds four lines of every matrix.
 *
 * The H100 has no such instruction, so this is not the tensor core's arithmetic: it adds floats as IEEE does, in the
 * order of the code that ptxas makes. */
#include "emu/lower/front/ptx/matrix.h"

#include "emu/include/cushim/math_library.h"

#include <string.h>

enum { SIDE = 4, SUMS = 8, QUAD_BITS = 12, UPPER_QUAD = 16 };

/* What a quad holds in two registers, by line and by place in it. */
struct square {
    LLVMValueRef halves[SIDE][SIDE];
};

/* A line or a place: `number`, and these bits of the lane's own. */
struct position {
    unsigned number, lane_bits;
};

static LLVMValueRef bits_of_lane(const struct ir *ir, unsigned bits)
{
    return build_with_constant(ir, LLVMAnd, build_read_register(ir, CUSHIM_LANE), bits);
}

/* Each lane holds a line, or else one place of every line. */
static struct square fetch_square(const struct translator *t, const LLVMValueRef *registers, LLVMValueRef first_lane,
                                  bool is_by_lines)
{
    struct square square;
    for (unsigned lane = 0; lane < SIDE; lane++)
        for (unsigned i = 0; i < SIDE; i += 2) {
            LLVMValueRef pair =
                from_lane(t->ir, registers[i / 2], build_with_constant(t->ir, LLVMAdd, first_lane, lane));
            for (unsigned j = i; j < i + 2; j++)
                square.halves[is_by_lines ? lane : j][is_by_lines ? j : lane] = extract_part(t, pair, 16, j % 2);
        }
    return square;
}

static LLVMValueRef pick_half(const struct ir *ir, const struct square *square, struct position line,
                              struct position place)
{
    struct position *open = line.lane_bits ? &line : &place;
    unsigned bit = open->lane_bits & -open->lane_bits;
    if (!bit)
        return square->halves[line.number][place.number];
    open->lane_bits -= bit;
    LLVMValueRef without = pick_half(ir, square, line, place);
    open->number += bit;
    LLVMValueRef with = pick_half(ir, square, line, place);
    return build_select(ir, build_is_nonzero(ir, bits_of_lane(ir, bit)), with, without);
}

static LLVMValueRef pick_real(const struct translator *t, const struct square *square, struct position line,
                              struct position place)
{
    return decode_real(t, &ptx_f16, pick_half(t->ir, square, line, place));
}

/* All are exact. */
static void multiply_lines(const struct translator *t, const struct square *a, struct position row,
                           const struct square *b, struct position column, LLVMValueRef products[SIDE])
{
    for (unsigned k = 0; k < SIDE; k++) {
        LLVMValueRef left = pick_real(t, a, row, (struct position){k, 0});
        products[k] = build_binary(t->ir, LLVMFMul, left, pick_real(t, b, column, (struct position){k, 0}));
    }
}

static LLVMValueRef sum_to_half(const struct translator *t, const LLVMValueRef products[SIDE], LLVMValueRef addend)
{
    const struct ir *ir = t->ir;
    LLVMValueRef first = build_binary(ir, LLVMFAdd, build_binary(ir, LLVMFAdd, products[0], products[1]), addend);
    LLVMValueRef sum = build_binary(ir, LLVMFAdd, first, build_binary(ir, LLVMFAdd, products[2], products[3]));
    return encode_real(t, &ptx_f16, sum, CUSHIM_ROUND_NEAREST);
}

static LLVMValueRef sum_to_float(const struct translator *t, const LLVMValueRef products[SIDE], LLVMValueRef addend)
{
    const struct ir *ir = t->ir;
    LLVMValueRef total = LLVMConstNull(ir->f32);
    for (unsigned k = 0; k < SIDE; k++)
        total = build_binary(ir, LLVMFAdd, total, products[k]);
    LLVMValueRef sum = build_binary(ir, LLVMFAdd, total, addend);
    LLVMValueRef bits = build_cast(ir, LLVMBitCast, sum, ir->i32), kept = build_cast(ir, LLVMBitCast, addend, ir->i32);
    /* -ftz must spare a subnormal addend, which shows only if it is all there is. */
    LLVMValueRef is_alone =
        build_binary(ir, LLVMAnd, LLVMBuildFCmp(ir->builder, LLVMRealOEQ, total, LLVMConstNull(ir->f32), ""),
                     build_compare(ir, LLVMIntNE, kept, constant(ir->i32, UINT32_C(1) << 31)));
    return build_select(ir, build_is_nan(t, sum), constant(ir->i32, INT32_MAX), build_select(ir, is_alone, kept, bits));
}

/* That of a comes first. */
static bool take_is_by_rows(struct translator *t)
{
    FOR_EACH (modifier, t->modifiers)
        if (strcmp(modifier, "col") == 0 || strcmp(modifier, "row") == 0)
            return take_modifier(t, modifier) && *modifier == 'r';
    reject_instruction(t);
}

void multiply_in_quad_pairs(struct translator *t)
{
    const struct ir *ir = t->ir;
    bool a_is_by_lines = take_is_by_rows(t), b_is_by_lines = !take_is_by_rows(t);
    const struct ptx_type *d_type = take_type(t), *a_type = take_type(t), *b_type = take_type(t),
                          *c_type = take_type(t);
    bool takes_halves = c_type == &ptx_f16, gives_halves = d_type == &ptx_f16;
    if (a_type != &ptx_f16 || b_type != &ptx_f16 || (!takes_halves && c_type != &ptx_f32) ||
        (gives_halves ? !takes_halves : d_type != &ptx_f32))
        reject_instruction(t);
    LLVMValueRef a_registers[2], b_registers[2], c[SUMS], d[SUMS];
    read_sources(t, 1, &ptx_b32, a_registers, 2);
    read_sources(t, 2, &ptx_b32, b_registers, 2);
    read_sources(t, 3, &ptx_b32, c, takes_halves ? SUMS / 2 : SUMS);

    LLVMValueRef own_quad = bits_of_lane(ir, QUAD_BITS | UPPER_QUAD);
    struct square a = fetch_square(t, a_registers, own_quad, a_is_by_lines);
    for (unsigned first = 0; first < SUMS; first += SIDE) {
        LLVMValueRef quad = build_with_constant(ir, LLVMAdd, bits_of_lane(ir, QUAD_BITS), first ? UPPER_QUAD : 0);
        struct square b = fetch_square(t, b_registers, quad, b_is_by_lines), addends;
        if (takes_halves && !gives_halves)
            addends = fetch_square(t, &c[first / 2], own_quad, true);
        /* A lane has a row of halves, but pairs of floats from two rows. */
        for (unsigned i = first; i < first + SIDE; i++) {
            struct position row = gives_halves ? (struct position){0, 3} : (struct position){i & 2, 1};
            struct position column = gives_halves ? (struct position){i & 3, 0} : (struct position){i & 1, 2};
            LLVMValueRef products[SIDE];
            multiply_lines(t, &a, row, &b, column, products);
            if (gives_halves)
                d[i] = sum_to_half(t, products, decode_real(t, &ptx_f16, extract_part(t, c[i / 2], 16, i % 2)));
            else
                d[i] = sum_to_float(
                    t, products, takes_halves ? pick_real(t, &addends, row, column) : decode_real(t, &ptx_f32, c[i]));
        }
    }
    for (size_t i = 0; gives_halves && i < SUMS / 2; i++)
        d[i] = pack_parts(t, &d[2 * i], 2);
    write_results(t, &ptx_b32, d, gives_halves ? SUMS / 2 : SUMS);
}
