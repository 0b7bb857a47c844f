/* blocks.c: enters a kernel on the large stack, and runs its blocks on the engine that suits it. */
#include "emu/core/exec/blocks.h"

#include "emu/core/exec/crash.h"
#include "emu/core/exec/fibers.h"
#include "emu/core/exec/readers.h"
#include "emu/core/memory/kernel_heap.h"
#include "emu/core/memory/reach.h"
#include "emu/core/module/module.h"
#include "emu/support/arithmetic.h"

#define MAIN_STACK_BYTES (CUSHIM_BLOCK_STACK_BYTES + 8 * MIB)

static atomic_bool counts_blocks;
static _Atomic uint64_t ended_blocks;

uint64_t cushim_blocks_ended(void)
{
    counts_blocks = true;
    return ended_blocks;
}

static void call_remaining_threads(struct cushim_runner *runner)
{
    struct cushim_thread *thread = &runner->thread;
    const struct cushim_xyz size = runner->block.size;
    cushim_thread_entry *entry = runner->grid->kernel->run_thread;
    const void *parameters = runner->grid->parameters;
    struct cushim_xyz index = thread->index;
    for (uint32_t rank = thread->rank; index.z < size.z; rank++, cushim_xyz_step(&index, &size)) {
        thread->index = index;
        thread->rank = rank;
        entry(parameters);
    }
}

static void call_threads(struct cushim_runner *runner)
{
    runner->thread.index = (struct cushim_xyz){0, 0, 0};
    runner->thread.rank = 0;
    if (sigsetjmp(runner->next_call, 0)) {
        cushim_xyz_step(&runner->thread.index, &runner->block.size);
        runner->thread.rank++;
    }
    call_remaining_threads(runner);
}

static struct cushim_xyz index_of_block(const struct cushim_runner *runner, uint64_t number)
{
    const struct cushim_xyz size = runner->grid->size;
    if (runner->seed && cushim_grid_is_independent(runner->grid)) {
        /* A prime that exceeds every side of a grid shares no factor with their product, so this is a permutation. */
        const uint64_t prime = (UINT64_C(1) << 61) - 1;
        number = (uint64_t)(((unsigned __int128)number * prime + scramble(runner->seed)) % cushim_xyz_volume(size));
    }
    if (number < size.x)
        return (struct cushim_xyz){(uint32_t)number, 0, 0};
    uint64_t row = number / size.x;
    return (struct cushim_xyz){(uint32_t)(number % size.x), (uint32_t)(row % size.y), (uint32_t)(row / size.y)};
}

/* A block that waits gives back the rest of the chunk. */
static void run_chunk(struct cushim_runner *runner, cushim_block_entry *block_entry)
{
    struct cushim_block *block = &runner->block;
    const void *parameters = runner->grid->parameters;
    const int device = runner->device;
    struct cushim_xyz index = index_of_block(runner, runner->chunk.next);
    while (runner->chunk.next < runner->chunk.end && !cushim_fault_raised(device)) {
        runner->chunk.next++;
        block->index = index;
        runner->blocks_started++;
        cushim_readers_start_block(runner->grid, block);
        if (block_entry)
            block_entry(parameters, block);
        else if (runner->engine == CUSHIM_ENGINE_FIBERS)
            cushim_fibers_run_block(runner);
        else
            call_threads(runner);
        CUSHIM_TELL_READERS(block_ends, block);
        if (atomic_load_explicit(&counts_blocks, memory_order_relaxed))
            ended_blocks++;
        cushim_xyz_step(&index, &block->grid_size);
    }
}

cushim_block_entry *cushim_blocks_find_simd(const struct cushim_grid *grid)
{
    const struct cushim_xyz size = grid->block_size;
    if (cushim_settings()->fibers || !cushim_kernel_has_usable_simd(grid->kernel))
        return NULL;
    return grid->kernel->find_block_entry(size.x, size.y, size.z, grid->size.x);
}

/* Returns the simd code, if that is the choice. */
static cushim_block_entry *choose_engine(struct cushim_runner *runner)
{
    const struct cushim_kernel *kernel = runner->grid->kernel;
    cushim_block_entry *entry = cushim_blocks_find_simd(runner->grid);
    if (entry)
        runner->engine = CUSHIM_ENGINE_SIMD;
    else if (kernel->flags & CUSHIM_KERNEL_SWITCHES || runner->seed)
        runner->engine = CUSHIM_ENGINE_FIBERS;
    else
        runner->engine = CUSHIM_ENGINE_CALLS;
    return entry;
}

static void run_chunks(struct cushim_runner *runner)
{
    const struct cushim_grid *grid = runner->grid;
    struct cushim_block *block = &runner->block;
    block->size = grid->block_size;
    block->grid_size = grid->size;
    block->dynamic_shared_bytes = grid->dynamic_shared_bytes;
    block->reach = cushim_reach_by_default(runner->device);
    block->shared = cushim_window_start(&runner->window, grid);
    block->shared_end = runner->window.guard;
    block->dynamic_shared = block->shared + grid->kernel->dynamic_shared_offset;
    cushim_block_entry *block_entry = choose_engine(runner);
    if (runner->engine == CUSHIM_ENGINE_FIBERS)
        cushim_fibers_prepare(runner);
    while (runner->take_chunk(runner))
        run_chunk(runner, block_entry);
}

static void serve_launches(void *data)
{
    struct cushim_runner *runner = data;
    for (;;) {
        cushim_runner_shield(runner, false);
        run_chunks(runner);
        cushim_runner_shield(runner, true);
        cushim_runner_switch(runner, &runner->home, 0);
    }
}

static bool equip(struct cushim_runner *runner)
{
    if (!runner->window.guard) {
        if (!cushim_window_map(&runner->window))
            return false;
        runner->context = &runner->home;
        runner->thread.block = &runner->block;
        runner->signal_stack = cushim_signals_add_stack();
        cushim_signals_set_handler(CUSHIM_SIGNALS_OF_KERNELS, cushim_crash_handle);
    }
    return runner->main.bottom || cushim_context_create(&runner->main, MAIN_STACK_BYTES, serve_launches, runner);
}

void cushim_runner_destroy(struct cushim_runner *runner)
{
    cushim_fibers_destroy(runner->fibers);
    if (runner->main.bottom)
        cushim_context_destroy(&runner->main);
    cushim_window_unmap(&runner->window);
    cushim_signals_remove_stack(runner->signal_stack);
}

static bool can_run(struct cushim_runner *runner, const struct cushim_kernel *kernel, int device)
{
    char feature[CUSHIM_FEATURE_BYTES];
    if (cushim_kernel_needs_missing_feature(kernel, feature)) {
        if (cushim_fault_raise(device, CUSHIM_FAULT_INSTRUCTION))
            cushim_report_error(
                NULL, "%s was compiled for a CPU with %s, which this one lacks; rebuild it here, or with --cpu",
                cushim_kernel_module(kernel)->source, feature);
        return false;
    }
    bool is_equipped = equip(runner);
    if (!is_equipped && cushim_fault_raise(device, CUSHIM_FAULT_RESOURCES))
        cushim_report_error(NULL, "out of memory for a kernel's stack");
    return is_equipped;
}

static void recover(struct cushim_runner *runner, const struct cushim_thread *last_thread)
{
    if (runner->stop.crash.fault && cushim_fault_raise(runner->device, runner->stop.crash.fault))
        cushim_crash_explain(runner, last_thread);
    cushim_kernel_heap_unlock();
    runner->stop.crash.fault = CUSHIM_FAULT_NONE;
    runner->is_abandoned = false;
    cushim_context_restart(&runner->main);
    cushim_fibers_destroy(runner->fibers);
    runner->fibers = NULL;
}

void cushim_blocks_run(struct cushim_runner *runner, const struct cushim_grid *grid, int device,
                       bool (*take_chunk)(struct cushim_runner *runner))
{
    if (!can_run(runner, grid->kernel, device))
        return;
    runner->grid = grid;
    runner->device = device;
    runner->block_threads = (uint32_t)cushim_xyz_volume(grid->block_size);
    runner->seed = cushim_settings()->seed;
    runner->take_chunk = take_chunk;
    runner->thread.place = NULL;
    runner->thread.stack_bytes = 0;
    runner->recent_reaches[false].count = runner->recent_reaches[true].count = 0;
    atomic_store_explicit(&runner->stop.has_timed_out, false, memory_order_relaxed);
    struct cushim_float_modes hosts_modes;
    cushim_cpu_set_float_modes(grid->kernel->flags & CUSHIM_KERNEL_FLUSHES, &hosts_modes);
    cushim_runner_shield(runner, true);
    cushim_current_thread = &runner->thread;

    cushim_runner_switch(runner, &runner->main, 0);

    const struct cushim_thread *last_thread = cushim_current_thread;
    cushim_current_thread = NULL;
    cushim_cpu_restore_float_modes(&hosts_modes);
    if (runner->is_abandoned)
        recover(runner, last_thread);
}
