/* vectors.c: take the compiler's own vector types apart, since the simd engine makes vectors of scalars only.
 *
 * LLVM's scalarizer does that for arithmetic. This is for what it would leave: accesses, and casts to and from numbers.
 *
 *     v = load <2 x float>, p      to      v = {load float, p; load float, p + 4} */
#include "emu/lower/ir/ir.h"
#include "emu/lower/passes.h"

static bool is_vector(LLVMTypeRef type)
{
    return has_kind(type, LLVMVectorTypeKind);
}

static uint64_t bits_in(const struct ir *ir, LLVMTypeRef type)
{
    return LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(ir->module), type);
}

static void split_access(const struct ir *ir, LLVMValueRef access)
{
    LLVMTypeRef type = accessed_type(access), element = LLVMGetElementType(type);
    uint64_t bytes = size_of(ir, element), alignment = LLVMGetAlignment(access);
    LLVMValueRef loaded = LLVMGetPoison(type);
    for (unsigned i = 0; i < LLVMGetVectorSize(type); i++) {
        LLVMValueRef address = build_offset(ir, address_of(access), (int64_t)(i * bytes)), part;
        LLVMValueRef index = constant(ir->i32, i);
        if (opcode_of(access) == LLVMStore) {
            part = build_store(ir, LLVMBuildExtractElement(ir->builder, operand(access, 0), index, ""), address);
        } else {
            part = build_load(ir, element, address);
            loaded = LLVMBuildInsertElement(ir->builder, loaded, part, index, "");
        }
        /* The first demands what the whole did. */
        LLVMSetAlignment(part, i ? smaller(alignment, bytes) : alignment);
        LLVMSetVolatile(part, is_volatile(access));
    }
    replace_instruction(access, loaded);
}

static LLVMValueRef build_packed(const struct ir *ir, LLVMValueRef vector, LLVMTypeRef whole)
{
    LLVMTypeRef type = LLVMTypeOf(vector);
    LLVMTypeRef part = LLVMIntTypeInContext(ir->context, bits_in(ir, LLVMGetElementType(type)));
    LLVMValueRef bits = constant(whole, 0);
    for (unsigned i = 0; i < LLVMGetVectorSize(type); i++) {
        LLVMValueRef element = LLVMBuildExtractElement(ir->builder, vector, constant(ir->i32, i), "");
        element = build_resize(ir, build_cast(ir, LLVMBitCast, element, part), whole);
        bits =
            build_binary(ir, LLVMOr, bits, build_with_constant(ir, LLVMShl, element, (uint64_t)i * integer_bits(part)));
    }
    return bits;
}

static LLVMValueRef build_unpacked(const struct ir *ir, LLVMValueRef bits, LLVMTypeRef type)
{
    LLVMTypeRef element = LLVMGetElementType(type), part = LLVMIntTypeInContext(ir->context, bits_in(ir, element));
    LLVMValueRef vector = LLVMGetPoison(type);
    for (unsigned i = 0; i < LLVMGetVectorSize(type); i++) {
        LLVMValueRef low = build_with_constant(ir, LLVMLShr, bits, (uint64_t)i * integer_bits(part));
        vector = LLVMBuildInsertElement(ir->builder, vector,
                                        build_cast(ir, LLVMBitCast, build_resize(ir, low, part), element),
                                        constant(ir->i32, i), "");
    }
    return vector;
}

static LLVMValueRef split_cast(const struct ir *ir, LLVMValueRef cast)
{
    LLVMValueRef from = operand(cast, 0);
    LLVMTypeRef to = LLVMTypeOf(cast), whole = LLVMIntTypeInContext(ir->context, bits_in(ir, to));
    return is_vector(to) ? build_unpacked(ir, build_cast(ir, LLVMBitCast, from, whole), to)
                         : build_cast(ir, LLVMBitCast, build_packed(ir, from, whole), to);
}

/* Memory packs a vector of i1. */
static bool has_whole_bytes(const struct ir *ir, LLVMTypeRef vector)
{
    return bits_in(ir, LLVMGetElementType(vector)) == 8 * size_of(ir, LLVMGetElementType(vector));
}

LLVMValueRef split_vectors(const struct ir *ir, LLVMValueRef instruction, void *data)
{
    (void)data;
    LLVMTypeRef type = accessed_type(instruction);
    if (opcode_of(instruction) == LLVMBitCast && is_vector(type) != is_vector(LLVMTypeOf(operand(instruction, 0))))
        return split_cast(ir, instruction);
    if (is_vector(type) && address_of(instruction) && !is_atomic(instruction) && has_whole_bytes(ir, type))
        split_access(ir, instruction);
    return NULL;
}

static bool uses_vectors(LLVMValueRef function)
{
    FOR_EACH_IN_FUNCTION (instruction, function)
        if (is_vector(LLVMTypeOf(instruction)) || opcode_of(instruction) == LLVMExtractElement)
            return true;
    return false;
}

value_list functions_with_vectors(const struct unit *unit)
{
    value_list functions = {0};
    FOR_EACH_OF (function, defined_functions(unit->device.module))
        if (uses_vectors(function))
            APPEND(&functions, function);
    return functions;
}
