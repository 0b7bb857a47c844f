/* thread_state.c: reading and writing the core's records of the running thread and block. */
#include "emu/lower/ir/thread_state.h"

#include "emu/lower/ir/place.h"

LLVMValueRef build_current_thread(const struct ir *ir)
{
    LLVMValueRef variable = LLVMGetNamedGlobal(ir->module, "cushim_current_thread");
    if (!variable) {
        variable = LLVMAddGlobal(ir->module, ir->pointer, "cushim_current_thread");
        LLVMSetThreadLocal(variable, true);
    }
    return build_load(ir, ir->pointer, variable);
}

void build_set_place(const struct ir *ir, LLVMValueRef thread, LLVMValueRef instruction)
{
    build_store(ir, place_constant(ir, instruction), build_offset(ir, thread, offsetof(struct cushim_thread, place)));
}

static int64_t axis_offset(size_t field, unsigned axis)
{
    return (int64_t)(field + axis * sizeof(uint32_t));
}

LLVMValueRef build_block_register(const struct ir *ir, LLVMValueRef block, enum cushim_register which)
{
    int64_t offset = offsetof(struct cushim_block, dynamic_shared_bytes);
    if (which <= CUSHIM_BLOCK_Z)
        offset = axis_offset(offsetof(struct cushim_block, index), which - CUSHIM_BLOCK_X);
    else if (which <= CUSHIM_BLOCK_SIZE_Z)
        offset = axis_offset(offsetof(struct cushim_block, size), which - CUSHIM_BLOCK_SIZE_X);
    else if (which <= CUSHIM_GRID_SIZE_Z)
        offset = axis_offset(offsetof(struct cushim_block, grid_size), which - CUSHIM_GRID_SIZE_X);
    return build_load(ir, ir->i32, build_offset(ir, block, offset));
}

LLVMValueRef build_shared_window(const struct ir *ir, LLVMValueRef block)
{
    return build_load(ir, ir->pointer, build_offset(ir, block, offsetof(struct cushim_block, shared)));
}

LLVMValueRef build_thread_register_address(const struct ir *ir, LLVMValueRef thread, enum cushim_register which)
{
    if (which == CUSHIM_THREAD_RANK)
        return build_offset(ir, thread, offsetof(struct cushim_thread, rank));
    return build_offset(ir, thread, axis_offset(offsetof(struct cushim_thread, index), which - CUSHIM_THREAD_X));
}

LLVMValueRef build_current_block(const struct ir *ir)
{
    LLVMValueRef field = build_offset(ir, build_current_thread(ir), offsetof(struct cushim_thread, block));
    return build_load(ir, ir->pointer, field);
}
