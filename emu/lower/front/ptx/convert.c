/* convert.c: moves and conversions. */
#include "emu/include/cushim/math_library.h"
#include "emu/lower/front/ptx/translator.h"
#include "emu/lower/scalar/flush.h"

/* A tf32 is a float whose low bits are zero. */
enum { TF32_DROPPED_BITS = 13 };

struct conversion {
    const struct ptx_type *to, *from; /* of one element */
    int rounding, integral_rounding;  /* an enum cushim_rounding, or negative */
    bool ties_away, flushes, saturates, rectifies, stays_finite;
};

void translate_mov(struct translator *t)
{
    const struct ptx_type *type = take_type(t);
    unsigned count = take_vector_length(t);
    LLVMValueRef values[MAX_VECTOR];
    read_sources(t, 1, type, values, count);
    write_results(t, type, values, count);
}

static LLVMValueRef convert_integer(const struct translator *t, const struct conversion *c, LLVMValueRef value)
{
    if (c->saturates) {
        unsigned wider = c->from->bits > c->to->bits ? c->from->bits : c->to->bits;
        value = saturate_to(t, c->to, extend_as(t, c->from, value, 2 * wider));
    }
    return extend_as(t, c->from, value, c->to->bits);
}

static LLVMValueRef real_to_integer(const struct translator *t, const struct conversion *c, LLVMValueRef real)
{
    const struct ir *ir = t->ir;
    if (c->integral_rounding < 0)
        reject_instruction(t);
    const struct ptx_type *wide = c->to->bits < 32 ? &ptx_s32 : c->to;
    const char *name = format_string("cushim_%s_to_%s", c->from == &ptx_f64 ? "f64" : "f32", wide->name);
    LLVMValueRef value =
        build_call(ir, name, integer_of_width(t, wide->bits), VALUES(real, constant(ir->i32, c->integral_rounding)));
    if (wide == c->to)
        return value;
    value = extract_part(t, saturate_to(t, c->to, value), c->to->bits, 0);
    /* As in the wider conversions from double, NaN gives the top bit. */
    LLVMValueRef top_bit = constant(LLVMTypeOf(value), 1U << (c->to->bits - 1));
    return c->from == &ptx_f64 ? build_select(ir, build_is_nan(t, real), top_bit, value) : value;
}

static LLVMValueRef integer_to_real(const struct translator *t, const struct conversion *c, LLVMValueRef value)
{
    const struct ir *ir = t->ir;
    if (c->rounding < 0 || c->to->bits < 16 || c->to == &ptx_tf32)
        reject_instruction(t);
    const struct ptx_type *wide =
        cushim_ptx_integer_type(c->from->kind, c->to != &ptx_f64 && c->from->bits < 64 ? 32 : 64);
    const char *name = format_string("cushim_%s_to_%s", wide->name, c->to->name);
    LLVMTypeRef result = c->to == &ptx_f64 ? ir->f64 : c->to == &ptx_f32 ? ir->f32 : ir->i32;
    value =
        build_call(ir, name, result, VALUES(extend_as(t, c->from, value, wide->bits), constant(ir->i32, c->rounding)));
    return result == ir->i32 ? decode_real(t, c->to, extract_part(t, value, 16, 0)) : value;
}

static LLVMValueRef round_to_tf32(const struct translator *t, const struct conversion *c, LLVMValueRef real)
{
    enum { HALF = 1 << (TF32_DROPPED_BITS - 1) };
    const struct ir *ir = t->ir;
    LLVMValueRef bits = build_cast(ir, LLVMBitCast, real, ir->i32), rounded = bits;
    if (c->ties_away) {
        rounded = build_with_constant(ir, LLVMAdd, bits, HALF);
    } else if (c->rounding == CUSHIM_ROUND_NEAREST) {
        LLVMValueRef odd = build_resize(ir, extract_part(t, bits, 1, TF32_DROPPED_BITS), ir->i32);
        rounded = build_binary(ir, LLVMAdd, build_with_constant(ir, LLVMAdd, bits, HALF - 1), odd);
    } else if (c->rounding != CUSHIM_ROUND_ZERO) {
        reject_instruction(t);
    }
    rounded = build_select(ir, build_is_nan(t, real), c->ties_away ? bits : constant(ir->i32, INT32_MAX), rounded);
    return build_with_constant(ir, LLVMAnd, rounded, UINT64_MAX << TF32_DROPPED_BITS);
}

/* The largest finite number lies just below infinity. With .rna the GPU takes the same step down from a NaN. */
static LLVMValueRef keep_finite(const struct translator *t, const struct conversion *c, LLVMValueRef bits)
{
    const struct ir *ir = t->ir;
    LLVMValueRef magnitude = build_with_constant(ir, LLVMAnd, bits, UINT64_MAX >> (65 - c->to->bits));
    LLVMValueRef infinity = constant(LLVMTypeOf(bits), infinity_bits(c->to));
    LLVMValueRef too_large = build_compare(ir, c->ties_away ? LLVMIntUGE : LLVMIntEQ, magnitude, infinity);
    uint64_t step = c->to == &ptx_tf32 ? 1 << TF32_DROPPED_BITS : 1;
    return build_select(ir, too_large, build_with_constant(ir, LLVMSub, bits, step), bits);
}

static LLVMValueRef real_to_real(const struct translator *t, const struct conversion *c, LLVMValueRef real)
{
    static const char *const to_integral[] = {"llvm.roundeven", "llvm.trunc", "llvm.floor", "llvm.ceil"};
    if (c->integral_rounding >= 0)
        real = build_intrinsic(t->ir, to_integral[c->integral_rounding], VALUES(real));
    if (c->saturates || c->rectifies)
        real = c->saturates ? clamp_to_unit(t, real) : clamp_negative(t, real);
    LLVMValueRef bits =
        c->to == &ptx_tf32 ? round_to_tf32(t, c, real) : encode_real(t, c->to, real, c->rounding < 0 ? 0 : c->rounding);
    if (c->stays_finite && c->to->bits > 8)
        bits = keep_finite(t, c, bits);
    return c->flushes && c->to == &ptx_f32 ? flush_bits(t, c->to, bits) : bits;
}

/* .ftz is a step of float arithmetic, which also makes the one NaN. A conversion to half leaves it out. */
static LLVMValueRef read_real(const struct translator *t, const struct conversion *c, LLVMValueRef bits)
{
    const struct ir *ir = t->ir;
    LLVMValueRef real = decode_real(t, c->from, bits);
    if (!c->flushes || c->from == &ptx_f64 || c->to == &ptx_f16)
        return real;
    return build_select(ir, build_is_nan(t, real), LLVMConstBitCast(constant(ir->i32, INT32_MAX), ir->f32),
                        build_flushed(ir, real));
}

static LLVMValueRef convert(const struct translator *t, const struct conversion *c, LLVMValueRef value)
{
    if (c->from->kind != KIND_REAL)
        return c->to->kind == KIND_REAL ? real_to_real(t, c, integer_to_real(t, c, value))
                                        : convert_integer(t, c, value);
    bool has_subnormals = needs_sparing(t, c->from) || (c->from == &ptx_f64 && needs_sparing(t, c->to));
    LLVMValueRef call = begin_sparing(t, has_subnormals && (!c->flushes || c->to == &ptx_f16),
                                      integer_of_width(t, c->to->bits), &value, 1);
    value = read_real(t, c, value);
    return end_sparing(t, call, c->to->kind == KIND_REAL ? real_to_real(t, c, value) : real_to_integer(t, c, value));
}

static const struct ptx_type *take_number_type(struct translator *t)
{
    const struct ptx_type *type = take_type(t);
    if (!(type->kind & (KIND_SIGNED | KIND_UNSIGNED | KIND_REAL)))
        reject_instruction(t);
    return type;
}

void translate_cvt(struct translator *t)
{
    const struct ptx_type *to = take_number_type(t), *from = take_number_type(t);
    struct conversion c = {.to = to->element, .from = from->element};
    c.rounding = take_choice(t, "rn rz rm rp");
    c.integral_rounding = take_choice(t, "rni rzi rmi rpi");
    c.ties_away = to == &ptx_tf32 && take_modifier(t, "rna");
    c.flushes = take_modifier(t, "ftz");
    c.saturates = take_modifier(t, "sat");
    c.rectifies = take_modifier(t, "relu");
    c.stays_finite = take_modifier(t, "satfinite");

    /* A pair comes from a pair, or from two operands, the upper first. */
    unsigned count = elements_in(to);
    LLVMValueRef results[2];
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef value = elements_in(from) > 1 ? extract_part(t, read_source(t, 1, from), c.from->bits, i)
                                                   : read_source(t, count - i, from);
        results[i] = convert(t, &c, value);
    }
    write_result(t, to, pack_parts(t, results, count));
}

void translate_cvt_pack(struct translator *t)
{
    const struct ir *ir = t->ir;
    const struct ptx_type *to = take_number_type(t);
    take_type(t);
    require_choice(t, "sat");
    if (to->bits > 16)
        reject_instruction(t);
    LLVMValueRef parts[2];
    for (unsigned i = 0; i < 2; i++)
        parts[i] = extract_part(t, saturate_to(t, to, read_source(t, 2 - i, &ptx_s32)), to->bits, 0);
    LLVMValueRef word = build_resize(ir, pack_parts(t, parts, 2), ir->i32);
    if (to->bits < 16) {
        take_type(t);
        LLVMValueRef rest = build_with_constant(ir, LLVMShl, read_source(t, 3, &ptx_b32), UINT64_C(2) * to->bits);
        word = build_binary(ir, LLVMOr, word, rest);
    }
    write_result(t, &ptx_b32, word);
}
