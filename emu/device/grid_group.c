/* grid_group.c: the cudaCG functions, by which compilers other than nvcc treat a grid as a group. They are inlined. */
#include "emu/abi/abi.h"
#include "emu/device/ptx_support.h"

enum { GRID_SCOPE = 1 };

static inline __attribute__((always_inline)) uint32_t volume(enum cushim_register x)
{
    return cushim_read_register(x) * cushim_read_register(x + 1) * cushim_read_register(x + 2);
}

uint64_t cushim_group_handle(uint32_t scope)
{
    return scope == GRID_SCOPE ? cushim_grid_workspace() : 0;
}

uint32_t cushim_group_synchronise(void)
{
    cushim_barrier();
    if (cushim_read_register(CUSHIM_THREAD_RANK) == 0)
        cushim_grid_barrier();
    cushim_barrier();
    return 0;
}

uint32_t cushim_group_size(uint32_t *threads, uint32_t *grids)
{
    *threads = volume(CUSHIM_GRID_SIZE_X) * volume(CUSHIM_BLOCK_SIZE_X);
    *grids = 1;
    return 0;
}

uint32_t cushim_group_rank(uint32_t *thread, uint32_t *grid)
{
    uint32_t row = cushim_read_register(CUSHIM_BLOCK_Z) * cushim_read_register(CUSHIM_GRID_SIZE_Y) +
                   cushim_read_register(CUSHIM_BLOCK_Y);
    uint32_t block = row * cushim_read_register(CUSHIM_GRID_SIZE_X) + cushim_read_register(CUSHIM_BLOCK_X);
    *thread = block * volume(CUSHIM_BLOCK_SIZE_X) + cushim_read_register(CUSHIM_THREAD_RANK);
    *grid = 1; /* as a GPU has it */
    return 0;
}
