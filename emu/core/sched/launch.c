/* launch.c: packs a launch into a command, and runs its blocks on the engine that suits the kernel. */
#include "emu/core/sched/launch.h"

#include "emu/core/exec/fault.h"
#include "emu/core/exec/fibers.h"
#include "emu/core/exec/monitor.h"
#include "emu/core/memory/reach.h"
#include "emu/core/module/module.h"
#include "emu/core/module/variables.h"
#include "emu/core/report.h"
#include "emu/core/sched/observer.h"
#include "emu/support/arithmetic.h"

#include <string.h>

/* A launch that is expected to take less is over before a sleeping worker could join it. */
#define HEAVY_TIME (20 * MICROSECOND)

/* Taking a chunk costs about as much as a light block does. */
enum { LIGHT_CHUNK_BLOCKS = 4 };

enum { PARAMETER_ALIGNMENT = 64, HISTORY_SIZE = 256, NAME_BYTES = 512 };

/* How long a thread of each recent kernel took. A wrong entry costs only time, so collisions and races are let be. */
static struct history {
    const struct cushim_kernel *_Atomic kernel;
    _Atomic float nanoseconds;
} histories[HISTORY_SIZE];

static struct history *history_of(const struct cushim_kernel *kernel)
{
    return &histories[(uintptr_t)kernel / sizeof *kernel % HISTORY_SIZE];
}

static bool is_heavy(const struct cushim_launch_command *launch)
{
    const struct history *history = history_of(launch->grid.kernel);
    float threads = (float)launch->command.parts * (float)launch->block_threads;
    return history->kernel != launch->grid.kernel || history->nanoseconds * threads > (float)HEAVY_TIME;
}

static void record_history(const struct cushim_launch_command *launch, uint64_t blocks, uint64_t nanoseconds)
{
    struct history *history = history_of(launch->grid.kernel);
    float threads = (float)blocks * (float)launch->block_threads;
    atomic_store_explicit(&history->kernel, launch->grid.kernel, memory_order_relaxed);
    atomic_store_explicit(&history->nanoseconds, (float)nanoseconds / threads, memory_order_relaxed);
}

static void run(struct cushim_command *command, struct cushim_runner *runner)
{
    char feature[CUSHIM_FEATURE_BYTES];
    if (!cushim_kernel_needs_missing_feature(command->kernel, feature))
        cushim_runner_run_launch(runner, (struct cushim_launch_command *)command);
    else if (cushim_fault_raise(command->device, CUSHIM_FAULT_INSTRUCTION))
        cushim_report_error(NULL,
                            "%s was compiled for a CPU with %s, which this one lacks; rebuild it here, or with --cpu",
                            cushim_kernel_module(command->kernel)->source, feature);
}

static void pack_parameters(const struct cushim_grid *grid, char *packed)
{
    const struct cushim_kernel *kernel = grid->kernel;
    if (grid->parameters) {
        memcpy(packed, grid->parameters, kernel->parameter_bytes);
        return;
    }
    memset(packed, 0, kernel->parameter_bytes);
    for (uint32_t i = 0; i < kernel->parameter_count; i++)
        memcpy(packed + kernel->parameters[i].offset, grid->arguments[i], kernel->parameters[i].size);
}

/* No more than this many blocks run at once on the GPU, so no correct kernel needs more. */
static uint32_t resident_blocks(uint32_t block_threads)
{
    uint64_t by_threads = CUSHIM_MULTIPROCESSOR_THREADS / round_up(block_threads, CUSHIM_WARP_SIZE);
    return CUSHIM_MULTIPROCESSORS * (uint32_t)smaller(by_threads, CUSHIM_MULTIPROCESSOR_BLOCKS);
}

static bool has_independent_blocks(const struct cushim_grid *grid)
{
    return !grid->cooperative && !(grid->kernel->flags & CUSHIM_KERNEL_POLLS);
}

/* The simd code that fits the launch, or null. */
static cushim_block_entry *find_block_entry(const struct cushim_launch_command *launch)
{
    const struct cushim_grid *grid = &launch->grid;
    const struct cushim_xyz size = grid->block_size;
    return launch->may_use_simd ? grid->kernel->find_block_entry(size.x, size.y, size.z, grid->size.x) : NULL;
}

static void warn_of_fibers(const struct cushim_grid *grid)
{
    char name[NAME_BYTES];
    const struct cushim_xyz size = grid->block_size;
    cushim_report_warning("blocks of [%u,%u,%u] run on fibers, in kernel %s", size.x, size.y, size.z,
                          cushim_report_name(grid->kernel->name, name, sizeof name));
}

struct cushim_launch_command *cushim_launch_command_create(const struct cushim_grid *grid)
{
    const struct cushim_kernel *kernel = grid->kernel;
    struct cushim_launch_command *launch = cushim_command_create(
        CUSHIM_COMMAND_PARTS, sizeof *launch, sizeof *launch + PARAMETER_ALIGNMENT + kernel->parameter_bytes);
    if (!launch)
        return NULL;
    char *parameters = align_up((char *)(launch + 1), PARAMETER_ALIGNMENT);
    pack_parameters(grid, parameters);
    launch->grid = *grid;
    launch->grid.parameters = parameters;
    launch->grid.arguments = NULL;
    if (cushim_monitor && !grid->annotation)
        launch->grid.annotation = cushim_monitor->annotate(NULL, grid);
    launch->block_threads = grid->block_size.x * grid->block_size.y * grid->block_size.z;
    launch->seed = cushim_settings()->seed;
    launch->may_use_simd = !cushim_settings()->fibers && cushim_kernel_has_usable_simd(kernel);
    if (cushim_settings()->warns_of_fibers && !find_block_entry(launch))
        warn_of_fibers(grid);

    struct cushim_command *command = &launch->command;
    command->run = run;
    command->kernel = kernel;
    command->parts = (uint64_t)grid->size.x * grid->size.y * grid->size.z;
    command->most_at_once = has_independent_blocks(grid) && !launch->seed ? UINT32_MAX : 1;
    bool is_shuffled = launch->seed && has_independent_blocks(grid);
    command->most_runners = grid->cooperative || is_shuffled ? UINT32_MAX : resident_blocks(launch->block_threads);
    command->is_heavy = is_heavy(launch);
    command->least_at_once = command->is_heavy ? 1 : LIGHT_CHUNK_BLOCKS;
    command->needs_variables = cushim_variables_differ();
    return launch;
}

static void call_remaining_threads(struct cushim_runner *runner)
{
    struct cushim_thread *thread = &runner->thread;
    const struct cushim_xyz size = runner->block.size;
    cushim_thread_entry *entry = runner->launch->grid.kernel->run_thread;
    const void *parameters = runner->launch->grid.parameters;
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

static struct cushim_xyz index_of_block(const struct cushim_launch_command *launch, uint64_t number)
{
    if (launch->seed && has_independent_blocks(&launch->grid)) {
        /* A prime that exceeds every side of a grid shares no factor with their product, so this is a permutation. */
        const uint64_t prime = (UINT64_C(1) << 61) - 1;
        number = (uint64_t)(((unsigned __int128)number * prime + scramble(launch->seed)) % launch->command.parts);
    }
    const struct cushim_xyz size = launch->grid.size;
    if (number < size.x)
        return (struct cushim_xyz){(uint32_t)number, 0, 0};
    uint64_t row = number / size.x;
    return (struct cushim_xyz){(uint32_t)(number % size.x), (uint32_t)(row % size.y), (uint32_t)(row / size.y)};
}

/* A block that waits gives back the rest of the chunk. */
static void run_chunk(struct cushim_runner *runner, cushim_block_entry *block_entry)
{
    struct cushim_block *block = &runner->block;
    const void *parameters = runner->launch->grid.parameters;
    const int device = runner->launch->command.device;
    struct cushim_xyz index = index_of_block(runner->launch, runner->chunk.next);
    runner->spinning.count = 0;
    while (runner->chunk.next < runner->chunk.end && !cushim_fault_raised(device)) {
        runner->chunk.next++;
        block->index = index;
        runner->has_device_errors = false;
        if (cushim_monitor)
            cushim_monitor->block_starts(runner);
        if (block_entry)
            block_entry(parameters, block);
        else if (runner->engine == CUSHIM_ENGINE_FIBERS)
            cushim_fibers_run_block(runner);
        else
            call_threads(runner);
        if (cushim_monitor)
            cushim_monitor->block_ends();
        cushim_note_block_end();
        cushim_xyz_step(&index, &block->grid_size);
    }
}

/* Returns the simd code, if that is the choice. */
static cushim_block_entry *choose_engine(struct cushim_runner *runner)
{
    const struct cushim_kernel *kernel = runner->launch->grid.kernel;
    cushim_block_entry *entry = find_block_entry(runner->launch);
    if (entry)
        runner->engine = CUSHIM_ENGINE_SIMD;
    else if (kernel->flags & CUSHIM_KERNEL_SWITCHES || runner->launch->seed)
        runner->engine = CUSHIM_ENGINE_FIBERS;
    else
        runner->engine = CUSHIM_ENGINE_CALLS;
    return entry;
}

void cushim_launch_run_blocks(struct cushim_runner *runner)
{
    struct cushim_launch_command *launch = runner->launch;
    struct cushim_block *block = &runner->block;
    block->size = launch->grid.block_size;
    block->grid_size = launch->grid.size;
    block->dynamic_shared_bytes = launch->grid.dynamic_shared_bytes;
    block->reach = cushim_reach_by_default(launch->command.device);
    block->shared = cushim_window_start(&runner->window, &launch->grid);
    block->shared_end = runner->window.guard;
    block->dynamic_shared = block->shared + launch->grid.kernel->dynamic_shared_offset;
    cushim_block_entry *block_entry = choose_engine(runner);
    if (runner->engine == CUSHIM_ENGINE_FIBERS)
        cushim_fibers_prepare(runner);

    uint64_t start = cushim_nanoseconds();
    uint64_t blocks = 0;
    while (cushim_command_take_parts(&launch->command, runner, &runner->chunk)) {
        atomic_store_explicit(&runner->chunks, runner->chunks + 1, memory_order_relaxed);
        blocks += runner->chunk.end - runner->chunk.next;
        run_chunk(runner, block_entry);
        if (launch->grid.cooperative)
            launch->exited++;
    }
    if (blocks)
        record_history(launch, blocks, cushim_nanoseconds() - start);
}
