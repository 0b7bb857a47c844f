/* storage.c: memory that holds a value of some shape for a warp: a phi's variable, or a slot. */
#include "emu/lower/simd/widen.h"

LLVMTypeRef storage_type(const struct widener *w, LLVMTypeRef type, struct shape shape)
{
    if (shape.level != VARYING)
        return LLVMArrayType2(type, base_count(w, shape));
    return type == w->ir->i1 ? w->ir->i32 : wide_type(type);
}

struct wide load_wide(const struct widener *w, LLVMValueRef address, LLVMTypeRef type, struct shape shape)
{
    const struct ir *ir = w->ir;
    struct wide wide = {0};
    if (shape.level == VARYING) {
        LLVMValueRef stored = build_load(ir, storage_type(w, type, shape), address);
        wide.vector = type == ir->i1 ? bits_to_vector(w, stored) : stored;
        return wide;
    }
    for (unsigned row = 0; row < base_count(w, shape); row++)
        wide.bases[row] = build_load(ir, type, build_element(ir, type, address, constant(ir->i32, row)));
    return wide;
}

LLVMValueRef blend_bits(const struct ir *ir, LLVMValueRef condition, LLVMValueRef yes, LLVMValueRef no)
{
    return build_binary(ir, LLVMOr, build_binary(ir, LLVMAnd, condition, yes),
                        build_binary(ir, LLVMAnd, LLVMBuildNot(ir->builder, condition, ""), no));
}

void store_wide(const struct widener *w, LLVMValueRef address, LLVMValueRef value, struct shape shape,
                LLVMValueRef mask)
{
    const struct ir *ir = w->ir;
    LLVMTypeRef type = LLVMTypeOf(value);
    if (shape.level != VARYING) {
        for (unsigned row = 0; row < base_count(w, shape); row++)
            build_store(ir, base_of(w, value, row), build_element(ir, type, address, constant(ir->i32, row)));
        return;
    }
    LLVMValueRef stored = type == ir->i1 ? bits_of(w, value) : vector_of(w, value);
    if (mask && !is_full(mask)) {
        LLVMValueRef old = build_load(ir, LLVMTypeOf(stored), address);
        stored = type == ir->i1 ? blend_bits(ir, mask, stored, old)
                                : build_blend(ir, build_lane_mask(ir, mask, NULL, LANES), stored, old);
    }
    build_store(ir, stored, address);
}
