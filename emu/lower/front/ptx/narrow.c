/* narrow.c: the sums and products of 16-bit reals that ptxas may fuse.
 *
 * Until it has had its turn they are LLVM's operations on half and bfloat, or on pairs of them, which fusion/ptxas.c
 * takes like any others. Then they become work on bits, as all other 16-bit arithmetic is from the start. */
#include "emu/include/cushim/math_library.h"
#include "emu/lower/front/ptx/translator.h"
#include "emu/lower/passes.h"

enum { BFLOAT_ONE = 0x3f80, SIGN_BIT = 0x8000 };

bool translate_fusible_narrow(struct translator *t, LLVMOpcode opcode)
{
    const struct ir *ir = t->ir;
    if (!t->function || !t->fuses || t->modifiers.count || t->types.items[0]->element->bits != 16)
        return false;
    if (opcode == LLVMFNeg && t->types.items[0] == &ptx_bf16x2)
        return false; /* the one sign that ptxas does not see through */
    const struct ptx_type *type = take_type(t);
    LLVMTypeRef real =
        type->element == &ptx_f16 ? LLVMHalfTypeInContext(ir->context) : LLVMBFloatTypeInContext(ir->context);
    real = elements_in(type) > 1 ? LLVMVectorType(real, elements_in(type)) : real;
    LLVMValueRef a = build_cast(ir, LLVMBitCast, read_source(t, 1, type), real);
    LLVMValueRef result = opcode == LLVMFNeg
                              ? LLVMBuildFNeg(ir->builder, a, "")
                              : build_binary(ir, opcode, a, build_cast(ir, LLVMBitCast, read_source(t, 2, type), real));
    if (LLVMIsAInstruction(result))
        LLVMSetFastMathFlags(result, LLVMFastMathAllowContract);
    write_result(t, type, build_cast(ir, LLVMBitCast, result, integer_of_width(t, type->bits)));
    return true;
}

static LLVMValueRef build_fma(const struct translator *t, const struct ptx_type *type, LLVMValueRef *bits)
{
    for (size_t i = 0; i < 3; i++)
        bits[i] = build_resize(t->ir, bits[i], t->ir->i32);
    return extract_part(t, build_call(t->ir, format_string("cushim_fma_%s", type->name), t->ir->i32, bits, 3), 16, 0);
}

/* The fma of bfloat16 is out of the reach of -ftz, so there it does the work of the others. */
static LLVMValueRef build_spared(const struct translator *t, LLVMOpcode opcode, LLVMValueRef a, LLVMValueRef b)
{
    const struct ir *ir = t->ir;
    LLVMValueRef minus_zero = constant(ir->i16, SIGN_BIT);
    if (opcode == LLVMFMul)
        return build_fma(t, &ptx_bf16, (LLVMValueRef[]){a, b, minus_zero});
    LLVMValueRef factor = constant(ir->i16, opcode == LLVMFAdd ? BFLOAT_ONE : SIGN_BIT | BFLOAT_ONE);
    return build_fma(t, &ptx_bf16,
                     opcode == LLVMFNeg ? (LLVMValueRef[]){a, factor, minus_zero} : (LLVMValueRef[]){b, factor, a});
}

static LLVMValueRef build_on_bits(const struct translator *t, const struct ptx_type *type, LLVMOpcode opcode,
                                  LLVMValueRef *bits)
{
    if (opcode == LLVMCall)
        return build_fma(t, type, bits);
    if (needs_sparing(t, type))
        return build_spared(t, opcode, bits[0], bits[1]);
    LLVMValueRef a = decode_real(t, type, bits[0]);
    LLVMValueRef real = opcode == LLVMFNeg ? LLVMBuildFNeg(t->ir->builder, a, "")
                                           : build_binary(t->ir, opcode, a, decode_real(t, type, bits[1]));
    return encode_real(t, type, real, CUSHIM_ROUND_NEAREST);
}

static LLVMValueRef expand(const struct ir *ir, LLVMValueRef instruction, void *data)
{
    const struct translator *t = data;
    LLVMTypeRef whole = LLVMTypeOf(instruction);
    bool is_pair = has_kind(whole, LLVMVectorTypeKind), is_fma = is_call_to(instruction, "llvm.fma.");
    LLVMTypeRef element = is_pair ? LLVMGetElementType(whole) : whole;
    bool is_half = has_kind(element, LLVMHalfTypeKind);
    if (!(is_half || has_kind(element, LLVMBFloatTypeKind)) ||
        !(is_fma || HAS_OPCODE(instruction, LLVMFAdd, LLVMFSub, LLVMFMul, LLVMFNeg)))
        return NULL;
    unsigned count = 1 + is_pair, arity = (unsigned)LLVMGetNumOperands(instruction) - is_fma;
    LLVMValueRef results[2], bits[3] = {0};
    for (unsigned part = 0; part < count; part++) {
        for (unsigned i = 0; i < arity; i++)
            bits[i] = extract_part(
                t, build_cast(ir, LLVMBitCast, operand(instruction, i), integer_of_width(t, 16 * count)), 16, part);
        results[part] = build_on_bits(t, is_half ? &ptx_f16 : &ptx_bf16, opcode_of(instruction), bits);
    }
    return build_cast(ir, LLVMBitCast, pack_parts(t, results, count), whole);
}

void expand_narrow_arithmetic(struct unit *unit)
{
    struct translator t = {.ir = &unit->device, .others_flush = unit->options.flush};
    rewrite_module(&unit->device, expand, &t);
}
