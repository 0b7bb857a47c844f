/* tap.h: what a back end tells the tracer. A tap sees its back end's allocations and launches; the rest of the tracer
 * is the same for all. Any host thread may call these, but only once cushim_trace_attach has returned true. */
#ifndef CUSHIM_TRACE_TAP_H
#define CUSHIM_TRACE_TAP_H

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
    /* Has cushim_trace_finished called after the stream's work so far, and holds back what follows until it returns. */
    void (*follow)(const struct trace_launch *launch);
    /* A number that changes while kernels get on with their work. May be null. */
    uint64_t (*progress)(void);

    /* Repeats the launch on its instrumented twin, in a copy of this process on which `prepare` is called first. Fails
     * if the kernel has no twin. May be null. */
    bool (*run_twin)(const struct trace_launch *launch, struct twin_watch *watch, void (*prepare)(void));
    bool tells_results; /* it calls cushim_trace_computed */
};

struct trace_launch {
    const struct trace_tap *tap;
    int device;
    enum trace_launch_kind kind; /* a library call has no geometry, and its main output as its one argument */
    const char *kernel;          /* mangled, if the back end knows that name */
    struct trace_call call;
    bool may_wait;   /* for the host, or for another kernel */
    void *stream;    /* null for a library call */
    const void *own; /* the tap's */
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

/* Whether cushim record or cushim verify runs this program. The first call decides, for the cost of a getenv. */
bool cushim_trace_attach(void);
/* Once attached: whether results are compared. */
bool cushim_trace_wants_results(void);

/* Memory other than variables and the program's own must read as zeros at first. */
void cushim_trace_allocated(const struct trace_memory *memory);
void cushim_trace_freeing(const void *address);
void cushim_trace_object_created(const struct trace_tap *tap, int device, const struct trace_object *object);
void cushim_trace_object_destroyed(uint64_t handle);
void cushim_trace_forget_variables(const struct trace_tap *tap);
void cushim_trace_forget_device(const struct trace_tap *tap, int device);

/* Gathers a launch's arguments, one by one. The next two release them. */
void cushim_trace_add_argument(struct trace_launch *launch, const void *value, size_t size);

/* These enclose the submission of a launch, and let only one run at a time: the first waits for earlier work, and the
 * second for the launch. If the first returns false, the launch is not traced. */
bool cushim_trace_begin(struct trace_launch *launch);
void cushim_trace_end(struct trace_launch *launch, bool is_submitted);

/* Whether launches run on that the host has not waited for, since they seem to be waiting themselves. */
bool cushim_trace_is_overlapping(void);
void cushim_trace_finished(bool has_faulted);
/* Gives them a while to end. Call it before what would keep cushim_trace_finished from reading memory. */
void cushim_trace_settle(void);
/* A stream could not be held back until cushim_trace_finished returned. Needs no lock. */
void cushim_trace_let_through(void);

/* This one never waits for a launch, so a queue's work may call it. */
void cushim_trace_computed(const struct trace_result *result);

/* Ends the program, and makes the tool print this and exit with status 2. */
_Noreturn void cushim_trace_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
