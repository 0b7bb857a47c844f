/* words.c: rewrite a local array's loads and stores as those of 4-byte words, so that it can be interleaved.
 *
 *     c = bytes[k];      becomes      c = words[k / 4] >> 8 * (k % 4);
 *
 * nvcc puts all of a thread's arrays into one frame, whatever their types. A GPU interleaves that by words too.
 *
 * Needs: aligned accesses of 1, 2, 4 or 8 bytes, through offsets from an array of whole words. */
#include "emu/lower/ir/offsets.h"
#include "emu/lower/simd/access.h"

static LLVMTypeRef integer_like(const struct ir *ir, LLVMTypeRef type)
{
    return LLVMIntTypeInContext(ir->context, 8 * size_of(ir, type));
}

static LLVMValueRef as_type(const struct ir *ir, LLVMValueRef value, LLVMTypeRef type)
{
    if (has_kind(LLVMTypeOf(value), LLVMPointerTypeKind))
        return build_cast(ir, LLVMPtrToInt, value, type);
    return build_cast(ir, has_kind(type, LLVMPointerTypeKind) ? LLVMIntToPtr : LLVMBitCast, value, type);
}

/* In bytes, as an i32. */
static LLVMValueRef build_offset_in_array(const struct ir *ir, LLVMValueRef pointer)
{
    if (opcode_of(pointer) != LLVMGetElementPtr)
        return constant(ir->i32, 0);
    LLVMValueRef sum = build_offset_in_array(ir, operand(pointer, 0));
    for (int i = 1; i < LLVMGetNumOperands(pointer); i++) {
        struct term term = term_of(ir, pointer, i);
        LLVMValueRef index = LLVMBuildIntCast2(ir->builder, term.value, ir->i32, true, "");
        sum = build_binary(ir, LLVMAdd, sum, build_with_constant(ir, LLVMMul, index, term.scale));
    }
    return sum;
}

/* These return what a load gives, as an integer. `stored` is null for one. */

static LLVMValueRef access_within_word(const struct ir *ir, LLVMValueRef array, LLVMValueRef access,
                                       LLVMValueRef stored)
{
    LLVMTypeRef type = integer_like(ir, accessed_type(access));
    LLVMValueRef offset = build_offset_in_array(ir, address_of(access));
    LLVMValueRef index = build_cast(ir, LLVMSExt, build_with_constant(ir, LLVMAShr, offset, 2), ir->i64);
    LLVMValueRef address = build_element(ir, ir->i32, array, index), word = build_load(ir, ir->i32, address);
    LLVMValueRef shift = build_with_constant(ir, LLVMShl, build_with_constant(ir, LLVMAnd, offset, WORD_BYTES - 1), 3);
    if (!stored)
        return build_resize(ir, build_binary(ir, LLVMLShr, word, shift), type);
    LLVMValueRef place = build_binary(ir, LLVMShl, build_resize(ir, LLVMConstAllOnes(type), ir->i32), shift);
    /* Poison must not spread within the word. */
    LLVMValueRef bits = build_resize(ir, LLVMBuildFreeze(ir->builder, stored, ""), ir->i32);
    word = blend_bits(ir, place, build_binary(ir, LLVMShl, bits, shift), LLVMBuildFreeze(ir->builder, word, ""));
    build_store(ir, word, address);
    return NULL;
}

static LLVMValueRef access_two_words(const struct ir *ir, LLVMValueRef access, LLVMValueRef stored)
{
    LLVMValueRef first = address_of(access), second = build_offset(ir, first, WORD_BYTES);
    if (stored) {
        build_store(ir, build_resize(ir, stored, ir->i32), first);
        build_store(ir, build_resize(ir, build_with_constant(ir, LLVMLShr, stored, 32), ir->i32), second);
        return NULL;
    }
    LLVMValueRef low = build_resize(ir, build_load(ir, ir->i32, first), ir->i64);
    LLVMValueRef high = build_resize(ir, build_load(ir, ir->i32, second), ir->i64);
    return build_binary(ir, LLVMOr, low, build_with_constant(ir, LLVMShl, high, 32));
}

void access_by_words(const struct ir *ir, LLVMValueRef array, LLVMValueRef access)
{
    LLVMTypeRef type = accessed_type(access);
    uint64_t bytes = size_of(ir, type);
    if (bytes == WORD_BYTES)
        return;
    position_before(ir, access);
    LLVMValueRef stored =
        opcode_of(access) == LLVMStore ? as_type(ir, operand(access, 0), integer_like(ir, type)) : NULL;
    LLVMValueRef loaded =
        bytes < WORD_BYTES ? access_within_word(ir, array, access, stored) : access_two_words(ir, access, stored);
    replace_instruction(access, loaded ? as_type(ir, loaded, type) : NULL);
}
