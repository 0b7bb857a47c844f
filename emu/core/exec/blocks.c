/* blocks.c: enters a kernel on the large stack, and runs its blocks on the engine that suits it. */
#include "emu/core/exec/blocks.h"

#include "emu/core/exec/crash.h"
#include "emu/core/exec/fibers.h"
#include "emu/core/exec/readers.h"
#include "emu/core/memory/kernel_heap.h"
#include "emu/core/memory/reach.h"
#include "emu/core/module/module.h"
#include "emu/support/arithmetic.h"

/* For the functions that a kernel calls. */
#define CALLS_STACK_BYTES (8 * MIB)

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

/* It ends after a block that was suspended, since other runners may have gone on with the chunk. */
static void run_chunk(struct cushim_runner *runner)
{
    struct cushim_crew *crew = runner->crew;
    struct cushim_block *block = &runner->block;
    cushim_block_entry *block_entry = crew->block_entry;
    const void *parameters = runner->grid->parameters;
    const int device = runner->device;
    struct cushim_xyz index = index_of_block(runner, crew->chunk.next);
    runner->suspended_thread = NULL;
    while (!cushim_chunk_is_empty(crew->chunk) && !runner->suspended_thread && !cushim_fault_raised(device)) {
        crew->chunk.next++;
        block->index = index;
        runner->blocks_started++;
        CUSHIM_TELL_READERS(block_starts, runner->grid, block, runner->grid->notes[reader],
                            &runner->reader_states[reader]);
        if (block_entry)
            block_entry(parameters, block);
        else if (runner->engine == CUSHIM_ENGINE_FIBERS)
            cushim_fibers_run_block(runner);
        else
            call_threads(runner);
        CUSHIM_TELL_READERS(block_ends, block);
        crew->exits++;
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

/* More than a GPU allows, and an odd number of cache lines, so that the threads' frames spread over the cache. */
size_t cushim_blocks_thread_stack_bytes(int device)
{
    return round_up(CUSHIM_MAX_LOCAL_BYTES + 2 * cushim_gpu_limit(device, CUSHIM_LIMIT_STACK_BYTES), KIB) +
           CUSHIM_CACHE_LINE_BYTES;
}

static size_t runner_stack_bytes(const struct cushim_crew *crew)
{
    const struct cushim_kernel *kernel = crew->grid->kernel;
    if (!crew->block_entry)
        return kernel->local_bytes + CALLS_STACK_BYTES;
    size_t arrays = larger((size_t)kernel->local_bytes * CUSHIM_MAX_BLOCK_THREADS, CUSHIM_BLOCK_STACK_BYTES / 2);
    size_t stacks = kernel->flags & CUSHIM_KERNEL_THREAD_STACKS
                        ? cushim_xyz_volume(crew->grid->block_size) * cushim_blocks_thread_stack_bytes(crew->device)
                        : 0;
    return round_up(stacks + arrays, MIB) + CUSHIM_BLOCK_STACK_BYTES / 2 + CALLS_STACK_BYTES;
}

static enum cushim_engine choose_engine(const struct cushim_runner *runner)
{
    if (runner->crew->block_entry)
        return CUSHIM_ENGINE_SIMD;
    return runner->grid->kernel->flags & CUSHIM_KERNEL_SWITCHES || runner->seed ? CUSHIM_ENGINE_FIBERS
                                                                                : CUSHIM_ENGINE_CALLS;
}

static void set_up(struct cushim_runner *runner)
{
    const struct cushim_grid *grid = runner->crew->grid;
    runner->grid = grid;
    runner->device = runner->crew->device;
    runner->block_threads = (uint32_t)cushim_xyz_volume(grid->block_size);
    runner->seed = cushim_settings()->seed;
    runner->engine = choose_engine(runner);
    runner->thread.place = NULL;
    runner->thread.stack_bytes = 0;

    struct cushim_block *block = &runner->block;
    block->size = grid->block_size;
    block->grid_size = grid->size;
    block->dynamic_shared_bytes = grid->dynamic_shared_bytes;
    block->reach = cushim_reach_by_default(runner->device);
    block->shared = cushim_window_start(&runner->window, grid);
    block->shared_end = runner->window.guard;
    block->dynamic_shared = block->shared + grid->kernel->dynamic_shared_offset;
    if (runner->engine == CUSHIM_ENGINE_FIBERS)
        cushim_fibers_prepare(runner);
}

/* When a block that has waited ends, others' waits are likely to be over too, and they go first. */
static bool has_more_blocks(struct cushim_runner *runner)
{
    struct cushim_crew *crew = runner->crew;
    if (cushim_fault_raised(runner->device))
        return false;
    if (!cushim_chunk_is_empty(crew->chunk))
        return true;
    return !(runner->suspended_thread && cushim_crew_has_ready(crew)) && crew->take_chunk(crew);
}

static void serve(void *data)
{
    struct cushim_runner *runner = data;
    for (;;) {
        set_up(runner);
        cushim_runner_shield(runner, false);
        while (has_more_blocks(runner))
            run_chunk(runner);
        cushim_runner_shield(runner, true);
        cushim_crew_retire(runner);
    }
}

static bool can_run(const struct cushim_kernel *kernel, int device)
{
    char feature[CUSHIM_FEATURE_BYTES];
    if (!cushim_kernel_needs_missing_feature(kernel, feature))
        return true;
    if (cushim_fault_raise(device, CUSHIM_FAULT_INSTRUCTION))
        cushim_report_error(NULL,
                            "%s was compiled for a CPU with %s, which this one lacks; rebuild it here, or with --cpu",
                            cushim_kernel_module(kernel)->source, feature);
    return false;
}

static bool equip(struct cushim_crew *crew)
{
    if (!crew->runners.count) {
        if (!crew->signal_stack)
            crew->signal_stack = cushim_signals_add_stack();
        cushim_signals_set_handler(CUSHIM_SIGNALS_OF_KERNELS, cushim_crash_handle);
    }
    crew->serve = serve;
    crew->stack_bytes = runner_stack_bytes(crew);
    bool is_equipped = cushim_crew_add(crew);
    if (!is_equipped && cushim_fault_raise(crew->device, CUSHIM_FAULT_RESOURCES))
        cushim_report_error(NULL, "out of memory for a kernel's stack");
    return is_equipped;
}

/* Any of the runners may have been left halfway through anything. */
static void recover(struct cushim_crew *crew, const struct cushim_thread *last_thread)
{
    if (crew->stop.crash.fault && cushim_fault_raise(crew->device, crew->stop.crash.fault))
        cushim_crash_explain((const struct cushim_runner *)last_thread->block, last_thread);
    cushim_kernel_heap_unlock();
    crew->stop.crash.fault = CUSHIM_FAULT_NONE;
    crew->is_abandoned = false;
    cushim_crew_dismiss(crew);
}

void cushim_blocks_run(struct cushim_crew *crew, const struct cushim_grid *grid, int device,
                       bool (*take_chunk)(struct cushim_crew *crew))
{
    if (!can_run(grid->kernel, device))
        return;
    crew->grid = grid;
    crew->device = device;
    crew->block_entry = cushim_blocks_find_simd(grid);
    crew->take_chunk = take_chunk;
    crew->chunk = (struct cushim_chunk){0, 0};
    crew->recent_reaches[false].count = crew->recent_reaches[true].count = 0;
    atomic_store_explicit(&crew->stop.has_timed_out, false, memory_order_relaxed);
    if (!equip(crew))
        return;
    struct cushim_float_modes hosts_modes;
    cushim_cpu_set_float_modes(grid->kernel->flags & CUSHIM_KERNEL_FLUSHES, &hosts_modes);

    cushim_crew_enter(crew);

    const struct cushim_thread *last_thread = cushim_current_thread;
    cushim_current_thread = NULL;
    cushim_cpu_restore_float_modes(&hosts_modes);
    if (crew->is_abandoned)
        recover(crew, last_thread);
    else
        cushim_crew_trim(crew);
}
