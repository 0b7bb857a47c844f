/* faults.c: tests that a kernel's failure becomes the sticky fault, with a message, and leaves the core usable. */
#include "tests/core/harness.h"

static void check_fault(struct cushim_grid grid, kernel_body *body, void *data, enum cushim_fault fault)
{
    atomic_uint count = 0;
    submit(PRIMARY, grid, body, data);
    submit(PRIMARY, make_grid(PLAIN, 1, 1), count_thread, &count);
    CHECK_EQUAL(cushim_gpu_fault(0), CUSHIM_FAULT_NONE);
    CHECK_EQUAL(cushim_queue_wait(PRIMARY), fault);
    CHECK_EQUAL(cushim_gpu_fault(0), fault);
    CHECK_EQUAL(count, 0);
    cushim_gpu_reset(0);
    CHECK_EQUAL(run_kernel(SWITCHING, 4, 40, count_thread, &count), CUSHIM_FAULT_NONE);
    CHECK_EQUAL(count, 160);
}

static void check_fault_on_both_engines(kernel_body *body, void *data, enum cushim_fault fault)
{
    check_fault(make_grid(PLAIN, 6, 40), body, data, fault);
    check_fault(make_grid(SWITCHING, 6, 40), body, data, fault);
}

static void store(void *address)
{
    cushim_take_turns();
    if (BLOCK == 4 && RANK == 33)
        *(volatile int *)address = 1;
}

TEST(a_null_store_faults, .says = "in kernel test(void*), block [4,0,0], thread [33,0,0]")
{
    check_fault_on_both_engines(store, NULL, CUSHIM_FAULT_ADDRESS);
}

static void fail_assertion(void *unused)
{
    (void)unused;
    if (BLOCK == 0 && RANK >= 38)
        cushim_assert_fail("x < 38", "a.cu", 9, "void f()");
}

TEST(each_failed_assertion_is_printed,
     .says = "a.cu:9: void f(): block: [0,0,0], thread: [38,0,0] Assertion `x < 38` failed.\n"
             "a.cu:9: void f(): block: [0,0,0], thread: [39,0,0] Assertion `x < 38` failed.\n")
{
    check_fault_on_both_engines(fail_assertion, NULL, CUSHIM_FAULT_ASSERT);
}

static void recurse(void *depth)
{
    volatile char frame[1000];
    frame[0] = 1;
    if (frame[0])
        recurse(depth);
    frame[1] = 0;
}

TEST(a_stack_overflow_faults, .says = "error: stack overflow", .unsanitized = true)
{
    check_fault_on_both_engines(recurse, NULL, CUSHIM_FAULT_STACK_OVERFLOW);
}

static void free_twice(void *unused)
{
    (void)unused;
    void *memory = cushim_device_malloc(8);
    cushim_device_free(memory);
    cushim_device_free(memory);
}

TEST(a_second_free_faults, .says = "which malloc did not return")
{
    check_fault(make_grid(PLAIN, 1, 1), free_twice, NULL, CUSHIM_FAULT_ADDRESS);
}

static void write_after_free(void *unused)
{
    (void)unused;
    void *memory = cushim_device_malloc(16);
    cushim_device_free(memory);
    memset((char *)memory - 16, 1, 32);
    cushim_device_malloc(16);
}

TEST(a_wrecked_heap_faults_without_a_hang, .says = "illegal access", .unsanitized = true)
{
    check_fault(make_grid(PLAIN, 1, 1), write_after_free, NULL, CUSHIM_FAULT_ADDRESS);
}

static void run_for_ever(void *started)
{
    count_thread(started);
    for (volatile bool going = true; going;)
        continue;
}

static void trap_beside_runaways(void *started)
{
    static atomic_uint never;
    if (BLOCK == 0)
        run_for_ever(started);
    if (BLOCK == 1)
        spin_until_set(&never);
    spin_until_set(started);
    cushim_trap();
}

TEST(a_fault_stops_the_other_blocks, .says = "error: trap", .unsanitized = true)
{
    atomic_uint started = 0;
    check_fault(make_grid(POLLING, 3, 1), trap_beside_runaways, &started, CUSHIM_FAULT_TRAP);
}

static void miss_shuffle(void *unused)
{
    (void)unused;
    static const struct cushim_place places[] = {{"a.cu", .line = 3}, {"a.cu", .line = 5}};
    cushim_current_thread->place = &places[LANE >= 16];
    if (LANE < 16)
        cushim_warp_shuffle(ALL_LANES, 0, 0);
    cushim_barrier();
}

TEST(a_deadlock_names_both_lines,
     .says = "a.cu:3: error: deadlock: a shuffle with mask 0xffffffff cannot finish while thread [16,0,0] waits at "
             "barrier 0 (a.cu:5)")
{
    check_fault(make_grid(SWITCHING, 2, 64), miss_shuffle, NULL, CUSHIM_FAULT_DEADLOCK);
}

static void skip_grid_barrier(void *unused)
{
    (void)unused;
    if (BLOCK != 2)
        cushim_grid_barrier();
}

TEST(a_block_that_skips_the_grid_barrier_is_a_deadlock, .says = "one of its blocks has exited")
{
    struct cushim_grid grid = make_grid(SWITCHING, 5, 1);
    check_fault(grid, skip_grid_barrier, NULL, CUSHIM_FAULT_TRAP);
    grid.cooperative = true;
    check_fault(grid, skip_grid_barrier, NULL, CUSHIM_FAULT_DEADLOCK);
}

TEST(a_timeout_names_the_line_of_a_spin, .says = "spin.cu:7: error: CUSHIM_TIMEOUT (0.2 s) ran out")
{
    setenv("CUSHIM_TIMEOUT", "200ms", true);
    atomic_uint never = 0;
    CHECK_EQUAL(run_kernel(POLLING, 1, 2, spin_until_set, &never), CUSHIM_FAULT_TIMEOUT);
}

TEST(a_timeout_interrupts_any_loop, .says = "ran out", .unsanitized = true)
{
    setenv("CUSHIM_TIMEOUT", "200ms", true);
    atomic_uint started = 0;
    CHECK_EQUAL(run_kernel(PLAIN, 50, 2, run_for_ever, &started), CUSHIM_FAULT_TIMEOUT);
}

TEST(a_fault_stays_on_its_device, .says = "illegal access to address 0x0")
{
    setenv("CUSHIM_DEVICES", "2", true);
    submit(cushim_queue_primary(1), make_grid(PLAIN, 5, 40), store, NULL);
    CHECK_EQUAL(cushim_gpu_wait(1), CUSHIM_FAULT_ADDRESS);
    int stored = 0;
    CHECK_EQUAL(run_kernel(PLAIN, 5, 40, store, &stored), CUSHIM_FAULT_NONE);
    CHECK_EQUAL(stored, 1);
}
