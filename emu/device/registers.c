/* registers.c: what a thread can ask about itself, its block and the time. */
#include "emu/abi/unit.h"
#include "emu/core/exec/gpu.h"
#include "emu/support/arithmetic.h"

#include "emu/abi/abi.h"

uint32_t cushim_read_register(uint32_t which)
{
    const struct cushim_thread *thread = cushim_current_thread;
    const struct cushim_block *block = thread->block;
    const uint32_t registers[CUSHIM_REGISTER_COUNT] = {
        [CUSHIM_THREAD_X] = thread->index.x,
        [CUSHIM_THREAD_Y] = thread->index.y,
        [CUSHIM_THREAD_Z] = thread->index.z,
        [CUSHIM_THREAD_RANK] = thread->rank,
        [CUSHIM_LANE] = thread->rank % CUSHIM_WARP_SIZE,
        [CUSHIM_BLOCK_X] = block->index.x,
        [CUSHIM_BLOCK_Y] = block->index.y,
        [CUSHIM_BLOCK_Z] = block->index.z,
        [CUSHIM_BLOCK_SIZE_X] = block->size.x,
        [CUSHIM_BLOCK_SIZE_Y] = block->size.y,
        [CUSHIM_BLOCK_SIZE_Z] = block->size.z,
        [CUSHIM_GRID_SIZE_X] = block->grid_size.x,
        [CUSHIM_GRID_SIZE_Y] = block->grid_size.y,
        [CUSHIM_GRID_SIZE_Z] = block->grid_size.z,
        [CUSHIM_DYNAMIC_SHARED_BYTES] = block->dynamic_shared_bytes,
    };
    return registers[which];
}

char *cushim_shared_window(void)
{
    return cushim_current_thread->block->shared;
}

char *cushim_dynamic_shared(void)
{
    return cushim_current_thread->block->dynamic_shared;
}

uint64_t cushim_clock(void)
{
    uint64_t now = cushim_nanoseconds();
    return now / MILLISECOND * CUSHIM_CLOCK_KILOHERTZ + now % MILLISECOND * CUSHIM_CLOCK_KILOHERTZ / MILLISECOND;
}

struct cushim_thread **cushim_locate_thread(void)
{
    return &cushim_current_thread;
}
