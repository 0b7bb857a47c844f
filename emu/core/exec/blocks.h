/* blocks.h: runs a share of a launch. Which share, and when, is for the scheduler to say. */
#ifndef CUSHIM_CORE_BLOCKS_H
#define CUSHIM_CORE_BLOCKS_H

#include "emu/core/exec/runner.h"

/* The simd code that fits the launch, or null. */
cushim_block_entry *cushim_blocks_find_simd(const struct cushim_grid *grid);

/* Runs blocks until `take_chunk`, which fills in runner->chunk, has no more, or the device faults. */
void cushim_blocks_run(struct cushim_runner *runner, const struct cushim_grid *grid, int device,
                       bool (*take_chunk)(struct cushim_runner *runner));

/* Gives back the stacks and the window. */
void cushim_runner_destroy(struct cushim_runner *runner);

/* How many blocks have ended since this was first asked. */
uint64_t cushim_blocks_ended(void);

#endif
