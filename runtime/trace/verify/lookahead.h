/* lookahead.h: the recorded launches that the program has yet to make.
 *
 * Host threads interleave differently in each run, so several launches may be ready at once: the next of each recorded
 * thread, unless an earlier one that is still to come shares memory with it that either changes. Launches that
 * overlap keep their place among all others.
 *
 *     launch 1, thread 1: fill(a)     ready
 *     launch 2, thread 2: fill(b)     ready
 *     launch 3, thread 3: sum(a)      waits for 1, which changes a
 *     launch 4, thread 2: fill(c)     waits for 2, of the same thread */
#ifndef CUSHIM_TRACE_LOOKAHEAD_H
#define CUSHIM_TRACE_LOOKAHEAD_H

#include "runtime/trace/format/reader.h"
#include "runtime/trace/verify/mirror.h"

/* A thread that gets further ahead of another than this waits for it. */
enum { LOOKAHEAD_LAUNCHES = 1024 };

struct recorded_data {
    struct trace_record record; /* without its bytes */
    uint64_t place;             /* of those in the file */
};

struct recorded_launch {
    uint64_t number;
    struct trace_record record;
    const char *kernel; /* mangled */
    bool faulted;
    uint64_t overlap;

    /* lookahead.c's */
    LIST(struct recorded_data) data;
    size_t input_count, loaded_count;
    struct trace_numbers freed_before;
    bool is_done;
};

struct lookahead {
    struct trace_mailbox *mailbox;
    struct mirror *mirror;
    struct trace_reader reader;
    bool has_ended;
    struct recorded_launch *ring[LOOKAHEAD_LAUNCHES]; /* each at its number, less one */
    uint64_t round;                                   /* of visits */
    unsigned char window[TRACE_WINDOW_BYTES];
};

/* It starts as zeros. */
void cushim_trace_open_lookahead(struct lookahead *ahead, struct mirror *mirror);
void cushim_trace_close_lookahead(struct lookahead *ahead);

/* Calls `visit` on each ready launch in order, until it returns false. It reads only as far ahead as that takes. */
void cushim_trace_visit_ready_launches(struct lookahead *ahead,
                                       bool (*visit)(void *context, struct recorded_launch *launch), void *context);

/* The earliest launch that is still to come, or null. */
struct recorded_launch *cushim_trace_earliest_launch(struct lookahead *ahead);

/* These make the mirror show a launch's buffers as it found them, and as it left them. */
void cushim_trace_load_inputs(struct lookahead *ahead, struct recorded_launch *launch);
void cushim_trace_load_outputs(struct lookahead *ahead, struct recorded_launch *launch);

void cushim_trace_retire(struct lookahead *ahead, struct recorded_launch *launch);

#endif
