/* protection.c: by a protection key where the CPU has them, and else by closing the pages while the device is idle.
 *
 * A key is exact and nearly free, since each thread switches its own rights. Closing pages takes system calls whose
 * cost grows with the memory in use, so it is skipped whenever it has used up its share of the run time. */
#include "emu/core/memory/protection.h"

#include "emu/abi/abi.h"
#include "emu/core/os/pages.h"
#include "emu/core/os/report.h"
#include "emu/core/os/signals.h"
#include "emu/support/arithmetic.h"
#include "emu/support/ranges.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

/* Closing and opening pages may take this long, and one part in TIME_SHARE of the rest. */
#define TIME_ALLOWANCE (20 * MILLISECOND)
enum { TIME_SHARE = 100 };

enum method { UNDECIDED, BY_KEY, BY_PAGES, NONE };

/* MPI takes device pointers, as a CUDA-aware one would, and hands them to system calls and to other processes. */
extern int PMPI_Init(int *argc, char ***argv) __attribute__((weak));

static struct {
    pthread_mutex_t lock; /* guards the changes of the rest */
    _Atomic enum method method;
    bool is_waived;
    int key;
    struct cushim_ranges runs; /* of adjacent pages */
    atomic_bool is_closed;
    atomic_uint users; /* threads that have entered */
    uint64_t started;
    atomic_uint_fast64_t spent;
} state = {.lock = PTHREAD_MUTEX_INITIALIZER};

static __thread enum method entered_by;

static bool is_device_memory(const void *address)
{
    if (pthread_mutex_trylock(&state.lock) != 0)
        return false;
    bool is_found = cushim_ranges_find(&state.runs, address);
    pthread_mutex_unlock(&state.lock);
    return is_found;
}

/* The thread stands at an access of the program's own, so it may be asked to do more than a handler usually can. */
static void explain_host_access(const struct cushim_signal *signal)
{
    if (signal->cause != CUSHIM_SIGNAL_ADDRESS || !is_device_memory(signal->address))
        return;
    struct cushim_trail trail;
    cushim_trail_follow(&trail, signal->instruction);
    struct cushim_place place = cushim_report_code_place(trail.instructions, trail.count);
    cushim_report_error(place.line ? &place : NULL,
                        "host code touches device memory at %p; use cudaMemcpy, or cudaMallocManaged", signal->address);
}

void cushim_protection_waive(void)
{
    state.is_waived = true;
}

static void decide(void)
{
    if (state.method != UNDECIDED)
        return;
    state.started = cushim_nanoseconds();
    cushim_signals_set_handler(CUSHIM_SIGNALS_OF_HOST, explain_host_access);
    cushim_signals_claim();
    if (PMPI_Init || state.is_waived) {
        state.method = NONE;
        return;
    }
    state.key = cushim_key_create();
    state.is_closed = state.key < 0;
    state.method = state.key < 0 ? BY_PAGES : BY_KEY;
}

static char *start_of(const struct cushim_range *run)
{
    return (char *)run->start;
}

#define FOR_EACH_RUN(run)                                                                                              \
    for (const struct cushim_range *run = cushim_ranges_next(&state.runs, NULL); run;                                  \
         (run) = cushim_ranges_next(&state.runs, start_of(run)))

static void protect_all(bool is_accessible)
{
    uint64_t start = cushim_nanoseconds();
    FOR_EACH_RUN (run)
        cushim_pages_protect(start_of(run), run->end - run->start, is_accessible);
    state.spent += cushim_nanoseconds() - start;
}

static bool add_run(char *start, const char *end)
{
    struct cushim_range *run = start < end ? malloc(sizeof *run) : NULL;
    return run && cushim_ranges_add(&state.runs, run, start, (size_t)(end - start));
}

/* Takes out the run that holds this byte, if there is one, and widens a span to include it. */
static void take_run(const char *byte, char **start, char **end)
{
    struct cushim_range *run = cushim_ranges_find(&state.runs, byte);
    if (!run)
        return;
    if (start_of(run) < *start)
        *start = start_of(run);
    if (run->end > (uintptr_t)*end)
        *end = start_of(run) + (run->end - run->start);
    cushim_ranges_remove(&state.runs, run);
    free(run);
}

bool cushim_protection_add(char *start, size_t bytes)
{
    pthread_mutex_lock(&state.lock);
    decide();
    /* Closed pages are opened first, since the system may refuse that. */
    bool is_added =
        state.method == BY_KEY ? cushim_key_attach(state.key, start, bytes) : cushim_pages_protect(start, bytes, true);
    if (is_added) {
        if (state.is_closed)
            cushim_pages_protect(start, bytes, false);
        char *end = start + bytes;
        take_run(start - 1, &start, &end);
        take_run(end, &start, &end);
        is_added = add_run(start, end);
    }
    pthread_mutex_unlock(&state.lock);
    return is_added;
}

void cushim_protection_remove(char *start, size_t bytes)
{
    char *low = start, *high = start + bytes;
    pthread_mutex_lock(&state.lock);
    take_run(start, &low, &high);
    add_run(low, start);
    add_run(start + bytes, high);
    pthread_mutex_unlock(&state.lock);
}

void cushim_protection_enter(void)
{
    if (state.method == UNDECIDED) {
        pthread_mutex_lock(&state.lock);
        decide();
        pthread_mutex_unlock(&state.lock);
    }
    entered_by = state.method;
    if (entered_by == NONE)
        return;
    state.users++;
    if (entered_by == BY_KEY)
        cushim_key_hold(state.key, true);
    if (!state.is_closed)
        return;
    pthread_mutex_lock(&state.lock);
    if (state.is_closed)
        protect_all(true);
    state.is_closed = false;
    pthread_mutex_unlock(&state.lock);
}

void cushim_protection_leave(void)
{
    if (entered_by == BY_KEY)
        cushim_key_hold(state.key, false);
    if (entered_by != NONE)
        state.users--;
}

void cushim_protection_admit_other_threads(void)
{
    pthread_mutex_lock(&state.lock);
    decide();
    if (state.method == BY_KEY) {
        FOR_EACH_RUN (run)
            cushim_key_attach(CUSHIM_KEY_OF_ALL, start_of(run), run->end - run->start);
        state.method = BY_PAGES;
    }
    pthread_mutex_unlock(&state.lock);
}

void cushim_protection_host_resumes(void)
{
    if (state.method != BY_PAGES || state.is_closed || state.users ||
        state.spent > TIME_ALLOWANCE + (cushim_nanoseconds() - state.started) / TIME_SHARE)
        return;
    pthread_mutex_lock(&state.lock);
    /* A thread that enters counts itself and then reads the flag, so one of the two sees the other. */
    if (!atomic_exchange(&state.is_closed, true)) {
        if (state.users)
            state.is_closed = false;
        else
            protect_all(false);
    }
    pthread_mutex_unlock(&state.lock);
}
