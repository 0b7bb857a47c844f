/* compare.c: comparisons and selections. */
#include "emu/include/cushim/math_library.h"
#include "emu/lower/front/ptx/translator.h"

LLVMIntPredicate take_integer_comparison(struct translator *t, bool is_signed)
{
    static const LLVMIntPredicate predicates[2][10] = {
        {LLVMIntEQ, LLVMIntNE, LLVMIntULT, LLVMIntULE, LLVMIntUGT, LLVMIntUGE, LLVMIntULT, LLVMIntULE, LLVMIntUGT,
         LLVMIntUGE},
        {LLVMIntEQ, LLVMIntNE, LLVMIntSLT, LLVMIntSLE, LLVMIntSGT, LLVMIntSGE, LLVMIntULT, LLVMIntULE, LLVMIntUGT,
         LLVMIntUGE},
    };
    return predicates[is_signed][require_choice(t, "eq ne lt le gt ge lo ls hi hs")];
}

/* The names are in the order of LLVM's predicates. */
static LLVMRealPredicate take_real_comparison(struct translator *t)
{
    return LLVMRealOEQ + require_choice(t, "eq gt ge lt le ne num nan equ gtu geu ltu leu neu");
}

static LLVMValueRef compare_reals(const struct translator *t, const struct ptx_type *type, LLVMRealPredicate predicate,
                                  bool flushes, LLVMValueRef a, LLVMValueRef b)
{
    LLVMValueRef values[] = {a, b};
    LLVMValueRef call = begin_sparing(t, needs_sparing(t, type) && !flushes, t->ir->i1, values, COUNT_OF(values));
    flushes &= !(t->others_flush && type == &ptx_f32); /* -ftz's own pass will */
    for (size_t i = 0; i < COUNT_OF(values); i++)
        values[i] = decode_real(t, type, flushes ? flush_bits(t, type, values[i]) : values[i]);
    return end_sparing(t, call, LLVMBuildFCmp(t->ir->builder, predicate, values[0], values[1], ""));
}

/* Leaves the outcome for each of a pair of elements, or else the outcome and its opposite. */
static void compare(struct translator *t, const struct ptx_type *type, LLVMValueRef outcomes[2])
{
    if (type->kind == KIND_REAL) {
        LLVMRealPredicate predicate = take_real_comparison(t);
        bool flushes = take_modifier(t, "ftz");
        LLVMValueRef a = read_source(t, 1, type), b = read_source(t, 2, type);
        unsigned bits = type->element->bits;
        for (unsigned i = 0; i < elements_in(type); i++)
            outcomes[i] = compare_reals(t, type->element, predicate, flushes, extract_part(t, a, bits, i),
                                        extract_part(t, b, bits, i));
    } else if (elements_in(type) == 1) {
        LLVMValueRef a = read_source(t, 1, type), b = read_source(t, 2, type);
        outcomes[0] = build_compare(t->ir, take_integer_comparison(t, type->kind == KIND_SIGNED), a, b);
    } else {
        reject_instruction(t);
    }
    if (elements_in(type) == 1)
        outcomes[1] = LLVMBuildNot(t->ir->builder, outcomes[0], "");

    static const LLVMOpcode combinations[] = {LLVMAnd, LLVMOr, LLVMXor};
    int combination = take_choice(t, "and or xor");
    for (unsigned i = 0; combination >= 0 && i < 2; i++)
        outcomes[i] = build_binary(t->ir, combinations[combination], outcomes[i], read_source(t, 3, &ptx_pred));
}

void translate_setp(struct translator *t)
{
    LLVMValueRef outcomes[2] = {0};
    compare(t, take_type(t), outcomes);
    write_result_pair(t, &ptx_pred, outcomes[0], outcomes[1]);
}

/* True is 1.0 in a real type, and all ones in an integer. */
void translate_set(struct translator *t)
{
    const struct ptx_type *result = take_type(t), *type = take_type(t);
    LLVMValueRef outcomes[2] = {0};
    compare(t, type, outcomes);
    LLVMValueRef yes = LLVMConstAllOnes(integer_of_width(t, result->bits / elements_in(type)));
    if (result->kind == KIND_REAL)
        yes = encode_real(t, result->element, LLVMConstReal(t->ir->f32, 1), CUSHIM_ROUND_NEAREST);
    for (unsigned i = 0; i < elements_in(type); i++)
        outcomes[i] = build_select(t->ir, outcomes[i], yes, LLVMConstNull(LLVMTypeOf(yes)));
    write_result(t, result, pack_parts(t, outcomes, elements_in(type)));
}

static void select_source(struct translator *t, const struct ptx_type *type, LLVMValueRef first)
{
    LLVMValueRef a = read_source(t, 1, type), b = read_source(t, 2, type);
    LLVMTypeRef bits = LLVMTypeOf(a);
    a = build_cast(t->ir, LLVMBitCast, a, stored_type(t, type));
    b = build_cast(t->ir, LLVMBitCast, b, stored_type(t, type));
    write_result(t, type, build_cast(t->ir, LLVMBitCast, build_select(t->ir, first, a, b), bits));
}

void translate_selp(struct translator *t)
{
    select_source(t, take_type(t), read_source(t, 3, &ptx_pred));
}

void translate_slct(struct translator *t)
{
    const struct ir *ir = t->ir;
    const struct ptx_type *type = take_type(t);
    if (take_type(t) == &ptx_f32) {
        select_source(t, type,
                      compare_reals(t, &ptx_f32, LLVMRealOGE, take_modifier(t, "ftz"), read_source(t, 3, &ptx_f32),
                                    LLVMConstNull(ir->i32)));
    } else {
        select_source(t, type, build_compare(ir, LLVMIntSGE, read_source(t, 3, &ptx_s32), LLVMConstNull(ir->i32)));
    }
}

/* Each class is a range of magnitudes, or the rest. Zero counts as normal. */
void translate_testp(struct translator *t)
{
    const struct ir *ir = t->ir;
    const struct ptx_type *type = take_type(t);
    uint64_t infinity = infinity_bits(type), least_normal = infinity & -infinity;
    uint64_t largest = UINT64_MAX >> (65 - type->bits);
    const uint64_t ranges[][2] = {
        {0, infinity - 1},       {infinity, infinity},  {0, infinity},
        {infinity + 1, largest}, {1, least_normal - 1}, {least_normal, infinity - 1},
    };
    int class = require_choice(t, "finite infinite number notanumber subnormal normal");
    LLVMValueRef magnitude = build_with_constant(ir, LLVMAnd, read_source(t, 1, type), largest);
    LLVMValueRef span = constant(LLVMTypeOf(magnitude), ranges[class][1] - ranges[class][0]);
    LLVMValueRef inside =
        build_compare(ir, LLVMIntULE, build_with_constant(ir, LLVMSub, magnitude, ranges[class][0]), span);
    if (ranges[class][0] == least_normal)
        inside = build_binary(ir, LLVMOr, inside, LLVMBuildIsNull(ir->builder, magnitude, ""));
    write_result(t, &ptx_pred, inside);
}
