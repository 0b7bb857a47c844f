/* sequencer.c: launches take turns, so that each one's inputs and outputs can be read.
 *
 * A kernel may wait for the host, or for a kernel yet to be launched. So one that seems stuck is left to run while the
 * host goes on, and further launches may join it. Each holds back its stream when it ends, and the last has the outputs
 * of all read there, where nothing that the program has ordered after it can have touched them.
 *
 *     host    launch(consumer) ... 1 s without progress ... launch(producer)
 *     mode    begin                leave_running            begin, leave_running ... both have finished ... end
 *
 * The lock is not held while a kernel runs: a back end may free memory from the very thread that must run it. */
#include "runtime/trace/tap/sequencer.h"

#include <math.h>
#include <sched.h>
#include <time.h>
#include <unistd.h>

/* How long a launch that has ended holds back its stream for the others: at first, and once that has been in vain. */
static const double first_hold_seconds = 1, later_hold_seconds = 0.02;

void cushim_trace_release_arguments(const struct trace_launch *launch)
{
    free((void *)launch->call.arguments.data);
    free(launch->call.argument_sizes.items);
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
static bool wait_for_a_change(struct sequencer *sequencer, double seconds)
{
    const long billion = 1000000000;
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    long long nanoseconds = deadline.tv_nsec + (long long)(seconds * (double)billion);
    deadline.tv_sec += nanoseconds / billion;
    deadline.tv_nsec = nanoseconds % billion;
    return pthread_cond_timedwait(&sequencer->changed, &sequencer->lock, &deadline) == 0;
}

/* Once a program has left the recorded sequence, nothing further can be compared. */
static void exit_if_departed(const struct sequencer *sequencer)
{
    if (!sequencer->program.mailbox->departed)
        return;
    fflush(stdout);
    _exit(TRACE_DIFFERS);
}

static void end_in_mode(struct sequencer *sequencer, const struct trace_launch *launch, enum trace_outcome outcome)
{
    sequencer->program.mode->end(sequencer->program.mode, launch, outcome);
    exit_if_departed(sequencer);
}

/* Overlapping launches */

static bool overlap_closes(struct sequencer *sequencer, double seconds)
{
    const double look_seconds = 0.005;
    struct stopwatch watch = {.tap = sequencer->overlap.last.tap};
    for (uint64_t closings = sequencer->overlap.closings;
         sequencer->overlap.is_open && sequencer->overlap.closings == closings;) {
        if (seconds_without_progress(&watch) >= seconds)
            return false;
        wait_for_a_change(sequencer, look_seconds);
    }
    return true;
}

static void close_overlap_if_ended(struct sequencer *sequencer)
{
    if (!sequencer->overlap.is_open || sequencer->overlap.running || sequencer->overlap.awaits_more)
        return;
    end_in_mode(sequencer, &sequencer->overlap.last, sequencer->overlap.has_faulted ? TRACE_FAULTED : TRACE_RAN);
    sequencer->overlap.is_open = false;
    sequencer->overlap.has_faulted = sequencer->overlap.held_in_vain = false;
    sequencer->overlap.closings++;
    cushim_trace_hold_buffers(&sequencer->program, false);
    pthread_cond_broadcast(&sequencer->changed);
}

void cushim_trace_launch_finished(struct sequencer *sequencer, bool has_faulted)
{
    pthread_mutex_lock(&sequencer->lock);
    sequencer->overlap.running--;
    sequencer->overlap.has_faulted |= has_faulted;
    close_overlap_if_ended(sequencer);
    if (!overlap_closes(sequencer, sequencer->overlap.held_in_vain ? later_hold_seconds : first_hold_seconds)) {
        sequencer->overlap.held_in_vain = true;
        struct trace_mode *mode = sequencer->program.mode;
        if (mode->snapshot && !sequencer->overlap.has_faulted)
            mode->snapshot(mode);
    }
    pthread_mutex_unlock(&sequencer->lock);
}

void cushim_trace_await_overlap(struct sequencer *sequencer)
{
    if (!sequencer->overlap.awaits_more && sequencer->program.mailbox->owner == getpid())
        overlap_closes(sequencer, sequencer->program.mailbox->wait_seconds);
}

static void leave_running(struct sequencer *sequencer, const struct trace_launch *launch)
{
    struct trace_launch before = sequencer->overlap.last;
    sequencer->overlap.last = *launch;
    sequencer->overlap.is_open = true;
    struct trace_mode *mode = sequencer->program.mode;
    sequencer->overlap.awaits_more = mode->leave_running(mode, &sequencer->overlap.last, sequencer->turn.is_early);
    exit_if_departed(sequencer);
    cushim_trace_release_arguments(&before);
}

/* Launches */

static void claim(struct sequencer *sequencer, const struct trace_launch *launch)
{
    struct trace_mailbox *mailbox = sequencer->program.mailbox;
    int owner = 0;
    if (atomic_compare_exchange_strong(&mailbox->owner, &owner, getpid())) {
        snprintf(mailbox->backend, sizeof mailbox->backend, "%s", launch->tap->backend);
        launch->tap->describe(launch, mailbox->device, sizeof mailbox->device);
        sequencer->program.mode->start(sequencer->program.mode);
        sequencer->has_started = true;
    } else if (owner != getpid()) {
        cushim_trace_fail(mailbox, "more than one process launches kernels; trace each by itself");
    } else if (!sequencer->has_started) {
        cushim_trace_fail(mailbox, "more than one copy of the runtime launches kernels; link the program with one");
    }
}

static void give_up_turn(struct sequencer *sequencer, bool was_used)
{
    sequencer->turn.is_taken = false;
    sequencer->turn.count += was_used;
    pthread_cond_broadcast(&sequencer->changed);
}

/* Sets turn.is_early. Fails after a fault. */
static bool wait_for_earlier_work(struct sequencer *sequencer, const struct trace_launch *launch)
{
    double seconds = sequencer->program.mode->wait_before(sequencer->program.mode);
    sequencer->turn.is_early = seconds == 0 || !overlap_closes(sequencer, seconds);
    if (sequencer->turn.is_early)
        return true;
    pthread_mutex_unlock(&sequencer->lock);
    bool is_drained = cushim_trace_stream_drains(launch, seconds),
         is_sound = !is_drained || launch->tap->wait(launch, true);
    pthread_mutex_lock(&sequencer->lock);
    sequencer->turn.is_early = !is_drained;
    return is_sound;
}

static bool take_turn(struct sequencer *sequencer, const struct trace_launch *launch)
{
    struct trace_mode *mode = sequencer->program.mode;
    for (bool may_yield = true;;) {
        while (sequencer->turn.is_taken)
            pthread_cond_wait(&sequencer->changed, &sequencer->lock);
        sequencer->turn.is_taken = true;
        /* Nothing is known of a library call's stream, so it cannot overlap. */
        if (!wait_for_earlier_work(sequencer, launch) || (sequencer->turn.is_early && !launch->stream)) {
            give_up_turn(sequencer, false);
            return false;
        }
        double seconds = mode->yield_seconds ? mode->yield_seconds(mode, launch) : 0;
        if (seconds <= 0 || !may_yield)
            return true;
        give_up_turn(sequencer, false);
        uint64_t count = sequencer->turn.count;
        for (double end = now() + seconds; sequencer->turn.count == count && now() < end;)
            wait_for_a_change(sequencer, end - now());
        while (sequencer->turn.is_taken)
            pthread_cond_wait(&sequencer->changed, &sequencer->lock);
        may_yield = sequencer->turn.count != count;
    }
}

bool cushim_trace_begin_launch(struct sequencer *sequencer, struct trace_launch *launch)
{
    pthread_mutex_lock(&sequencer->lock);
    claim(sequencer, launch);
    bool is_traced = take_turn(sequencer, launch);
    if (is_traced) {
        sequencer->overlap.running++;
        cushim_trace_hold_buffers(&sequencer->program, true);
        sequencer->turn.wait_seconds =
            sequencer->program.mode->begin(sequencer->program.mode, launch, sequencer->turn.is_early);
    }
    pthread_mutex_unlock(&sequencer->lock);
    if (!is_traced)
        cushim_trace_release_arguments(launch);
    return is_traced;
}

bool cushim_trace_end_launch(struct sequencer *sequencer, struct trace_launch *launch, bool is_submitted)
{
    bool is_left =
        is_submitted && (sequencer->turn.is_early || sequencer->turn.wait_seconds == 0 ||
                         (launch->may_wait && !cushim_trace_stream_drains(launch, sequencer->turn.wait_seconds)));
    enum trace_outcome outcome = TRACE_REFUSED;
    if (is_submitted && !is_left)
        outcome = launch->tap->wait(launch, !launch->stream) ? TRACE_RAN : TRACE_FAULTED;

    pthread_mutex_lock(&sequencer->lock);
    if (is_left) {
        leave_running(sequencer, launch);
        pthread_mutex_unlock(&sequencer->lock);
        launch->tap->follow(launch);
        pthread_mutex_lock(&sequencer->lock);
    } else {
        end_in_mode(sequencer, launch, outcome);
        cushim_trace_release_arguments(launch);
        sequencer->overlap.running--;
        close_overlap_if_ended(sequencer);
        cushim_trace_hold_buffers(&sequencer->program, sequencer->overlap.is_open);
    }
    give_up_turn(sequencer, true);
    pthread_mutex_unlock(&sequencer->lock);
    return is_left;
}
