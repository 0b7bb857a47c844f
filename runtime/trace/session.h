/* session.h: the traced program's buffers, and what the recorder and the verifier have in common.
 *
 * The session's lock is held whenever a mode is called, and guards all the tracer's state. */
#ifndef CUSHIM_TRACE_SESSION_H
#define CUSHIM_TRACE_SESSION_H

#include "runtime/trace/mailbox.h"
#include "runtime/trace/site.h"
#include "runtime/trace/spans.h"
#include "runtime/trace/tap.h"

struct own_buffer {
    struct span span;
    struct trace_memory memory;
    struct call_stack allocation;
    bool freed;  /* by another thread, during the launch */
    void *state; /* the mode's */
};

struct trace_session {
    struct trace_mailbox *mailbox;
    char *folder;
    struct span_map buffers;
    struct own_buffer **variables; /* the same buffers, in the order of their definition */
    size_t variable_count;
};

extern struct trace_session cushim_trace_session;

struct trace_mode {
    void (*start)(void);
    /* How long a launch should let other threads go first, while none does. Asked before each begin; may be null. */
    double (*patience)(const struct trace_launch *launch);
    void (*begin)(const struct trace_launch *launch);
    /* Returns whether the launch counts as one of the trace's. */
    bool (*end)(const struct trace_launch *launch, enum trace_outcome outcome);
    /* For a buffer with state, and never between begin and end. */
    void (*forget)(struct own_buffer *buffer);
};

extern const struct trace_mode cushim_trace_recorder, cushim_trace_verifier;

/* What libraries wrote there is never to be compared. */
void cushim_trace_forget_results(const struct own_buffer *buffer);

/* None of these return on failure. */

/* Reading fails softly, and writing does nothing, once the buffer is freed. */
bool cushim_trace_fetch(const struct own_buffer *buffer, uint64_t offset, void *to, size_t size);
void cushim_trace_store(const struct own_buffer *buffer, uint64_t offset, const void *from, size_t size);

/* Opens a file in the session's folder, creating it if need be. */
int cushim_trace_scratch_file(const char *name);

void *cushim_trace_zeroed(size_t count, size_t item_bytes);
/* Returns its argument, unless that is null. */
void *cushim_trace_allocated_or_fail(void *memory);

/* Appends to an array that starts null, and doubles whenever its count reaches a power of two. */
#define TRACE_APPEND(array, count, ...)                                                                                \
    ((array) = cushim_trace_with_room(array, count, sizeof(__typeof__(*(array)))), (array)[(count)++] = (__VA_ARGS__))
void *cushim_trace_with_room(void *array, size_t count, size_t item_bytes);

#endif
