/* sequencer.h: runs the program's launches one at a time, as far as they allow, and shows each to the mode. */
#ifndef CUSHIM_TRACE_SEQUENCER_H
#define CUSHIM_TRACE_SEQUENCER_H

#include "runtime/trace/record/program.h"
#include "runtime/trace/tap/tap.h"

#include <pthread.h>

struct sequencer {
    struct tracer calls;  /* first, so that it leads to the rest */
    pthread_mutex_t lock; /* guards what follows, and the mode */
    pthread_cond_t changed;
    struct trace_program program;
    bool has_started; /* a shared library may hold another copy of the runtime, with a tracer of its own */

    /* Of the one host thread that is launching. */
    struct {
        bool is_taken, is_early;
        uint64_t count;
        double wait_seconds;
    } turn;

    /* The launches that were left running. */
    struct {
        atomic_bool is_open;
        bool awaits_more, has_faulted, held_in_vain;
        unsigned running;
        uint64_t closings;
        struct trace_launch last;
    } overlap;
};

/* Without the lock; tap.h describes these three. */
bool cushim_trace_begin_launch(struct sequencer *sequencer, struct trace_launch *launch);
bool cushim_trace_end_launch(struct sequencer *sequencer, struct trace_launch *launch, bool is_submitted);
void cushim_trace_launch_finished(struct sequencer *sequencer, bool has_faulted);

/* With the lock: gives overlapping launches a while to end, since their memory is about to go. */
void cushim_trace_await_overlap(struct sequencer *sequencer);

/* Without the lock: waits for a launch's stream, for so long without progress. */
bool cushim_trace_stream_drains(const struct trace_launch *launch, double seconds);

void cushim_trace_release_arguments(const struct trace_launch *launch);

#endif
