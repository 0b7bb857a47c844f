/* integer.c: integer arithmetic, with saturation and the carry flag. */
#include "emu/lower/front/ptx/translator.h"

static LLVMValueRef read_carry(struct translator *t)
{
    if (t->persistent && !t->has_set_carry)
        set_add(&t->persistent->inherited, t->carry);
    return build_load(t->ir, t->ir->i1, t->carry);
}

/* With .cc, sets the flag to the carry out. */
static LLVMValueRef add_with_carry(struct translator *t, LLVMValueRef a, LLVMValueRef b, LLVMValueRef carry)
{
    const struct ir *ir = t->ir;
    LLVMValueRef partial = build_binary(ir, LLVMAdd, a, b);
    LLVMValueRef sum = build_binary(ir, LLVMAdd, partial, build_resize(ir, carry, LLVMTypeOf(a)));
    if (take_modifier(t, "cc")) {
        LLVMValueRef out = build_binary(ir, LLVMOr, build_compare(ir, LLVMIntULT, partial, a),
                                        build_compare(ir, LLVMIntULT, sum, partial));
        build_store(ir, out, t->carry);
        t->has_set_carry |= !t->statement->guard;
    }
    return sum;
}

/* The hardware subtracts by adding the complement, so after a subtraction the flag means "no borrow". */
static void add_or_subtract(struct translator *t, const struct ptx_type *type, LLVMValueRef carry)
{
    LLVMValueRef a = read_source(t, 1, type), b = read_source(t, 2, type);
    if (t->variant == LLVMSub)
        b = LLVMBuildNot(t->ir->builder, b, "");
    write_result(t, type, add_with_carry(t, a, b, carry));
}

typedef LLVMValueRef element_operation(struct translator *t, const struct ptx_type *type, LLVMValueRef a,
                                       LLVMValueRef b);

static void map_elements(struct translator *t, const struct ptx_type *type, element_operation *operation)
{
    LLVMValueRef a = read_source(t, 1, type), b = read_source(t, 2, type), results[2];
    unsigned bits = type->element->bits;
    for (unsigned i = 0; i < elements_in(type); i++)
        results[i] = operation(t, type->element, extract_part(t, a, bits, i), extract_part(t, b, bits, i));
    write_result(t, type, pack_parts(t, results, elements_in(type)));
}

static LLVMValueRef add_wrapping(struct translator *t, const struct ptx_type *type, LLVMValueRef a, LLVMValueRef b)
{
    (void)type;
    return build_binary(t->ir, t->variant, a, b);
}

static LLVMValueRef add_saturating(struct translator *t, const struct ptx_type *type, LLVMValueRef a, LLVMValueRef b)
{
    (void)type;
    return build_intrinsic(t->ir, t->variant == LLVMSub ? "llvm.ssub.sat" : "llvm.sadd.sat", VALUES(a, b));
}

void translate_add(struct translator *t)
{
    const struct ptx_type *type = take_type(t);
    if (type == &ptx_s32 && take_modifier(t, "sat"))
        map_elements(t, type, add_saturating);
    else if (elements_in(type) > 1 || !has_modifier(t, "cc"))
        map_elements(t, type, add_wrapping);
    else
        add_or_subtract(t, type, constant(t->ir->i1, t->variant == LLVMSub));
}

void translate_add_carry(struct translator *t)
{
    add_or_subtract(t, take_type(t), read_carry(t));
}

enum product_part { PRODUCT_LOW, PRODUCT_HIGH, PRODUCT_WIDE };

static LLVMValueRef multiply(struct translator *t, const struct ptx_type *type, enum product_part part)
{
    unsigned bits = part == PRODUCT_LOW ? type->bits : 2 * type->bits;
    LLVMValueRef a = extend_as(t, type, read_source(t, 1, type), bits);
    LLVMValueRef product = build_binary(t->ir, LLVMMul, a, extend_as(t, type, read_source(t, 2, type), bits));
    return part == PRODUCT_HIGH ? extract_part(t, product, type->bits, 1) : product;
}

static LLVMValueRef accumulate(struct translator *t, const struct ptx_type *type, LLVMValueRef product)
{
    LLVMValueRef addend = read_source(t, 3, type);
    if (type == &ptx_s32 && take_modifier(t, "sat"))
        return build_intrinsic(t->ir, "llvm.sadd.sat", VALUES(product, addend));
    if (!has_modifier(t, "cc"))
        return build_binary(t->ir, LLVMAdd, product, addend);
    return add_with_carry(t, product, addend, constant(t->ir->i1, 0));
}

void translate_multiply(struct translator *t)
{
    const struct ptx_type *type = take_type(t);
    enum product_part part = require_choice(t, type->bits < 64 ? "lo hi wide" : "lo hi");
    LLVMValueRef product = multiply(t, type, part);
    if (part == PRODUCT_WIDE)
        type = cushim_ptx_integer_type(type->kind, 2 * type->bits);
    write_result(t, type, t->variant ? accumulate(t, type, product) : product);
}

void translate_multiply_carry(struct translator *t)
{
    const struct ptx_type *type = take_type(t);
    LLVMValueRef product = multiply(t, type, require_choice(t, "lo hi"));
    write_result(t, type, add_with_carry(t, product, read_source(t, 3, type), read_carry(t)));
}

void translate_multiply_24(struct translator *t)
{
    const struct ptx_type *type = take_type(t);
    LLVMValueRef factors[2];
    for (unsigned i = 0; i < 2; i++)
        factors[i] = extend_as(t, type, extract_part(t, read_source(t, 1 + i, type), 24, 0), 64);
    LLVMValueRef product = build_binary(t->ir, LLVMMul, factors[0], factors[1]);
    if (require_choice(t, "lo hi") == PRODUCT_HIGH)
        product = build_with_constant(t->ir, LLVMLShr, product, 16);
    product = extract_part(t, product, type->bits, 0);
    write_result(t, type, t->variant ? accumulate(t, type, product) : product);
}

void translate_divide(struct translator *t)
{
    static const LLVMOpcode opcodes[2][2] = {{LLVMUDiv, LLVMSDiv}, {LLVMURem, LLVMSRem}};
    const struct ptx_type *type = take_type(t);
    LLVMValueRef a = read_source(t, 1, type), b = read_source(t, 2, type);
    write_result(t, type, build_binary(t->ir, opcodes[t->variant][type->kind == KIND_SIGNED], a, b));
}

void translate_negate(struct translator *t)
{
    const struct ptx_type *type = take_type(t);
    LLVMValueRef value = read_source(t, 1, type), negated = LLVMBuildNeg(t->ir->builder, value, "");
    write_result(t, type, t->variant ? choose_extreme(t, true, true, value, negated) : negated);
}

static LLVMValueRef extreme(struct translator *t, const struct ptx_type *type, LLVMValueRef a, LLVMValueRef b)
{
    return choose_extreme(t, t->variant, type->kind == KIND_SIGNED, a, b);
}

static LLVMValueRef extreme_or_zero(struct translator *t, const struct ptx_type *type, LLVMValueRef a, LLVMValueRef b)
{
    return choose_extreme(t, true, true, extreme(t, type, a, b), LLVMConstNull(LLVMTypeOf(a)));
}

void translate_extreme(struct translator *t)
{
    const struct ptx_type *type = take_type(t);
    map_elements(t, type, take_modifier(t, "relu") ? extreme_or_zero : extreme);
}

void translate_sad(struct translator *t)
{
    const struct ptx_type *type = take_type(t);
    bool is_signed = type->kind == KIND_SIGNED;
    LLVMValueRef a = read_source(t, 1, type), b = read_source(t, 2, type);
    LLVMValueRef larger = choose_extreme(t, true, is_signed, a, b), smaller = choose_extreme(t, false, is_signed, a, b);
    LLVMValueRef distance = build_binary(t->ir, LLVMSub, larger, smaller);
    write_result(t, type, build_binary(t->ir, LLVMAdd, distance, read_source(t, 3, type)));
}

void translate_dot_product(struct translator *t)
{
    const struct ir *ir = t->ir;
    LLVMValueRef a_is_signed = constant(ir->i1, take_type(t)->kind == KIND_SIGNED);
    LLVMValueRef b_is_signed = constant(ir->i1, take_type(t)->kind == KIND_SIGNED);
    LLVMValueRef a = read_source(t, 1, &ptx_b32), b = read_source(t, 2, &ptx_b32);
    if (t->variant == 2 && require_choice(t, "lo hi") == PRODUCT_HIGH)
        b = build_with_constant(ir, LLVMLShr, b, 16);
    LLVMValueRef dot = build_call(ir, t->variant == 2 ? "cushim_dot2" : "cushim_dot4", ir->i32,
                                  VALUES(a, a_is_signed, b, b_is_signed));
    write_result(t, &ptx_b32, build_binary(ir, LLVMAdd, dot, read_source(t, 3, &ptx_b32)));
}
