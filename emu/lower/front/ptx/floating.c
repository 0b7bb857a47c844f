/* floating.c: arithmetic on double, float, half and bfloat16, alone or in pairs. */
#include "emu/include/cushim/math_library.h"
#include "emu/lower/front/ptx/translator.h"

#include <string.h>

enum { NO_ROUNDING = -1 };

struct real_operation {
    const struct ptx_type *type; /* of one element */
    int rounding;
    bool flushes, saturates, rectifies;
    bool flushes_itself;           /* an approximation with .ftz, or what -ftz's own pass will flush */
    bool is_arithmetic;            /* that pass knows it */
    const char *approximation;     /* the function that a division calls, or null */
    bool keeps_nan, on_magnitudes; /* min and max with .NaN and .xorsign.abs */
    LLVMValueRef bits[3], reals[3];
};

/* Returns a float or a double, or else the result's bits. */
typedef LLVMValueRef real_function(struct translator *t, const struct real_operation *op);

static LLVMValueRef finish_result(const struct translator *t, const struct real_operation *op, LLVMValueRef result)
{
    if (op->saturates || op->rectifies) {
        if (integer_bits(LLVMTypeOf(result)))
            result = decode_real(t, op->type, result);
        result = op->saturates ? clamp_to_unit(t, result) : clamp_negative(t, result);
    }
    if (!integer_bits(LLVMTypeOf(result)))
        result = encode_real(t, op->type, result, CUSHIM_ROUND_NEAREST);
    return op->flushes ? flush_bits(t, op->type, result) : result;
}

static void map_reals(struct translator *t, struct real_operation op, unsigned arity, real_function *function)
{
    const struct ptx_type *type = take_type(t);
    op.type = type->element;
    op.rounding = take_choice(t, op.type->bits == 16 ? "rn" : "rn rz rm rp");
    op.flushes = take_modifier(t, "ftz");
    /* That pass costs nothing where the CPU can flush. It comes after x * 1 has been folded, which is why mul.rn, the
     * way to ask for such a product, is not left to it. */
    if (op.flushes && op.is_arithmetic && t->others_flush && type == &ptx_f32 &&
        op.rounding == (arity == 3 ? CUSHIM_ROUND_NEAREST : NO_ROUNDING)) {
        op.flushes = false;
        op.flushes_itself = true;
    }
    op.saturates = take_modifier(t, "sat");
    op.rectifies = take_modifier(t, "relu");
    LLVMValueRef results[2];
    for (unsigned element = 0; element < elements_in(type); element++) {
        for (unsigned i = 0; i < arity; i++)
            op.bits[i] = extract_part(t, read_source(t, 1 + i, type), op.type->bits, element);
        LLVMValueRef call = begin_sparing(t, needs_sparing(t, type) && !op.flushes && !op.flushes_itself,
                                          integer_of_width(t, op.type->bits), op.bits, arity);
        for (unsigned i = 0; i < arity; i++) {
            op.bits[i] = op.flushes ? flush_bits(t, op.type, op.bits[i]) : op.bits[i];
            op.reals[i] = decode_real(t, op.type, op.bits[i]);
        }
        results[element] = end_sparing(t, call, finish_result(t, &op, function(t, &op)));
    }
    write_result(t, type, pack_parts(t, results, elements_in(type)));
}

static bool is_directed(const struct real_operation *op)
{
    return op->rounding > CUSHIM_ROUND_NEAREST;
}

static LLVMValueRef call_directed(const struct translator *t, const struct real_operation *op, const char *stem,
                                  LLVMValueRef *reals, size_t count)
{
    LLVMValueRef arguments[4];
    for (size_t i = 0; i < count; i++)
        arguments[i] = reals[i];
    arguments[count] = constant(t->ir->i32, op->rounding);
    const char *name = format_string("cushim_%s_%s", stem, op->type->name);
    return build_call(t->ir, name, LLVMTypeOf(reals[0]), arguments, count + 1);
}

static LLVMValueRef arithmetic(struct translator *t, const struct real_operation *op)
{
    LLVMValueRef a = op->reals[0], b = op->reals[1];
    if (is_directed(op)) {
        b = t->variant == LLVMFSub ? LLVMBuildFNeg(t->ir->builder, b, "") : b;
        return call_directed(t, op, t->variant == LLVMFMul ? "mul" : "add", VALUES(a, b));
    }
    LLVMValueRef result = build_binary(t->ir, t->variant, a, b);
    /* Without a rounding modifier, ptxas may fuse it. */
    if (t->fuses && op->rounding == NO_ROUNDING && op->type->bits >= 32)
        LLVMSetFastMathFlags(result, LLVMFastMathAllowContract);
    return result;
}

void translate_real_arithmetic(struct translator *t)
{
    if (!translate_fusible_narrow(t, t->variant))
        map_reals(t, (struct real_operation){.is_arithmetic = true}, 2, arithmetic);
}

static LLVMValueRef fused(struct translator *t, const struct real_operation *op)
{
    const struct ir *ir = t->ir;
    LLVMValueRef x[3];
    for (size_t i = 0; i < 3; i++)
        x[i] = op->type->bits == 16 ? build_resize(ir, op->bits[i], ir->i32) : op->reals[i];
    if (op->type->bits == 16)
        return extract_part(t, build_call(ir, format_string("cushim_fma_%s", op->type->name), ir->i32, x, 3), 16, 0);
    return is_directed(op) ? call_directed(t, op, "fma", x, 3) : build_intrinsic(ir, "llvm.fma", x, 3);
}

void translate_fma(struct translator *t)
{
    map_reals(t, (struct real_operation){.is_arithmetic = true}, 3, fused);
}

/* The GPU truncates an approximation to 16 bits, but lets a half overflow. */
static LLVMValueRef narrow_approximation(const struct translator *t, const struct ptx_type *type, LLVMValueRef real)
{
    const struct ir *ir = t->ir;
    LLVMValueRef bits = encode_real(t, type, real, CUSHIM_ROUND_ZERO);
    if (type != &ptx_f16)
        return bits;
    LLVMValueRef overflows = LLVMBuildFCmp(ir->builder, LLVMRealOGE, real, LLVMConstReal(ir->f32, 0x1p16), "");
    return build_select(ir, overflows, constant(ir->i16, infinity_bits(type)), bits);
}

/* The library names these after their instructions. */
static LLVMValueRef approximate(struct translator *t, const struct real_operation *op)
{
    const char *mnemonic = t->statement->mnemonic;
    bool is_double = op->type == &ptx_f64, flushes = op->flushes_itself;
    if ((is_double && !starts_with(mnemonic, "rsqrt") && !(flushes && starts_with(mnemonic, "rcp"))) ||
        (flushes && starts_with(mnemonic, "tanh")))
        reject_instruction(t);
    const char *name = format_string("cushim_approx_%.*s%s%s", (int)strcspn(mnemonic, "."), mnemonic,
                                     is_double ? "_f64" : "", flushes ? "_ftz" : "");
    LLVMValueRef result = build_call(t->ir, name, LLVMTypeOf(op->reals[0]), VALUES(op->reals[0]));
    return op->type->bits == 16 ? narrow_approximation(t, op->type, result) : result;
}

static void map_approximation(struct translator *t)
{
    map_reals(t, (struct real_operation){.flushes_itself = take_modifier(t, "ftz")}, 1, approximate);
}

void translate_approximation(struct translator *t)
{
    require_choice(t, "approx");
    map_approximation(t);
}

static LLVMValueRef rounded_quotient(struct translator *t, const struct real_operation *op, LLVMValueRef a,
                                     LLVMValueRef b)
{
    return is_directed(op) ? call_directed(t, op, "div", VALUES(a, b)) : build_binary(t->ir, LLVMFDiv, a, b);
}

static LLVMValueRef quotient(struct translator *t, const struct real_operation *op)
{
    if (op->approximation && op->type == &ptx_f32)
        return build_call(t->ir, op->approximation, t->ir->f32, VALUES(op->reals[0], op->reals[1]));
    return rounded_quotient(t, op, op->reals[0], op->reals[1]);
}

void translate_real_divide(struct translator *t)
{
    static const char *const approximations[] = {"cushim_approx_div", "cushim_approx_div_full"};
    int choice = take_choice(t, "approx full");
    map_reals(
        t, (struct real_operation){.approximation = choice < 0 ? NULL : approximations[choice], .is_arithmetic = true},
        2, quotient);
}

static LLVMValueRef reciprocal(struct translator *t, const struct real_operation *op)
{
    return rounded_quotient(t, op, LLVMConstReal(LLVMTypeOf(op->reals[0]), 1), op->reals[0]);
}

void translate_reciprocal(struct translator *t)
{
    if (take_modifier(t, "approx"))
        map_approximation(t);
    else
        map_reals(t, (struct real_operation){0}, 1, reciprocal);
}

static LLVMValueRef square_root(struct translator *t, const struct real_operation *op)
{
    return is_directed(op) ? call_directed(t, op, "sqrt", VALUES(op->reals[0]))
                           : build_intrinsic(t->ir, "llvm.sqrt", VALUES(op->reals[0]));
}

void translate_square_root(struct translator *t)
{
    if (take_modifier(t, "approx"))
        map_approximation(t);
    else
        map_reals(t, (struct real_operation){0}, 1, square_root);
}

static LLVMValueRef change_sign(struct translator *t, const struct real_operation *op)
{
    if (t->variant)
        return build_intrinsic(t->ir, "llvm.fabs", VALUES(op->reals[0]));
    LLVMValueRef negated = LLVMBuildFNeg(t->ir->builder, op->reals[0], "");
    if (op->flushes_itself && LLVMIsAInstruction(negated))
        LLVMSetFastMathFlags(negated, LLVMFastMathAllowContract); /* as flush.c knows the user's negations */
    return negated;
}

void translate_real_sign(struct translator *t)
{
    if (t->variant || !translate_fusible_narrow(t, LLVMFNeg))
        map_reals(t, (struct real_operation){.is_arithmetic = !t->variant}, 1, change_sign);
}

static LLVMValueRef copy_sign(struct translator *t, const struct real_operation *op)
{
    return build_intrinsic(t->ir, "llvm.copysign", VALUES(op->reals[1], op->reals[0]));
}

void translate_copysign(struct translator *t)
{
    map_reals(t, (struct real_operation){0}, 2, copy_sign);
}

static LLVMValueRef extreme(struct translator *t, const struct real_operation *op)
{
    const struct ir *ir = t->ir;
    uint64_t sign_bit = UINT64_C(1) << (op->type->bits - 1);
    LLVMValueRef a = op->reals[0], b = op->reals[1];
    if (op->on_magnitudes) {
        a = build_intrinsic(ir, "llvm.fabs", VALUES(a));
        b = build_intrinsic(ir, "llvm.fabs", VALUES(b));
    }
    LLVMValueRef result = encode_real(t, op->type, real_extreme(t, t->variant, a, b), CUSHIM_ROUND_NEAREST);
    if (op->on_magnitudes) {
        LLVMValueRef signs = build_binary(ir, LLVMXor, op->bits[0], op->bits[1]);
        result = build_binary(ir, LLVMOr, result, build_with_constant(ir, LLVMAnd, signs, sign_bit));
    }
    if (op->type == &ptx_f64)
        return result;
    LLVMValueRef is_nan = build_binary(ir, op->keeps_nan ? LLVMOr : LLVMAnd, build_is_nan(t, a), build_is_nan(t, b));
    return build_select(ir, is_nan, constant(LLVMTypeOf(result), ~sign_bit), result);
}

void translate_real_extreme(struct translator *t)
{
    struct real_operation op = {.keeps_nan = take_modifier(t, "NaN")};
    op.on_magnitudes = take_modifier(t, "xorsign") && take_modifier(t, "abs");
    map_reals(t, op, 2, extreme);
}
