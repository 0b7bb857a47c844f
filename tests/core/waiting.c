/* waiting.c: tests of blocks that wait for one another. */
#include "tests/core/harness.h"

#include "emu/core/os/pthreads.h"
#include "emu/core/sched/nested.h"

/* The harness gives three slots. Beside their pthreads, a process has the host's and the supervisor's. */
enum { BLOCKS = 20, MOST_PTHREADS = 3 + 2, FULL_GPU = CUSHIM_MULTIPROCESSORS * CUSHIM_MULTIPROCESSOR_BLOCKS };

#define GRID_BLOCKS (cushim_current_thread->block->grid_size.x)

static enum cushim_fault run_cooperatively(uint32_t flags, uint32_t blocks, kernel_body *body, void *data)
{
    struct cushim_grid grid = make_grid(flags, blocks, 1);
    grid.cooperative = true;
    submit(PRIMARY, grid, body, data);
    return cushim_queue_wait(PRIMARY);
}

static void meet_by_spinning(void *count)
{
    if (RANK == 0) {
        count_thread(count);
        while (*(atomic_uint *)count < GRID_BLOCKS)
            cushim_spin();
    }
    cushim_barrier();
}

TEST(blocks_that_spin_for_later_blocks_make_them_resident)
{
    atomic_uint count = 0;
    CHECK_EQUAL(run_kernel(POLLING, BLOCKS, 4, meet_by_spinning, &count), CUSHIM_FAULT_NONE);
}

TEST(a_block_that_spins_unexpectedly_lets_the_rest_of_its_chunk_run)
{
    setenv("CUSHIM_THREADS", "1", true);
    atomic_uint counts[2] = {0, 0};
    CHECK_EQUAL(run_kernel(SWITCHING, BLOCKS, 4, meet_by_spinning, &counts[0]), CUSHIM_FAULT_NONE);
    CHECK_EQUAL(run_kernel(PORTABLE, BLOCKS, 4, meet_by_spinning, &counts[1]), CUSHIM_FAULT_NONE);
    CHECK(counts[0] == BLOCKS && counts[1] == BLOCKS);
}

static void count_under_lock(void *data)
{
    atomic_uint *words = data;
    while (atomic_exchange(&words[0], 1))
        cushim_spin();
    unsigned count = words[1];
    cushim_take_turns();
    words[1] = count + 1;
    words[0] = 0;
}

TEST(a_lock_is_shared_by_lanes_and_blocks)
{
    atomic_uint words[2] = {0, 0};
    CHECK_EQUAL(run_kernel(POLLING, BLOCKS, 50, count_under_lock, words), CUSHIM_FAULT_NONE);
    CHECK_EQUAL(words[1], BLOCKS * 50);
}

static void pass_around(void *data)
{
    unsigned *ring = data;
    unsigned *kept = (unsigned *)cushim_shared_window();
    *cushim_nested_last_error() = *kept = BLOCK;
    for (int round = 0; round < 10; round++) {
        ring[BLOCK] = *kept;
        cushim_grid_barrier();
        *kept = ring[(BLOCK + 1) % GRID_BLOCKS];
        cushim_grid_barrier();
    }
    CHECK_EQUAL(*kept, (BLOCK + 10) % GRID_BLOCKS);
    CHECK_EQUAL(*cushim_nested_last_error(), BLOCK);
    ring[BLOCK] = UINT32_MAX;
}

static void check_ring(uint32_t flags, uint32_t blocks)
{
    unsigned ring[FULL_GPU];
    CHECK_EQUAL(run_cooperatively(flags, blocks, pass_around, ring), CUSHIM_FAULT_NONE);
    for (uint32_t i = 0; i < blocks; i++)
        CHECK_EQUAL(ring[i], UINT32_MAX);
}

TEST(a_cooperative_grid_synchronises)
{
    for (uint32_t blocks = 1; blocks <= BLOCKS; blocks++)
        check_ring(blocks % 2 ? PLAIN : SWITCHING, blocks);
    check_ring(PORTABLE, BLOCKS);
}

TEST(a_full_gpu_of_blocks_waits_without_pthreads, .unsanitized = true)
{
    check_ring(PLAIN, FULL_GPU);
    atomic_uint count = 0;
    CHECK_EQUAL(run_kernel(POLLING, FULL_GPU, 1, meet_by_spinning, &count), CUSHIM_FAULT_NONE);
    CHECK(process_status("Threads") <= MOST_PTHREADS);
    CHECK(process_status("VmHWM") < 150000);
}

TEST(no_more_blocks_are_resident_than_on_a_gpu, .says = "ran out", .unsanitized = true)
{
    setenv("CUSHIM_TIMEOUT", "300ms", true);
    setenv("CUSHIM_THREADS", "1", true);
    atomic_uint count = 0;
    CHECK_EQUAL(run_kernel(POLLING, FULL_GPU + 1, 1, meet_by_spinning, &count), CUSHIM_FAULT_TIMEOUT);
}

/* The other blocks are held at the barrier meanwhile. */
static void wait_for_other_queue(void *flag)
{
    if (BLOCK == BLOCKS / 2)
        spin_until_set(flag);
    cushim_grid_barrier();
}

static void poll_between_barriers(void *data)
{
    atomic_uint *words = data;
    for (bool is_set = false; !is_set; cushim_spin_block()) {
        if (BLOCK == 0)
            words[1] = words[0];
        cushim_grid_barrier();
        is_set = words[1];
        cushim_grid_barrier();
    }
}

TEST(a_cooperative_grid_makes_way_for_the_work_that_it_waits_for)
{
    struct cushim_queue *other = cushim_queue_create(0, false);
    kernel_body *const bodies[] = {wait_for_other_queue, poll_between_barriers};
    for (size_t i = 0; i < 2; i++) {
        atomic_uint words[2] = {0, 0};
        struct cushim_grid grid = make_grid(POLLING, BLOCKS, 1);
        grid.cooperative = true;
        submit(PRIMARY, grid, bodies[i], words);
        cushim_pthread_sleep(5 * MILLISECOND);
        submit(other, make_grid(PLAIN, 1, 1), count_thread, words);
        CHECK_EQUAL(cushim_gpu_wait(0), CUSHIM_FAULT_NONE);
    }
    cushim_queue_release(other);
}

static void exit_between_barriers(void *leaver)
{
    cushim_grid_barrier();
    if (BLOCK != *(uint32_t *)leaver)
        cushim_grid_barrier();
}

TEST(any_block_that_exits_between_barriers_is_a_deadlock, .says = "one of its blocks has exited")
{
    for (uint32_t leaver = 0; leaver < 7; leaver++) {
        CHECK_EQUAL(run_cooperatively(SWITCHING, 7, exit_between_barriers, &leaver), CUSHIM_FAULT_DEADLOCK);
        cushim_gpu_reset(0);
        check_ring(SWITCHING, 7);
    }
}

static void overrun_when_resumed(void *unused)
{
    (void)unused;
    cushim_grid_barrier();
    if (BLOCK == 13)
        *(volatile char *)cushim_current_thread->block->shared_end = 1;
    cushim_grid_barrier();
}

TEST(each_resident_block_has_its_guard_and_its_name, .unsanitized = true, .says = "block [13,0,0]")
{
    CHECK_EQUAL(run_cooperatively(PLAIN, BLOCKS, overrun_when_resumed, NULL), CUSHIM_FAULT_ADDRESS);
}

static void meet_after_a_fault_elsewhere(void *unused)
{
    (void)unused;
    cushim_fault_raise(0, CUSHIM_FAULT_TRAP);
    cushim_grid_barrier();
}

TEST(a_fault_ends_a_grid_whose_blocks_are_still_starting)
{
    CHECK_EQUAL(run_cooperatively(SWITCHING, BLOCKS, meet_after_a_fault_elsewhere, NULL), CUSHIM_FAULT_TRAP);
}

static void synchronise_for_ever(void *unused)
{
    (void)unused;
    for (;;)
        cushim_grid_barrier();
}

TEST(a_timeout_ends_a_grid_that_keeps_synchronising, .says = "ran out")
{
    setenv("CUSHIM_TIMEOUT", "100ms", true);
    CHECK_EQUAL(run_cooperatively(SWITCHING, BLOCKS, synchronise_for_ever, NULL), CUSHIM_FAULT_TIMEOUT);
}
