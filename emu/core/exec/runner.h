/* runner.h: a pthread's means of running kernels: a large stack, a shared-memory window and fibers. */
#ifndef CUSHIM_CORE_RUNNER_H
#define CUSHIM_CORE_RUNNER_H

#include "emu/core/exec/window.h"
#include "emu/core/os/context.h"
#include "emu/core/sched/command.h"

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>

/* A runner that ends a block in a state past RUNNING asks for a slot again before it takes another. */
enum cushim_runner_state {
    CUSHIM_RUNNER_IDLE,
    CUSHIM_RUNNER_RUNNING,
    CUSHIM_RUNNER_STALLED, /* its block seems only to spin */
    CUSHIM_RUNNER_BLOCKED, /* at a grid barrier or in a host function; it has no slot */
};

enum cushim_engine { CUSHIM_ENGINE_CALLS, CUSHIM_ENGINE_FIBERS, CUSHIM_ENGINE_SIMD };

/* What the supervisor last saw of a runner, and since when. */
struct cushim_watch {
    uint64_t since, chunks;
    bool had_faulted;
};

/* How the running block has been spinning. */
struct cushim_spinning {
    uint64_t count, timed_at, waited, cpu_time;
    uint32_t exits;
};

/* Where a kernel was stopped, and the calls that led there: it may have been inside the core or the C library. */
struct cushim_trail {
    const void *instructions[12];
    size_t count;
};

struct cushim_crash {
    enum cushim_fault fault; /* none if the runner was only asked to stop */
    const void *instruction, *address;
    bool has_address;
};

enum { CUSHIM_RECENT_REACHES = 8 };

/* What the running launch has been allowed to use beyond its block's reach. */
struct cushim_recent_reaches {
    struct cushim_reach reaches[CUSHIM_RECENT_REACHES];
    size_t count;
};

struct cushim_runner {
    /* The pthread's own. */
    struct cushim_block block;
    struct cushim_thread thread; /* for the engines without fibers */
    struct cushim_launch_command *launch;
    struct cushim_parts chunk; /* the blocks that it has taken and not yet started */
    enum cushim_engine engine;
    struct cushim_window window;
    struct cushim_recent_reaches recent_reaches[2]; /* for reading, and for writing */
    struct cushim_fibers *fibers;
    struct cushim_context home, main, *context; /* the pthread's stack, the large one, and whichever is running */
    sigjmp_buf next_call;                       /* where a plain call that exits goes on */
    struct cushim_spinning spinning;
    struct cushim_crash crash;
    struct cushim_trail trail;
    bool is_abandoned;
    volatile sig_atomic_t is_shielded;
    uint32_t device_errors[CUSHIM_MAX_BLOCK_THREADS]; /* each thread's last error, valid while has_device_errors */
    bool has_device_errors;
    void *signal_stack;
    bool has_checked_signals; /* since the program last had a chance to change them */
    uint64_t signal_doubts, last_signal_doubt;

    /* The schedule's lock guards these. */
    LIST_ENTRY(cushim_runner) link;
    struct cushim_command *command;
    _Atomic enum cushim_runner_state state;
    uint64_t peers; /* how many runners may share a command */
    bool uses_turn;
    struct cushim_watch watch;
    pthread_t pthread;

    atomic_uint_fast64_t chunks; /* taken so far */
    atomic_bool has_timed_out;
    atomic_bool is_suspect; /* of a deadlock; the supervisor asks it to say where it spins */
};

struct cushim_runner *cushim_runner_of_thread(void);

/* For the functions that device code calls. */
static inline struct cushim_runner *cushim_current_runner(void)
{
    return (struct cushim_runner *)cushim_current_thread->block;
}

/* Null outside kernels. A signal handler may call it. */
struct cushim_runner *cushim_runner_in_kernel(void);

/* Says that the program has run, and may have changed its signal handlers or its mask. */
void cushim_runner_doubt_signals(struct cushim_runner *runner);

/* Runs cushim_launch_run_blocks on the large stack, and clears up if that is cut short. */
void cushim_runner_run_launch(struct cushim_runner *runner, struct cushim_launch_command *launch);

/* Device code may be interrupted anywhere, so what takes locks or allocates on its behalf must be shielded. */
static inline void cushim_runner_shield(struct cushim_runner *runner, bool is_shielded)
{
    atomic_signal_fence(memory_order_seq_cst);
    runner->is_shielded = is_shielded;
    atomic_signal_fence(memory_order_seq_cst);
}

static inline uint32_t cushim_runner_switch(struct cushim_runner *runner, struct cushim_context *to, uint32_t message)
{
    struct cushim_context *from = runner->context;
    runner->context = to;
    return cushim_context_switch(from, to, message);
}

/* Leaves the kernel for good, after a fault. */
__attribute__((noreturn)) void cushim_runner_abandon(struct cushim_runner *runner);
/* Raises a fault, explains it with the kernel's name and the running thread if it is the first, and abandons. */
__attribute__((noreturn, format(printf, 4, 5))) void
cushim_runner_fail(struct cushim_runner *runner, enum cushim_fault fault, const char *site, const char *format, ...);

/* For the signal handler. */
bool cushim_runner_may_be_interrupted(const struct cushim_runner *runner);
__attribute__((noreturn)) void cushim_runner_crash(struct cushim_runner *runner, const struct cushim_crash *crash);

/* For the supervisor: asks the runner to raise CUSHIM_FAULT_TIMEOUT and say where it is. */
void cushim_runner_time_out(struct cushim_runner *runner);

/* Abandons the kernel if the device has faulted or its time is up, and warns if it seems deadlocked. */
void cushim_runner_check_for_stop(struct cushim_runner *runner);

#endif
