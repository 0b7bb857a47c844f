/* textures.c: widen a texture's read into one call for the whole warp.
 *
 * The format and the modes are known only when the kernel runs, so the sampler is in the runtime, and each read adds
 * only a few stores and loads to what LLVM must compile. */
#include "emu/abi/textures.h"
#include "emu/lower/simd/widen.h"

enum argument { OBJECT, OPERATION, SHAPE, FIRST_OPERAND };

#define MEMBER(name) offsetof(struct cushim_texture_warp, name)
#define ROW_BYTES (CUSHIM_WARP_SIZE * sizeof(uint32_t))

static unsigned count_used_channels(LLVMValueRef call)
{
    unsigned count = 0;
    FOR_EACH_OF (user, users_of(call))
        count = larger(count, opcode_of(user) == LLVMExtractValue ? *LLVMGetIndices(user) + 1 : CUSHIM_TEXEL_CHANNELS);
    return count;
}

static void store_member(const struct widener *w, LLVMValueRef value, size_t offset)
{
    const struct ir *ir = w->ir;
    LLVMValueRef address = build_offset(ir, w->texels, (int64_t)offset);
    LLVMSetAlignment(build_store(ir, LLVMBuildFreeze(ir->builder, value, ""), address), CUSHIM_TEXTURE_ALIGNMENT);
}

LLVMValueRef widen_texture_read(struct widener *w, LLVMValueRef call)
{
    const struct ir *ir = w->ir;
    if (!LLVMIsAConstant(operand(call, OPERATION)) || !LLVMIsAConstant(operand(call, SHAPE)))
        return for_each_lane(w, call, repeat_in_lane, false);
    if (!w->texels)
        w->texels = build_buffer(ir, sizeof(struct cushim_texture_warp), CUSHIM_TEXTURE_ALIGNMENT);

    LLVMValueRef object = operand(call, OBJECT);
    unsigned given = is_uniform(shape_of(w->region, object)) ? 0 : CUSHIM_TEXTURE_GIVES_OBJECTS;
    store_member(w, given ? vector_of(w, object) : base_of(w, object, 0), MEMBER(objects));
    for (unsigned i = 0; i < CUSHIM_TEXTURE_OPERANDS; i++) {
        if (LLVMIsNull(operand(call, FIRST_OPERAND + i)))
            continue;
        given |= 1U << i;
        store_member(w, vector_of(w, operand(call, FIRST_OPERAND + i)), MEMBER(operands) + i * ROW_BYTES);
    }

    unsigned channels = count_used_channels(call);
    build_call(ir, "cushim_texture_read_warp", ir->void_type,
               VALUES(w->texels, w->mask, constant(ir->i32, given), operand(call, OPERATION), operand(call, SHAPE),
                      constant(ir->i32, channels)));
    LLVMValueRef texels = LLVMConstNull(wide_type(LLVMTypeOf(call)));
    for (unsigned i = 0; i < channels; i++) {
        LLVMValueRef address = build_offset(ir, w->texels, (int64_t)(MEMBER(results) + i * ROW_BYTES));
        LLVMValueRef channel = build_load(ir, wide_type(ir->i32), address);
        LLVMSetAlignment(channel, CUSHIM_TEXTURE_ALIGNMENT);
        texels = LLVMBuildInsertValue(ir->builder, texels, channel, i, "");
    }
    return texels;
}
