/* blocks.c: tests of grids, and of what a kernel's thread sees. */
#include "tests/core/harness.h"

#include "emu/core/sched/nested.h"
#include "emu/device/printf.h"

#include <fenv.h>
#include <float.h>
#include <stdio.h>
#include <unistd.h>

static uint32_t linear(struct cushim_xyz index, struct cushim_xyz size)
{
    return (index.z * size.y + index.y) * size.x + index.x;
}

static void mark_place(void *places)
{
    const struct cushim_block *block = cushim_current_thread->block;
    CHECK_EQUAL(linear(cushim_current_thread->index, block->size), RANK);
    ((unsigned char *)places)[linear(block->index, block->grid_size) * 3 * 5 * 3 + RANK]++;
    cushim_exit_thread();
}

static void check_every_thread_runs_once(void)
{
    for (uint32_t flags = PLAIN; flags <= SWITCHING; flags++) {
        unsigned char places[7 * 4 * 9 * 3 * 5 * 3] = {0};
        struct cushim_grid grid = make_grid(flags, 0, 0);
        grid.size = (struct cushim_xyz){7, 4, 9};
        grid.block_size = (struct cushim_xyz){3, 5, 3};
        submit(PRIMARY, grid, mark_place, places);
        cushim_queue_wait(PRIMARY);
        for (size_t i = 0; i < sizeof places; i++)
            CHECK_EQUAL(places[i], 1);
    }
}

TEST(every_thread_of_a_grid_runs_once)
{
    check_every_thread_runs_once();
}

static void hash_order(void *hash)
{
    *(uint64_t *)hash = scramble(*(uint64_t *)hash + (uint64_t)BLOCK * 1024 + RANK);
}

TEST(a_seed_shuffles_repeatably)
{
    setenv("CUSHIM_SEED", "5", true);
    setenv("CUSHIM_THREADS", "1", true);
    check_every_thread_runs_once();
    uint64_t hashes[3] = {0};
    run_kernel(PLAIN, 1, 512, hash_order, &hashes[0]);
    run_kernel(PLAIN, 1, 512, hash_order, &hashes[1]);
    for (uint64_t rank = 0; rank < 512; rank++)
        hashes[2] = scramble(hashes[2] + rank);
    CHECK(hashes[0] == hashes[1] && hashes[0] != hashes[2]);
}

static atomic_uint last_blocks;

__attribute__((noinline)) static void use_whole_stack(void)
{
    volatile char frame[CUSHIM_BLOCK_STACK_BYTES];
    frame[0] = 1;
    CHECK_EQUAL(frame[0], 1);
}

static void run_wide_block(const void *parameters, struct cushim_block *block)
{
    (void)parameters;
    if (block->index.x + 1 < block->grid_size.x)
        return;
    if (block->grid_size.z == 1)
        use_whole_stack();
    last_blocks++;
    block->shared[-CUSHIM_SHARED_MARGIN_BYTES] =
        block->shared[CUSHIM_SHARED_WINDOW_BYTES + CUSHIM_SHARED_MARGIN_BYTES - 1];
}

static cushim_block_entry *find_wide_block(uint32_t x, uint32_t y, uint32_t z, uint32_t grid_x)
{
    (void)grid_x;
    return x * y * z == 1024 ? run_wide_block : NULL;
}

TEST(a_setting_leaves_simd_code_unused)
{
    setenv("CUSHIM_FIBERS", "1", true);
    struct cushim_grid grid = make_grid(PLAIN, 1, 1024);
    struct cushim_kernel kernel = *grid.kernel;
    kernel.find_block_entry = find_wide_block;
    grid.kernel = &kernel;
    atomic_uint threads = 0;
    submit(PRIMARY, grid, count_thread, &threads);
    CHECK_EQUAL(cushim_queue_wait(PRIMARY), CUSHIM_FAULT_NONE);
    CHECK_EQUAL(threads, 1024);
    CHECK_EQUAL(last_blocks, 0);
}

TEST(simd_blocks_have_their_stack_and_a_huge_grid_takes_no_memory, .unsanitized = true)
{
    static const struct cushim_kernel kernel = {.name = "wide", .find_block_entry = find_wide_block};
    struct cushim_grid grid = {.kernel = &kernel, .size = {2, 32, 1}, .block_size = {1024, 1, 1}};
    cushim_queue_launch(PRIMARY, &grid);
    cushim_queue_wait(PRIMARY);
    uint64_t before = process_status("VmHWM");
    grid.size = (struct cushim_xyz){4096, 64, 4};
    cushim_queue_launch(PRIMARY, &grid);
    CHECK_EQUAL(cushim_queue_wait(PRIMARY), CUSHIM_FAULT_NONE);
    CHECK_EQUAL(last_blocks, 32 + 64 * 4);
    CHECK(process_status("VmHWM") - before < 4000);
}

static void compute(void *results)
{
    volatile float least = FLT_MIN;
    volatile float one = 1;
    ((float *)results)[0] = least / 2;
    ((float *)results)[1] = one + least;
}

TEST(kernels_have_their_own_float_modes)
{
    float results[2];
    fesetround(FE_UPWARD);
    run_kernel(PLAIN, 1, 1, compute, results);
    CHECK(results[0] > 0 && results[1] == 1);
#ifndef CUSHIM_CPU_GENERIC
    run_kernel(CUSHIM_KERNEL_FLUSHES, 1, 1, compute, results);
    CHECK(results[0] == 0);
#endif
    compute(results);
    CHECK(results[0] > 0 && results[1] > 1);
}

static int print(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int count = cushim_vprintf(format, arguments);
    va_end(arguments);
    return count;
}

static void print_both_ways(void *unused)
{
    (void)unused;
    static const char format[] = "%c %*lld %.1f %d%% %s|";
    const char in_reach[] = "x";
    const struct {
        int letter, width;
        long long big;
        double real;
        int number;
        const char *text;
    } packed = {'a', 13, -5000000000, 2.5, 7, in_reach};
    CHECK_EQUAL(cushim_printf(format, &packed), 6);
    CHECK_EQUAL(print(format, 'b', -3, 1LL, 0.25, 8, "y"), 6);
}

TEST(kernels_print_when_the_host_waits, .says = "host|a   -5000000000 2.5 7% x|b 1   0.2 8% y|after")
{
    /* The device stays busy until the host has printed. */
    static atomic_uint flag;
    submit(PRIMARY, make_grid(PLAIN, 1, 1), print_both_ways, NULL);
    submit(PRIMARY, make_grid(POLLING, 1, 1), spin_until_set, &flag);
    printf("host|");
    flag = 1;
    cushim_queue_wait(PRIMARY);
    printf("after");
}

TEST(text_comes_out_though_nobody_waits, .says = "8% y|")
{
    submit(PRIMARY, make_grid(PLAIN, 1, 1), print_both_ways, NULL);
    while (ftell(stdout) <= 0)
        usleep(1000);
}

static char steps[4];

static void submit_fills(void *unused)
{
    (void)unused;
    CHECK(cushim_nested_fill(CUSHIM_NESTED_TAIL,
                             &(struct cushim_fill){.to = steps, .box = {.row_bytes = 1}, .value = 't'}));
    CHECK(cushim_nested_fill(cushim_nested_new_name(),
                             &(struct cushim_fill){.to = steps, .box = {.row_bytes = 3}, .value = 'a'}));
    CHECK(cushim_nested_fill(cushim_nested_new_name(),
                             &(struct cushim_fill){.to = steps, .box = {.row_bytes = 2}, .value = 'b'}));
}

TEST(a_kernels_own_work_is_part_of_it)
{
    run_kernel(PLAIN, 5, 3, submit_fills, NULL);
    CHECK_EQUAL(strcmp(steps, "tba"), 0);
}
