/* fibers.c: chooses the lane that runs next, and lends it a stack.
 *
 * A fiber switches straight to the next. One whose thread exits goes on to run the next lane itself if that has not
 * started, so a block that never waits uses one stack. */
#include "emu/core/exec/fibers.h"

#include "emu/core/exec/collective.h"
#include "emu/core/exec/crew.h"
#include "emu/support/arithmetic.h"

#include <stdlib.h>
#include <string.h>

/* A GPU allows a thread 512 KB. Only the pages that are touched take memory. */
#define BASE_STACK_BYTES (640 * KIB)
/* The host's frames are larger than the GPU's, for which the program chose its limit. */
enum { STACK_LIMIT_FACTOR = 8 };

struct cushim_fiber {
    struct cushim_context context;
    struct cushim_fiber *next_idle, *next;
    sigjmp_buf after_thread;
};

static void destroy_stacks(struct cushim_fibers *fibers)
{
    for (struct cushim_fiber *fiber = fibers->all, *next; fiber; fiber = next) {
        next = fiber->next;
        cushim_context_destroy(&fiber->context);
        free(fiber);
    }
    fibers->all = fibers->idle = NULL;
}

void cushim_fibers_destroy(struct cushim_fibers *fibers)
{
    if (fibers)
        destroy_stacks(fibers);
    free(fibers);
}

void cushim_fibers_restart(struct cushim_fibers *fibers)
{
    for (struct cushim_fiber *fiber = fibers->all; fiber; fiber = fiber->next)
        cushim_context_restart(&fiber->context);
}

/* Choosing */

static uint32_t choose_warp(struct cushim_fibers *fibers)
{
    uint32_t first = (uint32_t)(fibers->warp - fibers->warps + 1) % CUSHIM_MAX_WARPS;
    if (fibers->random) {
        fibers->random = scramble(fibers->random) | 1;
        first = (uint32_t)(fibers->random >> 32) % (32 - (uint32_t)__builtin_clz(fibers->runnable_warps));
    } else if (fibers->starts_over) {
        first = 0;
    }
    fibers->starts_over = false;
    uint32_t ahead = fibers->runnable_warps >> first << first;
    return lowest_bit(ahead ? ahead : fibers->runnable_warps);
}

/* Finds a warp with a ready lane, when the running one has none. Fails if there is none. */
static bool find_ready_warp(struct cushim_fibers *fibers)
{
    struct cushim_warp *warp = fibers->warp;
    if (warp->turning) {
        warp->ready = warp->turning;
        warp->turning = 0;
        return true;
    }
    if (warp->counting) {
        cushim_collective_count_active(warp);
        return true;
    }
    if (warp->spinning)
        fibers->runnable_warps |= cushim_warp_bit(fibers, warp);
    if (!fibers->runnable_warps)
        return false;
    warp = fibers->warp = &fibers->warps[choose_warp(fibers)];
    fibers->runnable_warps &= ~cushim_warp_bit(fibers, warp);
    warp->ready |= warp->spinning;
    warp->spinning = 0;
    return true;
}

/* Returns null when every thread has exited. */
static inline struct cushim_lane *choose_lane(struct cushim_runner *runner)
{
    struct cushim_fibers *fibers = runner->fibers;
    if ((!fibers->warp->ready || fibers->starts_over) && !find_ready_warp(fibers)) {
        if (!fibers->live_warps)
            return NULL;
        if (!cushim_collective_break_deadlock(fibers))
            cushim_collective_report_deadlock(runner);
    }
    struct cushim_warp *warp = fibers->warp;
    struct cushim_lane *lane = &warp->lanes[lowest_bit(warp->ready)];
    warp->ready &= warp->ready - 1;
    /* Every stack has its own page, so a lane's first touch of it misses the TLB as well as the cache. */
    const struct cushim_fiber *soon = lane[CUSHIM_PREFETCHED_LANES].fiber;
    if (soon) {
        __builtin_prefetch(soon->context.suspended);
        __builtin_prefetch((char *)soon->context.suspended + 64);
    }
    return lane;
}

/* Running */

static void finish_thread(struct cushim_runner *runner, struct cushim_fiber *fiber)
{
    struct cushim_fibers *fibers = runner->fibers;
    struct cushim_warp *warp = fibers->warp;
    struct cushim_lane *lane = cushim_current_lane();
    lane->fiber = NULL;
    runner->crew->exits++;
    warp->live &= ~cushim_lane_bit(&lane->thread);
    if (warp->waiting || !warp->live)
        cushim_collective_note_exit(fibers);

    struct cushim_lane *next = choose_lane(runner);
    cushim_current_thread = next ? &next->thread : &runner->thread;
    if (next && !next->fiber) {
        next->fiber = fiber;
        return;
    }
    fiber->next_idle = fibers->idle;
    fibers->idle = fiber;
    cushim_runner_switch(runner, next ? &next->fiber->context : &runner->main, next ? next->result : 0);
}

static void run_threads(void *data)
{
    struct cushim_fiber *fiber = data;
    struct cushim_runner *runner = cushim_current_runner();
    if (sigsetjmp(fiber->after_thread, 0))
        finish_thread(runner, fiber);
    for (;;) {
        const struct cushim_grid *grid = runner->grid;
        cushim_current_thread->place = NULL;
        grid->kernel->run_thread(grid->parameters);
        finish_thread(runner, fiber);
    }
}

void cushim_fibers_exit(void)
{
    siglongjmp(cushim_current_lane()->fiber->after_thread, 1);
}

__attribute__((noreturn)) static void fail_for_memory(struct cushim_runner *runner)
{
    cushim_runner_fail(runner, CUSHIM_FAULT_RESOURCES, NULL, "out of memory for the stacks of a block's threads");
}

__attribute__((noinline)) static struct cushim_fiber *create_fiber(struct cushim_runner *runner)
{
    struct cushim_fibers *fibers = runner->fibers;
    cushim_runner_shield(runner, true);
    struct cushim_fiber *fiber = malloc(sizeof *fiber);
    if (!fiber || !cushim_context_create(&fiber->context, fibers->stack_bytes, run_threads, fiber)) {
        free(fiber);
        fail_for_memory(runner);
    }
    fiber->next = fibers->all;
    fibers->all = fiber;
    cushim_runner_shield(runner, false);
    return fiber;
}

static struct cushim_fiber *take_fiber(struct cushim_runner *runner)
{
    struct cushim_fiber *fiber = runner->fibers->idle;
    if (!fiber)
        return create_fiber(runner);
    runner->fibers->idle = fiber->next_idle;
    return fiber;
}

uint32_t cushim_fibers_yield(struct cushim_runner *runner)
{
    struct cushim_lane *next = choose_lane(runner);
    if (&next->thread == cushim_current_thread)
        return next->result;
    if (!next->fiber)
        next->fiber = take_fiber(runner);
    cushim_current_thread = &next->thread;
    return cushim_runner_switch(runner, &next->fiber->context, next->result);
}

uint32_t cushim_fibers_collective(enum cushim_operation operation, uint32_t variant, uint32_t mask, uint64_t value,
                                  uint32_t operand)
{
    struct cushim_lane *lane = cushim_current_lane();
    struct cushim_runner *runner = cushim_current_runner();
    if (runner->engine != CUSHIM_ENGINE_FIBERS)
        cushim_runner_fail(runner, CUSHIM_FAULT_INSTRUCTION, lane->thread.place,
                           "a barrier or warp function was reached in code that was compiled not to wait");
    struct cushim_warp *warp = runner->fibers->warp;
    uint32_t bit = cushim_lane_bit(&lane->thread);
    lane->request = cushim_collective_request(operation, variant, mask, bit);
    lane->value = value;
    lane->operand = operand;
    lane->result = 0;
    warp->waiting |= bit;
    if (!((uint32_t)lane->request & warp->live & ~warp->waiting))
        cushim_collective_try(runner->fibers, lane);
    return cushim_fibers_yield(runner);
}

static void number_lanes(struct cushim_runner *runner)
{
    struct cushim_fibers *fibers = runner->fibers;
    struct cushim_xyz index = {0, 0, 0};
    for (uint32_t rank = 0; rank < runner->block_threads; rank++) {
        fibers->lanes[rank].thread = (struct cushim_thread){.index = index, .rank = rank, .block = &runner->block};
        cushim_xyz_step(&index, &runner->block.size);
    }
    fibers->block_size = runner->block.size;
}

/* No more than the block needs, since thousands of small blocks may be resident. */
static void create_lanes(struct cushim_runner *runner)
{
    size_t count = round_up(runner->block_threads, CUSHIM_WARP_SIZE);
    cushim_fibers_destroy(runner->fibers);
    runner->fibers = calloc(1, sizeof *runner->fibers + (count + CUSHIM_PREFETCHED_LANES) * sizeof(struct cushim_lane));
    if (!runner->fibers)
        fail_for_memory(runner);
    runner->fibers->lane_count = count;
}

void cushim_fibers_prepare(struct cushim_runner *runner)
{
    cushim_runner_shield(runner, true);
    if (!runner->fibers || runner->fibers->lane_count < runner->block_threads)
        create_lanes(runner);
    struct cushim_fibers *fibers = runner->fibers;
    size_t stack_bytes = BASE_STACK_BYTES + runner->grid->kernel->local_bytes +
                         STACK_LIMIT_FACTOR * cushim_gpu_limit(runner->device, CUSHIM_LIMIT_STACK_BYTES);
    if (stack_bytes > fibers->stack_bytes) {
        destroy_stacks(fibers);
        fibers->stack_bytes = round_up(stack_bytes, 64 * KIB);
    }
    if (memcmp(&fibers->block_size, &runner->block.size, sizeof fibers->block_size) != 0)
        number_lanes(runner);
    cushim_runner_shield(runner, false);
}

void cushim_fibers_run_block(struct cushim_runner *runner)
{
    struct cushim_fibers *fibers = runner->fibers;
    uint32_t threads = runner->block_threads;
    uint32_t warp_count = (uint32_t)divide_up(threads, CUSHIM_WARP_SIZE);
    for (uint32_t i = 0; i < warp_count; i++) {
        uint32_t first = i * CUSHIM_WARP_SIZE;
        uint32_t lanes = low_bits((uint32_t)smaller(threads - first, CUSHIM_WARP_SIZE));
        fibers->warps[i] = (struct cushim_warp){.live = lanes, .ready = lanes, .lanes = &fibers->lanes[first]};
    }
    fibers->warp = fibers->warps;
    fibers->live_warps = fibers->runnable_warps = low_bits(warp_count);
    fibers->barriers_in_use = 0;
    fibers->starts_over = true;
    const struct cushim_xyz *index = &runner->block.index;
    uint64_t seed = runner->seed;
    fibers->random =
        seed ? (scramble(seed) ^ index->x ^ (uint64_t)index->y << 32 ^ (uint64_t)index->z << 48) * 2 + 1 : 0;
    cushim_fibers_yield(runner);
}
