/* turns.c: runs the program's launches one at a time, as far as they allow.
 *
 * A kernel may wait for the host, or for a kernel yet to be launched. So one that seems stuck is left to run while the
 * host goes on, and further launches may join it. Each holds back its stream when it ends, and the last has the outputs
 * of all examined there, where nothing that the program has ordered after it can have touched them.
 *
 * The lock is not held while a kernel runs: a back end may free memory from the very thread that must run it. */
#include "runtime/trace/session.h"
#include "runtime/trace/verify/answer.h"

#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* How long a launch that has ended holds back its stream for the others: at first, and once that has been in vain. */
static const double first_hold_seconds = 1, later_hold_seconds = 0.02;

static struct trace_session *const session = &cushim_trace_session;

static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;

/* The turn of the one host thread that is launching. */
static struct {
    bool is_taken, is_early;
    uint64_t count;
    double wait_seconds;
} turn;

static struct {
    atomic_bool is_open;
    bool awaits_more, has_faulted, held_in_vain;
    unsigned running;
    uint64_t closings;
    struct trace_launch last;
} overlap;

void cushim_trace_add_argument(struct trace_launch *launch, const void *value, size_t size)
{
    struct trace_bytes *arguments = &launch->call.arguments;
    unsigned char *data = cushim_trace_allocated_or_fail(realloc((void *)arguments->data, arguments->size + size + 1));
    memcpy(data + arguments->size, value, size);
    *arguments = (struct trace_bytes){data, arguments->size + size};
    TRACE_APPEND(launch->call.argument_sizes.values, launch->call.argument_sizes.count, size);
}

static void release_arguments(const struct trace_launch *launch)
{
    free((void *)launch->call.arguments.data);
    free(launch->call.argument_sizes.values);
}

/* Waiting */

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

struct stopwatch {
    const struct trace_tap *tap;
    uint64_t progress;
    double since;
};

static double seconds_without_progress(struct stopwatch *watch)
{
    uint64_t progress = watch->tap->progress ? watch->tap->progress() : 0;
    if (watch->since == 0 || progress != watch->progress)
        *watch = (struct stopwatch){watch->tap, progress, now()};
    return now() - watch->since;
}

bool cushim_trace_stream_drains(const struct trace_launch *launch, double seconds)
{
    const double spin_seconds = 0.001;
    struct stopwatch watch = {.tap = launch->tap};
    for (double start = now(); launch->stream && !isinf(seconds) && launch->tap->is_busy(launch);) {
        if (seconds_without_progress(&watch) >= seconds)
            return false;
        if (now() - start < spin_seconds)
            sched_yield();
        else
            usleep(200);
    }
    return true;
}

/* Returns false if the time ran out. */
static bool wait_for_a_change(double seconds)
{
    const long billion = 1000000000;
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    long long nanoseconds = deadline.tv_nsec + (long long)(seconds * (double)billion);
    deadline.tv_sec += nanoseconds / billion;
    deadline.tv_nsec = nanoseconds % billion;
    return pthread_cond_timedwait(&changed, &session->lock, &deadline) == 0;
}

/* Overlapping launches */

static bool overlap_closes(double seconds)
{
    const double look_seconds = 0.005;
    struct stopwatch watch = {.tap = overlap.last.tap};
    for (uint64_t closings = overlap.closings; overlap.is_open && overlap.closings == closings;) {
        if (seconds_without_progress(&watch) >= seconds)
            return false;
        wait_for_a_change(look_seconds);
    }
    return true;
}

static void close_overlap_if_ended(void)
{
    if (!overlap.is_open || overlap.running || overlap.awaits_more)
        return;
    session->mode->end(&overlap.last, overlap.has_faulted ? TRACE_FAULTED : TRACE_RAN);
    overlap.is_open = false;
    overlap.has_faulted = overlap.held_in_vain = false;
    overlap.closings++;
    cushim_trace_hold_buffers(false);
    pthread_cond_broadcast(&changed);
}

void cushim_trace_finished(bool has_faulted)
{
    pthread_mutex_lock(&session->lock);
    overlap.running--;
    overlap.has_faulted |= has_faulted;
    close_overlap_if_ended();
    if (!overlap_closes(overlap.held_in_vain ? later_hold_seconds : first_hold_seconds)) {
        overlap.held_in_vain = true;
        if (session->mode->glimpse && !overlap.has_faulted)
            session->mode->glimpse();
    }
    pthread_mutex_unlock(&session->lock);
}

bool cushim_trace_is_overlapping(void)
{
    return overlap.is_open;
}

void cushim_trace_await_overlap(void)
{
    if (!overlap.awaits_more && session->mailbox->owner == getpid())
        overlap_closes(session->mailbox->wait_seconds);
}

void cushim_trace_settle(void)
{
    pthread_mutex_lock(&session->lock);
    cushim_trace_await_overlap();
    pthread_mutex_unlock(&session->lock);
}

static atomic_bool was_let_through;

void cushim_trace_let_through(void)
{
    was_let_through = true;
}

bool cushim_trace_was_let_through(void)
{
    return atomic_exchange(&was_let_through, false);
}

static void await_overlap_at_exit(void)
{
    if (session->mailbox->owner != getpid())
        return;
    pthread_mutex_lock(&session->lock);
    cushim_trace_await_overlap();
    overlap.awaits_more = true; /* the back end is about to go */
    pthread_mutex_unlock(&session->lock);
}

static void leave(const struct trace_launch *launch)
{
    if (!overlap.last.tap)
        atexit(await_overlap_at_exit);
    struct trace_launch before = overlap.last;
    overlap.last = *launch;
    overlap.is_open = true;
    overlap.awaits_more = session->mode->leave(&overlap.last, turn.is_early);
    release_arguments(&before);
}

/* Launches */

static void claim(const struct trace_launch *launch)
{
    struct trace_mailbox *mailbox = session->mailbox;
    static bool started; /* by this copy of the tracer; a shared library may hold another */
    int owner = 0;
    if (atomic_compare_exchange_strong(&mailbox->owner, &owner, getpid())) {
        snprintf(mailbox->backend, sizeof mailbox->backend, "%s", launch->tap->backend);
        launch->tap->describe(launch, mailbox->device, sizeof mailbox->device);
        session->mode->start();
        started = true;
    } else if (owner != getpid()) {
        cushim_trace_fail("more than one process launches kernels; trace each by itself");
    } else if (!started) {
        cushim_trace_fail("more than one copy of the runtime launches kernels; link the program with one");
    }
}

static void give_up_turn(bool was_used)
{
    turn.is_taken = false;
    turn.count += was_used;
    pthread_cond_broadcast(&changed);
}

/* Sets turn.is_early. Fails after a fault. */
static bool wait_for_earlier_work(const struct trace_launch *launch)
{
    double seconds = session->mode->wait_before();
    turn.is_early = seconds == 0 || !overlap_closes(seconds);
    if (turn.is_early)
        return true;
    pthread_mutex_unlock(&session->lock);
    bool is_drained = cushim_trace_stream_drains(launch, seconds),
         is_sound = !is_drained || launch->tap->wait(launch, true);
    pthread_mutex_lock(&session->lock);
    turn.is_early = !is_drained;
    return is_sound;
}

static bool take_turn(const struct trace_launch *launch)
{
    for (bool is_patient = true;;) {
        while (turn.is_taken)
            pthread_cond_wait(&changed, &session->lock);
        turn.is_taken = true;
        /* Nothing is known of a library call's stream, so it cannot overlap. */
        if (!wait_for_earlier_work(launch) || (turn.is_early && !launch->stream)) {
            give_up_turn(false);
            return false;
        }
        double seconds = session->mode->patience ? session->mode->patience(launch) : 0;
        if (seconds <= 0 || !is_patient)
            return true;
        give_up_turn(false);
        uint64_t count = turn.count;
        for (double end = now() + seconds; turn.count == count && now() < end;)
            wait_for_a_change(end - now());
        while (turn.is_taken)
            pthread_cond_wait(&changed, &session->lock);
        is_patient = turn.count != count;
    }
}

bool cushim_trace_begin(struct trace_launch *launch)
{
    cushim_trace_announce_answer(launch);
    pthread_mutex_lock(&session->lock);
    claim(launch);
    bool is_traced = take_turn(launch);
    if (is_traced) {
        overlap.running++;
        cushim_trace_hold_buffers(true);
        turn.wait_seconds = session->mode->begin(launch, turn.is_early);
    }
    pthread_mutex_unlock(&session->lock);
    if (!is_traced) {
        cushim_trace_forget_answer();
        release_arguments(launch);
    }
    return is_traced;
}

void cushim_trace_end(struct trace_launch *launch, bool is_submitted)
{
    bool is_left = is_submitted && (turn.is_early || turn.wait_seconds == 0 ||
                                    (launch->may_wait && !cushim_trace_stream_drains(launch, turn.wait_seconds)));
    enum trace_outcome outcome = TRACE_REFUSED;
    if (is_submitted && !is_left)
        outcome = launch->tap->wait(launch, !launch->stream) ? TRACE_RAN : TRACE_FAULTED;

    pthread_mutex_lock(&session->lock);
    if (is_left) {
        leave(launch);
        pthread_mutex_unlock(&session->lock);
        launch->tap->follow(launch);
        pthread_mutex_lock(&session->lock);
    } else {
        session->mode->end(launch, outcome);
        release_arguments(launch);
        overlap.running--;
        close_overlap_if_ended();
        cushim_trace_hold_buffers(overlap.is_open);
    }
    give_up_turn(true);
    pthread_mutex_unlock(&session->lock);
    cushim_trace_forget_answer();
}
