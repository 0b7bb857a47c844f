/* launch.c: packs a launch into a command, and deals its blocks out to the workers that join it. */
#include "emu/core/sched/launch.h"

#include "emu/core/exec/blocks.h"
#include "emu/core/exec/readers.h"
#include "emu/core/module/late.h"
#include "emu/core/module/variables.h"
#include "emu/core/os/signals.h"
#include "emu/core/sched/worker.h"
#include "emu/support/arithmetic.h"

#include <string.h>

/* A launch that is expected to take less is over before a sleeping worker could join it. */
#define HEAVY_TIME (20 * MICROSECOND)

/* Taking a chunk costs about as much as a light block does. */
enum { LIGHT_CHUNK_BLOCKS = 4 };

/* Reading the clock twice is a tenth of a light launch, so only one in this many is timed. */
enum { LIGHT_LAUNCHES_PER_TIMING = 8 };

enum { PARAMETER_ALIGNMENT = 64, HISTORY_SIZE = 256, NAME_BYTES = 512 };

/* How long a thread of each recent kernel took. A wrong entry costs only time, so collisions and races are let be. */
static struct history {
    const struct cushim_kernel *_Atomic kernel;
    _Atomic float nanoseconds;
    atomic_uint launches;
} histories[HISTORY_SIZE];

static struct history *history_of(const struct cushim_kernel *kernel)
{
    return &histories[(uintptr_t)kernel / sizeof *kernel % HISTORY_SIZE];
}

static bool is_heavy(const struct cushim_grid *grid, uint64_t blocks)
{
    const struct history *history = history_of(grid->kernel);
    float threads = (float)blocks * (float)cushim_xyz_volume(grid->block_size);
    return history->kernel != grid->kernel || history->nanoseconds * threads > (float)HEAVY_TIME;
}

static bool is_due_for_timing(const struct cushim_kernel *kernel)
{
    unsigned launches = atomic_load_explicit(&history_of(kernel)->launches, memory_order_relaxed) + 1;
    atomic_store_explicit(&history_of(kernel)->launches, launches, memory_order_relaxed);
    return launches % LIGHT_LAUNCHES_PER_TIMING == 0;
}

static void record_history(const struct cushim_worker *worker)
{
    const struct cushim_kernel *kernel = worker->command->kernel;
    float threads = (float)worker->blocks_taken * (float)cushim_xyz_volume(worker->crew.grid->block_size);
    float nanoseconds = (float)(cushim_nanoseconds() - worker->first_taken_at);
    atomic_store_explicit(&history_of(kernel)->kernel, kernel, memory_order_relaxed);
    atomic_store_explicit(&history_of(kernel)->nanoseconds, nanoseconds / threads, memory_order_relaxed);
}

static bool take_chunk(struct cushim_crew *crew)
{
    struct cushim_worker *worker = (struct cushim_worker *)crew;
    if (!worker->blocks_taken && ((struct cushim_launch_command *)worker->command)->is_timed)
        worker->first_taken_at = cushim_nanoseconds();
    if (!cushim_worker_take(worker, &crew->chunk))
        return false;
    atomic_store_explicit(&worker->chunks, worker->chunks + 1, memory_order_relaxed);
    worker->blocks_taken += crew->chunk.end - crew->chunk.next;
    return true;
}

static void run(struct cushim_command *command, struct cushim_worker *worker)
{
    struct cushim_launch_command *launch = (struct cushim_launch_command *)command;
    if (!worker->has_checked_signals)
        cushim_signals_claim();
    worker->has_checked_signals = true;
    worker->blocks_taken = 0;
    worker->sharers = cushim_settings()->threads;
    worker->spinning = (struct cushim_spinning){.count = 0};
    atomic_store_explicit(&worker->grid_barrier.passed, 0, memory_order_relaxed);
    worker->grid_barrier.passed_awake = 0;
    worker->grid_barrier.waiting = worker->grid_barrier.reported = 0;

    cushim_blocks_run(&worker->crew, &launch->grid, command->device, take_chunk);

    if (!worker->blocks_taken)
        return;
    /* No barrier opens once a block has exited, so every worker has the same number. */
    if (launch->grid.cooperative)
        launch->last_barrier = worker->grid_barrier.passed;
    if (launch->is_timed)
        record_history(worker);
    else if (command->is_overdue)
        history_of(launch->grid.kernel)->kernel = NULL; /* it may be light no more, so the next counts as heavy */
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
static uint32_t resident_blocks(uint64_t block_threads)
{
    uint64_t by_threads = CUSHIM_MULTIPROCESSOR_THREADS / round_up(block_threads, CUSHIM_WARP_SIZE);
    return CUSHIM_MULTIPROCESSORS * (uint32_t)smaller(by_threads, CUSHIM_MULTIPROCESSOR_BLOCKS);
}

static void warn_of_fibers(const struct cushim_grid *grid)
{
    char name[NAME_BYTES];
    const struct cushim_xyz size = grid->block_size;
    const char *obstacle = grid->kernel->late ? grid->kernel->late->obstacle : NULL;
    cushim_report_warning("blocks of [%u,%u,%u] run on fibers, in kernel %s%s%s", size.x, size.y, size.z,
                          cushim_report_name(grid->kernel->name, name, sizeof name), obstacle ? ": " : "",
                          obstacle ? obstacle : "");
}

/* How many blocks a worker takes at once, and how many workers and residents there may be. */
static void plan_dealing(struct cushim_launch_command *launch)
{
    struct cushim_command *command = &launch->command;
    const struct cushim_grid *grid = &launch->grid;
    const struct cushim_settings *settings = cushim_settings();
    bool is_independent = cushim_grid_is_independent(grid), needs_pthreads = cushim_grid_needs_pthreads(grid);
    launch->most_resident = command->parts;
    if (!grid->cooperative && !(settings->seed && is_independent))
        launch->most_resident = smaller(command->parts, resident_blocks(cushim_xyz_volume(grid->block_size)));
    command->most_workers = smaller(launch->most_resident, needs_pthreads ? UINT32_MAX : settings->threads);
    if (grid->cooperative && !needs_pthreads) {
        command->least_at_once = command->most_at_once = divide_up(command->parts, settings->threads);
        return;
    }
    command->most_at_once = is_independent && !settings->seed ? UINT32_MAX : 1;
    /* It may turn out heavy after all, so each slot keeps its share. */
    command->least_at_once = command->is_heavy ? 1 : smaller(LIGHT_CHUNK_BLOCKS, command->parts / settings->threads);
}

struct cushim_launch_command *cushim_launch_command_create(const struct cushim_grid *grid)
{
    const struct cushim_kernel *kernel = cushim_kernel_with_code(grid->kernel, grid->block_size, grid->size.x);
    if (!kernel)
        return NULL;
    struct cushim_launch_command *launch = cushim_command_create(
        CUSHIM_COMMAND_PARTS, sizeof *launch, sizeof *launch + PARAMETER_ALIGNMENT + kernel->parameter_bytes);
    if (!launch)
        return NULL;
    char *parameters = align_up((char *)(launch + 1), PARAMETER_ALIGNMENT);
    pack_parameters(grid, parameters);
    launch->grid = *grid;
    grid = &launch->grid;
    launch->grid.kernel = kernel;
    launch->grid.parameters = parameters;
    launch->grid.arguments = NULL;
    cushim_readers_annotate(NULL, &launch->grid);
    if (cushim_settings()->warns_of_fibers && !cushim_blocks_find_simd(grid))
        warn_of_fibers(grid);

    struct cushim_command *command = &launch->command;
    command->run = run;
    command->kernel = kernel;
    command->parts = cushim_xyz_volume(grid->size);
    command->is_heavy = is_heavy(grid, command->parts);
    launch->is_timed = command->is_heavy || is_due_for_timing(kernel);
    plan_dealing(launch);
    atomic_init(&launch->last_barrier, UINT64_MAX);
    command->needs_variables = cushim_variables_differ();
    return launch;
}
