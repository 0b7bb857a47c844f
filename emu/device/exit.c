/* exit.c: the ways in which a thread ends early. */
#include "emu/core/exec/fibers.h"

#include <stdio.h>

void cushim_exit_thread(void)
{
    struct cushim_runner *runner = cushim_current_runner();
    cushim_current_thread->stack_bytes = 0;
    if (runner->engine == CUSHIM_ENGINE_FIBERS)
        cushim_fibers_exit();
    if (runner->engine == CUSHIM_ENGINE_CALLS)
        siglongjmp(runner->next_call, 1);
    cushim_runner_fail(runner, CUSHIM_FAULT_INSTRUCTION, cushim_current_thread->place,
                       "a thread cannot exit from a function that simd code calls; use --engine=fiber");
}

void cushim_trap(void)
{
    cushim_runner_fail(cushim_current_runner(), CUSHIM_FAULT_TRAP, cushim_current_thread->place, "trap");
}

void cushim_assert_fail(const char *expression, const char *file, uint32_t line, const char *function)
{
    struct cushim_runner *runner = cushim_current_runner();
    const struct cushim_xyz *block = &runner->block.index;
    const struct cushim_xyz *thread = &cushim_current_thread->index;
    cushim_runner_shield(runner, true);
    cushim_fault_raise(runner->device, CUSHIM_FAULT_ASSERT);
    fprintf(stderr, "%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n", file, line, function,
            block->x, block->y, block->z, thread->x, thread->y, thread->z, expression);
    cushim_runner_shield(runner, false);
    /* On a GPU the block's other threads report their failures too. None gets past a barrier without this one. */
    if (runner->engine == CUSHIM_ENGINE_FIBERS)
        cushim_fibers_yield(runner);
    if (runner->engine == CUSHIM_ENGINE_CALLS)
        cushim_exit_thread();
    cushim_runner_abandon(runner);
}
