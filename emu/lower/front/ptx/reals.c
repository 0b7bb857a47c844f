/* reals.c: between the bits of PTX's real types and the floats and doubles that they are computed in. */
#include "emu/lower/front/ptx/translator.h"
#include "emu/lower/scalar/flush.h"

enum { MOST_SOURCES = 3 };

bool needs_sparing(const struct translator *t, const struct ptx_type *type)
{
    return t->others_flush && (type->element == &ptx_f32 || type->element == &ptx_bf16);
}

LLVMValueRef begin_sparing(const struct translator *t, bool is_needed, LLVMTypeRef result, LLVMValueRef *values,
                           unsigned count)
{
    if (!is_needed)
        return NULL;
    LLVMTypeRef parameters[MOST_SOURCES];
    for (unsigned i = 0; i < count; i++)
        parameters[i] = LLVMTypeOf(values[i]);
    LLVMBasicBlockRef caller = LLVMGetInsertBlock(t->ir->builder);
    LLVMMetadataRef line = LLVMGetCurrentDebugLocation2(t->ir->builder);
    LLVMValueRef function = begin_function(t->ir, "cushim.spared", result, parameters, count);
    LLVMSetSection(function, SPARED_SECTION);
    position_at_end(t->ir, caller);
    LLVMSetCurrentDebugLocation2(t->ir->builder, line);
    LLVMValueRef call = build_call(t->ir, name_of(function), result, values, count);
    LLVMSetCurrentDebugLocation2(t->ir->builder, NULL);
    LLVMGetParams(function, values);
    position_at_end(t->ir, LLVMGetEntryBasicBlock(function));
    return call;
}

LLVMValueRef end_sparing(const struct translator *t, LLVMValueRef call, LLVMValueRef result)
{
    if (!call)
        return result;
    LLVMBuildRet(t->ir->builder, result);
    position_at_end(t->ir, LLVMGetInstructionParent(call));
    take_line_of(t->ir, call);
    return call;
}

static const char *name_of_real(const struct translator *t, LLVMValueRef real)
{
    return LLVMTypeOf(real) == t->ir->f64 ? "f64" : "f32";
}

LLVMValueRef decode_real(const struct translator *t, const struct ptx_type *type, LLVMValueRef bits)
{
    const struct ir *ir = t->ir;
    if (type->bits >= 32)
        return build_cast(ir, LLVMBitCast, bits, type == &ptx_f64 ? ir->f64 : ir->f32);
    return build_call(ir, format_string("cushim_%s_to_f32", type->name), ir->f32,
                      VALUES(build_resize(ir, bits, ir->i32)));
}

LLVMValueRef encode_real(const struct translator *t, const struct ptx_type *type, LLVMValueRef real, int rounding)
{
    const struct ir *ir = t->ir;
    const char *function = format_string("cushim_%s_to_%s", name_of_real(t, real), type->name);
    /* The 8-bit formats only ever round to nearest and saturate. */
    LLVMValueRef mode = type->bits == 8 ? constant(ir->i1, true) : constant(ir->i32, rounding);
    if (type->bits < 32)
        return extract_part(t, build_call(ir, function, ir->i32, VALUES(real, mode)), type->bits, 0);
    if (type == &ptx_f64)
        real = LLVMBuildFPCast(ir->builder, real, ir->f64, "");
    else if (LLVMTypeOf(real) == ir->f64)
        real = build_call(ir, function, ir->f32, VALUES(real, mode));
    return build_cast(ir, LLVMBitCast, real, integer_of_width(t, type->bits));
}

uint64_t infinity_bits(const struct ptx_type *type)
{
    unsigned exponent_bits = type == &ptx_f64 ? 11 : type == &ptx_f16 ? 5 : 8;
    return ((UINT64_C(1) << exponent_bits) - 1) << (type->bits - 1 - exponent_bits);
}

LLVMValueRef flush_bits(const struct translator *t, const struct ptx_type *type, LLVMValueRef bits)
{
    const struct ir *ir = t->ir;
    LLVMValueRef exponent = build_with_constant(ir, LLVMAnd, bits, infinity_bits(type));
    LLVMValueRef sign = build_with_constant(ir, LLVMAnd, bits, UINT64_C(1) << (type->bits - 1));
    return build_select(ir, build_is_nonzero(ir, exponent), bits, sign);
}

LLVMValueRef build_is_nan(const struct translator *t, LLVMValueRef real)
{
    return LLVMBuildFCmp(t->ir->builder, LLVMRealUNO, real, real, "");
}

static LLVMValueRef keep_if(const struct translator *t, LLVMValueRef real, LLVMRealPredicate test, double otherwise)
{
    LLVMValueRef bound = LLVMConstReal(LLVMTypeOf(real), otherwise);
    return build_select(t->ir, LLVMBuildFCmp(t->ir->builder, test, real, bound, ""), real, bound);
}

LLVMValueRef clamp_to_unit(const struct translator *t, LLVMValueRef real)
{
    return keep_if(t, keep_if(t, real, LLVMRealOGT, 0), LLVMRealOLT, 1);
}

LLVMValueRef clamp_negative(const struct translator *t, LLVMValueRef real)
{
    return keep_if(t, real, LLVMRealUGT, 0);
}

LLVMValueRef real_extreme(const struct translator *t, bool largest, LLVMValueRef a, LLVMValueRef b)
{
    const char *name = format_string("cushim_f%s%s", largest ? "max" : "min", LLVMTypeOf(a) == t->ir->f32 ? "f" : "");
    return build_call(t->ir, name, LLVMTypeOf(a), VALUES(a, b));
}
