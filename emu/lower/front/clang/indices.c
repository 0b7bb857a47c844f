/* indices.c: turn threadIdx, blockIdx, blockDim, gridDim and warpSize from variables into reads of registers.
 *
 * The headers declare them as variables, so that they can be copied and bound to references. Each function that names
 * one gets a local copy, which the optimiser dissolves.
 *
 * Needs: calls inlined, or a returned reference would dangle.  Leaves: no use of those variables. */
#include "emu/lower/front/clang/indices.h"

#include "emu/lower/ir/primitives.h"
#include "emu/lower/passes.h"

#include <string.h>

const struct index_variable index_variables[] = {
    {"threadIdx", CUSHIM_THREAD_X},
    {"blockIdx", CUSHIM_BLOCK_X},
    {"blockDim", CUSHIM_BLOCK_SIZE_X},
    {"gridDim", CUSHIM_GRID_SIZE_X},
};

LLVMValueRef build_index_copy(const struct ir *ir, const struct index_variable *variable)
{
    LLVMValueRef copy = build_variable(ir, LLVMArrayType2(ir->i32, 3));
    for (unsigned axis = 0; axis < 3; axis++)
        build_store(ir, build_read_register(ir, variable->first + axis),
                    build_element(ir, ir->i32, copy, constant(ir->i64, axis)));
    return copy;
}

static LLVMValueRef build_local_copy(const struct ir *ir, LLVMValueRef global)
{
    for (size_t i = 0; i < COUNT_OF(index_variables); i++)
        if (strcmp(name_of(global), index_variables[i].name) == 0)
            return build_index_copy(ir, &index_variables[i]);
    return NULL;
}

static void lower_in(const struct ir *ir, LLVMValueRef function)
{
    SCOPED value_list instructions = instructions_of(function), globals = {0};
    SCOPED struct map copies = {0};
    find_globals_in(&instructions, &globals);
    position_at_entry(ir, function);
    FOR_EACH (global, globals)
        if (LLVMIsDeclaration(global))
            map_put(&copies, global, build_local_copy(ir, global));
    replace_globals_in(ir, &instructions, &copies);
}

void lower_index_variables(struct unit *unit)
{
    const struct ir *ir = &unit->device;
    LLVMValueRef warp_size = LLVMGetNamedGlobal(ir->module, "warpSize");
    if (warp_size && LLVMIsDeclaration(warp_size)) {
        LLVMSetInitializer(warp_size, constant(ir->i32, CUSHIM_WARP_SIZE));
        LLVMSetGlobalConstant(warp_size, true);
        LLVMSetLinkage(warp_size, LLVMPrivateLinkage);
    }
    FOR_EACH_OF (function, defined_functions(ir->module))
        lower_in(ir, function);
}
