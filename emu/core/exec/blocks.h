/* blocks.h: runs a share of a launch. Which share, and when, is for the scheduler to say. */
#ifndef CUSHIM_CORE_BLOCKS_H
#define CUSHIM_CORE_BLOCKS_H

#include "emu/core/exec/crew.h"

/* The simd code that fits the launch, or null. */
cushim_block_entry *cushim_blocks_find_simd(const struct cushim_grid *grid);

/* Runs blocks until `take_chunk`, which fills in crew->chunk, has no more, or the device faults. */
void cushim_blocks_run(struct cushim_crew *crew, const struct cushim_grid *grid, int device,
                       bool (*take_chunk)(struct cushim_crew *crew));

/* The stacks that simd code keeps for its threads lie at the bottom of a runner's large one. */
size_t cushim_blocks_thread_stack_bytes(int device);

/* How many blocks have ended since this was first asked. */
uint64_t cushim_blocks_ended(void);

#endif
