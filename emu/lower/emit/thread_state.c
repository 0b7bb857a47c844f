/* thread_state.c: in code that runs as one thread, read registers and shared addresses from the core's records.
 *
 * Leaves: no shared variable, and no call of a primitive that only reads those records. */
#include "emu/lower/emit/thread_state.h"

#include "emu/lower/ir/calls.h"
#include "emu/lower/ir/primitives.h"
#include "emu/lower/passes.h"
#include "emu/lower/scalar/shared.h"

LLVMValueRef build_current_thread(const struct ir *ir)
{
    LLVMValueRef variable = LLVMGetNamedGlobal(ir->module, "cushim_current_thread");
    if (!variable) {
        variable = LLVMAddGlobal(ir->module, ir->pointer, "cushim_current_thread");
        LLVMSetThreadLocal(variable, true);
    }
    return build_load(ir, ir->pointer, variable);
}

void build_set_site(const struct ir *ir, LLVMValueRef thread, const char *site)
{
    build_store(ir, constant_string(ir, site), build_offset(ir, thread, offsetof(struct cushim_thread, site)));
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

static LLVMValueRef read_register(const struct ir *ir, enum cushim_register which)
{
    if (which == CUSHIM_LANE)
        return build_with_constant(ir, LLVMURem, read_register(ir, CUSHIM_THREAD_RANK), CUSHIM_WARP_SIZE);
    if (which <= CUSHIM_THREAD_RANK)
        return build_load(ir, ir->i32, build_thread_register_address(ir, build_current_thread(ir), which));
    return build_block_register(ir, build_current_block(ir), which);
}

static LLVMValueRef read_state(const struct ir *ir, LLVMValueRef instruction)
{
    switch (primitive_of(instruction)) {
    case PRIMITIVE_READ_REGISTER:
        return LLVMIsAConstantInt(operand(instruction, 0)) ? read_register(ir, constant_argument(instruction, 0))
                                                           : NULL;
    case PRIMITIVE_SHARED_WINDOW:
        return build_shared_window(ir, build_current_block(ir));
    case PRIMITIVE_DYNAMIC_SHARED:
        return build_load(ir, ir->pointer,
                          build_offset(ir, build_current_block(ir), offsetof(struct cushim_block, dynamic_shared)));
    default:
        return NULL;
    }
}

void lower_thread_state(struct unit *unit)
{
    value_list functions = thread_functions(unit);
    FOR_EACH (function, functions) {
        address_shared_variables(&unit->device, function, kernel_of(unit, function));
        rewrite_function(&unit->device, function, read_state);
    }
}
