/* ptx_support.c: where the parameters lie, and which multiprocessor a block claims to run on. */
#include "emu/device/ptx_support.h"

#include "emu/abi/abi.h"
#include "emu/core/exec/gpu.h"
#include "emu/core/exec/runner.h"

uint32_t cushim_is_parameter(const void *address)
{
    const struct cushim_grid *grid = cushim_current_runner()->grid;
    return (uintptr_t)address - (uintptr_t)grid->parameters < grid->kernel->parameter_bytes;
}

uint32_t cushim_multiprocessor_count(void)
{
    return CUSHIM_MULTIPROCESSORS;
}

uint32_t cushim_multiprocessor_index(void)
{
    const struct cushim_block *block = cushim_current_thread->block;
    uint64_t row = (uint64_t)block->index.z * block->grid_size.y + block->index.y;
    return (uint32_t)((row * block->grid_size.x + block->index.x) % CUSHIM_MULTIPROCESSORS);
}
