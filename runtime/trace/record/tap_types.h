/* tap_types.h: what a back end's tap shows the recorder and the verifier, and what they may ask of it.
 *
 * These pass between a program and the tracer that it loads, so TRACE_MAILBOX_PROTOCOL covers their layout. */
#ifndef CUSHIM_TRACE_TAP_TYPES_H
#define CUSHIM_TRACE_TAP_TYPES_H

#include "runtime/trace/format/element.h"
#include "runtime/trace/format/format.h"

struct trace_launch;
struct twin_watch;

struct trace_memory {
    const struct trace_tap *tap;
    int device;
    enum trace_buffer_kind kind;
    void *address; /* for an array, any that nothing else has */
    size_t size, pitch;
    const char *name; /* a variable's, mangled; it outlives the memory */
    void *own;        /* the tap's */
};

enum { TRACE_MOST_LEVELS = 32 };

/* A texture object or a surface object. */
struct trace_object {
    enum trace_buffer_kind kind;
    uint64_t handle;
    enum element_type type; /* of its channels */
    size_t level_count;
    const void *levels[TRACE_MOST_LEVELS]; /* the address of each array, or one in plain memory */
    size_t bytes;                          /* that it covers of plain memory, or 0 */
};

struct trace_tap {
    const char *backend;
    void (*describe)(const struct trace_launch *launch, char *text, size_t size);
    /* These copy part of that memory, and wait. An array's rows and slices follow one another without padding. */
    bool (*read)(const struct trace_memory *memory, size_t offset, void *to, size_t size);
    bool (*write)(const struct trace_memory *memory, size_t offset, const void *from, size_t size);

    /* Whether the launch's stream has work left. */
    bool (*is_busy)(const struct trace_launch *launch);
    /* Waits for that stream, or for the whole device. Fails after a fault. */
    bool (*wait)(const struct trace_launch *launch, bool whole_device);
    /* Has the tracer's `finished` called after the stream's work so far, and holds back what follows until it returns.
     */
    void (*follow)(const struct trace_launch *launch);
    /* A number that changes while kernels get on with their work. May be null. */
    uint64_t (*progress)(void);

    /* Repeats the launch on its instrumented twin, in a copy of this process on which `prepare` is called first. Fails
     * if the kernel has no twin. May be null. */
    bool (*run_twin)(const struct trace_launch *launch, struct twin_watch *watch, void (*prepare)(void *data),
                     void *data);
    bool tells_results; /* it calls the tracer's `computed` */
};

struct trace_launch {
    const struct trace_tap *tap;
    int device;
    enum trace_launch_kind kind; /* a library call has no geometry, and its main output as its one argument */
    const char *kernel;          /* mangled, if the back end knows that name */
    struct trace_call call;
    bool may_wait;     /* for the host, or for another kernel */
    void *stream;      /* null for a library call */
    const void *own;   /* the tap's */
    void *host_result; /* the tracer's */
};

/* Memory that a library has written, which the tracer can read directly. */
struct trace_result {
    const char *call; /* the function's name, which lasts */
    const unsigned char *start, *end;
    enum element_type type;
    bool is_coarse;  /* a GPU may compute it with fewer bits than the type has */
    double terms;    /* the summed sizes of each element's own terms, or 0 */
    uint64_t serial; /* the tracer's own: later ones have higher numbers */
};

#endif
