/* harness.h: tests of the core through kernels written in C. Each runs in a process of its own, on a fresh core. */
#ifndef CUSHIM_TESTS_CORE_HARNESS_H
#define CUSHIM_TESTS_CORE_HARNESS_H

#include "emu/core/os/context.h"
#include "emu/core/sched/queue.h"
#include "emu/support/arithmetic.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

struct test {
    const char *name;
    void (*run)(void);
    const char *says; /* a part of what it must write on stdout and stderr; without one it must be silent */
    int dies_of;      /* a signal that must end it */
    bool unsanitized; /* it measures or limits what a sanitizer would upset */
    struct test *next;
};

/* The status of a test that this machine cannot run. */
enum { SKIPPED = 77 };

void add_test(struct test *test);

/* TEST(name, .field = value, ...) { body } */
#define TEST(function, ...)                                                                                            \
    static void function(void);                                                                                        \
    __attribute__((constructor)) static void add_##function(void)                                                      \
    {                                                                                                                  \
        static struct test test = {.name = #function, .run = function, __VA_ARGS__};                                   \
        add_test(&test);                                                                                               \
    }                                                                                                                  \
    static void function(void)

void check_equal(uint64_t found, uint64_t wanted, const char *text, const char *file, int line);

#define CHECK_EQUAL(found, wanted) check_equal((uint64_t)(found), (uint64_t)(wanted), #found, __FILE__, __LINE__)
#define CHECK(condition) check_equal(!!(condition), 1, #condition, __FILE__, __LINE__)

/* A kernel is a function of one pointer. */
typedef void kernel_body(void *data);

enum {
    PLAIN = 0,
    SWITCHING = CUSHIM_KERNEL_SWITCHES,
    POLLING = CUSHIM_KERNEL_SWITCHES | CUSHIM_KERNEL_POLLS,
    PORTABLE = CUSHIM_KERNEL_SWITCHES | CUSHIM_KERNEL_THREAD_LOCAL,
};

/* A grid that the caller may adjust before it submits it. */
struct cushim_grid make_grid(uint32_t flags, uint32_t blocks, uint32_t threads);
void submit(struct cushim_queue *queue, struct cushim_grid grid, kernel_body *body, void *data);
/* Launches on the primary queue of device 0, and waits. */
enum cushim_fault run_kernel(uint32_t flags, uint32_t blocks, uint32_t threads, kernel_body *body, void *data);

#define PRIMARY cushim_queue_primary(0)
#define RANK (cushim_current_thread->rank)
#define LANE (RANK % CUSHIM_WARP_SIZE)
#define BLOCK (cushim_current_thread->block->index.x)
#define ALL_LANES UINT32_MAX

/* Kernel bodies that many tests need. Each takes an atomic_uint. */
void count_thread(void *counter);
void spin_until_set(void *flag);

/* A figure of /proc/self/status, such as "VmRSS" in kilobytes. */
uint64_t process_status(const char *field);

#endif
