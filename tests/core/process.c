/* process.c: tests of the core as a guest in a program: its signals, fork, exit, and a system that runs short. */
#include "tests/core/harness.h"

#include "emu/core/memory/heap.h"

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static int *volatile nowhere;

static void store_nowhere(void *unused)
{
    (void)unused;
    *nowhere = 1;
}

static void start_core(void)
{
    atomic_uint count = 0;
    CHECK_EQUAL(run_kernel(PLAIN, 1, 1, count_thread, &count), CUSHIM_FAULT_NONE);
}

static sigjmp_buf recovery;
static struct sigaction displaced;
static volatile sig_atomic_t passed_on;

static void recover(int number)
{
    siglongjmp(recovery, number);
}

static void pass_on(int number, siginfo_t *info, void *context)
{
    passed_on++;
    displaced.sa_sigaction(number, info, context);
}

static void check_host_recovers(void)
{
    if (!sigsetjmp(recovery, true)) {
        store_nowhere(NULL);
        CHECK(false);
    }
}

TEST(the_programs_handlers_get_the_hosts_faults, .says = "illegal access", .unsanitized = true)
{
    signal(SIGSEGV, recover);
    start_core();
    check_host_recovers();
    /* A later handler that chains to ours must neither take a kernel's fault nor send a signal round in circles. */
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = pass_on, .sa_flags = SA_SIGINFO}, &displaced);
    CHECK_EQUAL(run_kernel(PLAIN, 1, 1, store_nowhere, NULL), CUSHIM_FAULT_ADDRESS);
    CHECK_EQUAL(passed_on, 0);
    check_host_recovers();
    CHECK_EQUAL(passed_on, 1);
}

TEST(the_hosts_own_crash_is_still_a_crash, .dies_of = SIGSEGV, .unsanitized = true)
{
    start_core();
    store_nowhere(NULL);
}

TEST(a_thread_that_blocks_signals_survives_its_kernels_fault, .says = "illegal access", .unsanitized = true)
{
    start_core();
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGSEGV);
    pthread_sigmask(SIG_BLOCK, &blocked, NULL);
    CHECK_EQUAL(run_kernel(PLAIN, 1, 1, store_nowhere, NULL), CUSHIM_FAULT_ADDRESS);
}

TEST(a_forked_child_is_refused_and_its_parent_goes_on, .says = "a forked process cannot", .unsanitized = true)
{
    static atomic_uint flag;
    submit(PRIMARY, make_grid(POLLING, 1, 1), spin_until_set, &flag);
    pid_t child = fork();
    if (child == 0) {
        CHECK_EQUAL(run_kernel(PLAIN, 1, 1, count_thread, &flag), CUSHIM_FAULT_FORKED);
        cushim_gpu_reset(0);
        CHECK_EQUAL(cushim_gpu_wait(0), CUSHIM_FAULT_FORKED);
        exit((int)flag);
    }
    int status;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
    flag = 1;
    CHECK_EQUAL(cushim_gpu_wait(0), CUSHIM_FAULT_NONE);
}

static struct cushim_module module = {.abi_version = CUSHIM_ABI_VERSION, .kernel_count = 1};

static void unload(void)
{
    cushim_module_unload(&module);
}

TEST(exit_does_not_wait_for_kernels, .unsanitized = true)
{
    static atomic_uint never;
    struct cushim_grid grid = make_grid(POLLING, 2, 2);
    module.kernels = grid.kernel;
    cushim_module_load(&module);
    atexit(unload);
    submit(PRIMARY, grid, spin_until_set, &never);
}

/* Some emulators of other CPUs accept the limit and ignore it. */
static bool limit_address_space(uint64_t spare_bytes)
{
    uint64_t bytes = process_status("VmSize") * KIB + spare_bytes;
    struct rlimit limit = {bytes, bytes};
    return setrlimit(RLIMIT_AS, &limit) == 0 && getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur == bytes;
}

static void wait_at_barrier(void *unused)
{
    (void)unused;
    cushim_barrier();
}

TEST(allocations_keep_within_a_limit_on_addresses, .unsanitized = true)
{
    if (!limit_address_space(150 * MIB))
        exit(SKIPPED);
    CHECK(!cushim_heap_allocate(&(struct cushim_allocation){.bytes = 200 * MIB}));
    CHECK(cushim_heap_allocate(&(struct cushim_allocation){.bytes = 50 * MIB}));
}

TEST(running_out_of_memory_is_a_fault, .says = "out of memory", .unsanitized = true)
{
    start_core();
    if (!limit_address_space(150 * MIB))
        exit(SKIPPED);
    CHECK_EQUAL(run_kernel(SWITCHING, 1, 1024, wait_at_barrier, NULL), CUSHIM_FAULT_RESOURCES);
}

static void refuse_new_threads(void)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    CHECK(pthread_attr_setstacksize(&attributes, SIZE_MAX / 4) == 0 && pthread_setattr_default_np(&attributes) == 0);
}

static void count_call(void *count, enum cushim_fault fault)
{
    CHECK_EQUAL(fault, CUSHIM_FAULT_NONE);
    count_thread(count);
}

static void meet_grid(void *unused)
{
    (void)unused;
    cushim_grid_barrier();
}

static enum cushim_fault meet(uint32_t flags, uint32_t blocks)
{
    struct cushim_grid grid = make_grid(flags, blocks, 1);
    grid.cooperative = true;
    submit(PRIMARY, grid, meet_grid, NULL);
    return cushim_gpu_wait(0);
}

TEST(without_threads_work_is_synchronous, .says = "cannot start a thread", .unsanitized = true)
{
    refuse_new_threads();
    atomic_uint count = 0;
    submit(PRIMARY, make_grid(SWITCHING, 10, 10), count_thread, &count);
    cushim_queue_call(PRIMARY, count_call, &count);
    CHECK_EQUAL(count, 101);
    CHECK_EQUAL(meet(SWITCHING, 20), CUSHIM_FAULT_NONE);
    CHECK_EQUAL(meet(PORTABLE, 20), CUSHIM_FAULT_RESOURCES);
}

TEST(blocks_that_cannot_get_threads_are_a_fault, .says = "allows no more threads", .unsanitized = true)
{
    start_core();
    refuse_new_threads();
    CHECK_EQUAL(meet(SWITCHING, 20), CUSHIM_FAULT_NONE);
    CHECK_EQUAL(meet(PORTABLE, 20), CUSHIM_FAULT_RESOURCES);
}

TEST(blocks_that_cannot_get_stacks_are_a_fault, .says = "out of memory for", .unsanitized = true)
{
    start_core();
    if (!limit_address_space(150 * MIB))
        exit(SKIPPED);
    CHECK_EQUAL(meet(SWITCHING, 1000), CUSHIM_FAULT_RESOURCES);
}
