/* session.h: the traced program's buffers, and what the recorder and the verifier have in common.
 *
 * The session's lock is held whenever a mode is called, and guards all the tracer's state. */
#ifndef CUSHIM_TRACE_SESSION_H
#define CUSHIM_TRACE_SESSION_H

#include "runtime/trace/mailbox.h"
#include "runtime/trace/site.h"
#include "runtime/trace/spans.h"
#include "runtime/trace/tap/tap.h"

#include <pthread.h>

struct own_buffer {
    struct span span;
    struct trace_memory memory;
    struct call_stack allocation;
    struct {
        uint64_t start, end;
        enum element_type type;
    } texels;    /* the part that textures and surfaces have covered */
    bool freed;  /* by another thread, during the launch */
    void *state; /* the mode's */
};

struct trace_session {
    pthread_mutex_t lock;
    const struct trace_mode *mode;
    struct trace_mailbox *mailbox;
    char *folder;
    struct span_map buffers;
    struct own_buffer **variables; /* the same buffers, in the order of their definition */
    size_t variable_count;
    bool has_objects;
};

extern struct trace_session cushim_trace_session;

enum trace_outcome { TRACE_RAN, TRACE_FAULTED, TRACE_REFUSED };

/* A launch gets `begin` and `end`. Launches that overlap each get `begin` and, unless refused, `leave`; when all have
 * ended, the last gets `end`. The waits are in seconds without progress, and may be 0 or infinite. */
struct trace_mode {
    void (*start)(void);
    /* How long earlier work is waited for. */
    double (*wait_before)(void);
    /* How long a launch should let other threads go first, while none does. Asked before each begin; may be null. */
    double (*patience)(const struct trace_launch *launch);
    /* Returns how long the launch is waited for. */
    double (*begin)(const struct trace_launch *launch, bool is_early);
    /* The host goes on. The launch is a copy, which lasts. Returns whether there will be no `end` for it. */
    bool (*leave)(const struct trace_launch *launch, bool is_early);
    /* One launch has ended, and its stream goes on before the others have. May be null. */
    void (*glimpse)(void);
    void (*end)(const struct trace_launch *launch, enum trace_outcome outcome);
    /* For a buffer with state, and never between begin and end. */
    void (*forget)(struct own_buffer *buffer);
};

extern const struct trace_mode cushim_trace_recorder, cushim_trace_verifier;

/* While buffers are held, those that the program frees are only marked. */
void cushim_trace_hold_buffers(bool hold);

/* With the lock: gives overlapping launches a while to end, since their memory is about to go. */
void cushim_trace_await_overlap(void);

/* Without the lock: waits for a launch's stream, for so long without progress. */
bool cushim_trace_stream_drains(const struct trace_launch *launch, double seconds);

/* Whether a tap has let a stream go on too soon, since this was last asked. */
bool cushim_trace_was_let_through(void);

/* The buffer of the object that has this handle, or null. */
static inline void *trace_object_in(const struct span_map *buffers, uint64_t handle)
{
    uint64_t address = trace_object_address(handle);
    return address ? cushim_trace_span_at(buffers, address) : NULL;
}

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
