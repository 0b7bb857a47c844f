/* tap.h: how a back end's tap reaches the tracer.
 *
 * A program holds only its taps, which see their back ends' allocations and launches. The tracer is a library that is
 * loaded if the program runs under cushim record or cushim verify, so no other program needs it, zstd or zlib. */
#ifndef CUSHIM_TRACE_TAP_H
#define CUSHIM_TRACE_TAP_H

#include "runtime/trace/format/mailbox.h"
#include "runtime/trace/record/tap_types.h"

/* Any host thread may call these. */
struct tracer {
    struct trace_mailbox *mailbox;

    /* Memory other than variables and the program's own must read as zeros at first. */
    void (*allocated)(struct tracer *tracer, const struct trace_memory *memory);
    void (*freeing)(struct tracer *tracer, const void *address);
    void (*object_created)(struct tracer *tracer, const struct trace_tap *tap, int device,
                           const struct trace_object *object);
    void (*object_destroyed)(struct tracer *tracer, uint64_t handle);
    void (*forget_variables)(struct tracer *tracer, const struct trace_tap *tap);
    void (*forget_device)(struct tracer *tracer, const struct trace_tap *tap, int device);

    /* These enclose the submission of a launch, and let only one run at a time: the first waits for earlier work, and
     * the second for the launch. If the first returns false, the launch is not traced. The second returns whether it
     * has left the launch running, since that seems to be waiting itself. They release the launch's arguments. */
    bool (*begin)(struct tracer *tracer, struct trace_launch *launch);
    bool (*end)(struct tracer *tracer, struct trace_launch *launch, bool is_submitted);

    /* For launches that were left running: */
    bool (*is_overlapping)(struct tracer *tracer);
    void (*finished)(struct tracer *tracer, bool has_faulted);
    /* Gives them a while to end. Call it before what would keep `finished` from reading memory. */
    void (*await_overlap)(struct tracer *tracer);
    /* The same for the work of one launch's stream. */
    void (*await_stream)(struct tracer *tracer, const struct trace_launch *launch);
    /* The same before the back end shuts down, after which no outputs are read. */
    void (*exiting)(struct tracer *tracer);
    /* A stream could not be held back until `finished` returned. Takes no lock. */
    void (*outputs_escaped)(struct tracer *tracer);

    /* This one never waits for a launch, so a queue's work may call it. */
    void (*computed)(struct tracer *tracer, const struct trace_result *result);
};

/* The library's side. It records or verifies, as the mailbox says. A program's own tracer is never destroyed, since
 * other threads may still launch while it exits. */
#define TRACER_ENTRY "cushim_tracer_create"
struct tracer *cushim_tracer_create(struct trace_mailbox *mailbox);
void cushim_tracer_destroy(struct tracer *tracer);

/* The program's side. */

/* Whether cushim record or cushim verify runs this program. The first call decides, for the cost of a getenv. The rest
 * is for use once it has returned true. */
bool cushim_trace_attach(void);

extern struct tracer *cushim_tracer;
#define TRACER(call, ...) cushim_tracer->call(cushim_tracer, ##__VA_ARGS__)
#define TAP_FAIL(...) cushim_trace_fail(cushim_tracer->mailbox, __VA_ARGS__)

/* Gathers a launch's arguments, one by one. */
void cushim_trace_add_argument(struct trace_launch *launch, const void *value, size_t size);

/* Calls the tracer's `end`, and `exiting` when that is due. */
void cushim_trace_end(struct trace_launch *launch, bool is_submitted);

#endif
