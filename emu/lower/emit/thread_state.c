/* thread_state.c: in code that runs as one thread, read registers and shared addresses from the core's records.
 *
 * Leaves: no shared variable, and no call of a primitive that only reads those records. */
#include "emu/lower/ir/thread_state.h"
#include "emu/lower/ir/calls.h"
#include "emu/lower/ir/primitives.h"
#include "emu/lower/passes.h"
#include "emu/lower/scalar/shared.h"

static LLVMValueRef read_register(const struct ir *ir, enum cushim_register which)
{
    if (which == CUSHIM_LANE)
        return build_with_constant(ir, LLVMURem, read_register(ir, CUSHIM_THREAD_RANK), CUSHIM_WARP_SIZE);
    if (which <= CUSHIM_THREAD_RANK)
        return build_load(ir, ir->i32, build_thread_register_address(ir, build_current_thread(ir), which));
    return build_block_register(ir, build_current_block(ir), which);
}

static LLVMValueRef read_state(const struct ir *ir, LLVMValueRef instruction, void *data)
{
    (void)data;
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
    FOR_EACH_OF (function, thread_functions(unit)) {
        address_shared_variables(&unit->device, function, kernel_of(unit, function));
        rewrite_function(&unit->device, function, read_state, NULL);
    }
}
