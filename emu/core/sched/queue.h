/* queue.h: ordered, asynchronous queues of work, and markers that join them.
 *
 * Submitting returns before the work runs, and fails only if the host is out of memory. It blocks when a queue is many
 * thousands of commands deep. A thread that waits lends itself to the work that it waits for. Waits and queries also
 * write out what kernels have printed. */
#ifndef CUSHIM_CORE_QUEUE_H
#define CUSHIM_CORE_QUEUE_H

#include "emu/core/exec/gpu.h"
#include "emu/core/exec/grid.h"

/* A box of `slices` of `rows` of `row_bytes`. For plain bytes, set row_bytes alone: 0 rows or slices mean 1. */
struct cushim_box {
    size_t row_bytes, rows, slices;
};

/* The bytes from one row, and from one slice, to the next. */
struct cushim_pitch {
    size_t row, slice;
};

struct cushim_transfer {
    void *to;
    const void *from;
    struct cushim_box box;
    struct cushim_pitch to_pitch, from_pitch;
    bool staged; /* read the source while submitting, so that the caller may reuse it at once */
};

struct cushim_fill {
    void *to;
    struct cushim_box box;
    struct cushim_pitch pitch;
    uint32_t value;
    uint32_t value_bytes; /* 1, 2 or 4; it divides row_bytes */
};

struct cushim_queue;
struct cushim_marker;

/* Each tenant has one primary queue, which is never released. Work on it, and a wait or a query of it, follows all
 * earlier work on the tenant's coupled queues; work on a coupled queue follows all earlier work on the primary one. */
struct cushim_queue *cushim_queue_primary(int tenant);
/* Returns null if the host is out of memory. */
struct cushim_queue *cushim_queue_create(int tenant, bool coupled);
/* Returns at once; what has been submitted still runs. */
void cushim_queue_release(struct cushim_queue *queue);
int cushim_queue_device(const struct cushim_queue *queue);
int cushim_queue_tenant(const struct cushim_queue *queue);

bool cushim_queue_launch(struct cushim_queue *queue, const struct cushim_grid *grid);
bool cushim_queue_copy(struct cushim_queue *queue, const struct cushim_transfer *transfer);
bool cushim_queue_fill(struct cushim_queue *queue, const struct cushim_fill *fill);

/* Calls a function on a thread of the core. It may block, and it holds up only what follows it. It is called after a
 * fault too, so that it can release `data`. */
typedef void cushim_host_function(void *data, enum cushim_fault fault);
bool cushim_queue_call(struct cushim_queue *queue, cushim_host_function *function, void *data);

enum cushim_fault cushim_queue_wait(struct cushim_queue *queue);
/* Whether all its work is done. Afterwards cushim_gpu_fault knows of any fault. */
bool cushim_queue_is_idle(struct cushim_queue *queue);

/* A marker is one place in one queue, reached when the work before it is done. An event is its latest marker. Marking
 * returns one reference, or null if the host is out of memory. */
struct cushim_marker *cushim_queue_mark(struct cushim_queue *queue);
void cushim_marker_retain(struct cushim_marker *marker);
/* Takes null too. */
void cushim_marker_release(struct cushim_marker *marker);

/* Makes later work on `queue` follow a marker of any device. The caller may release the marker at once. */
bool cushim_queue_follow(struct cushim_queue *queue, struct cushim_marker *marker);

/* Makes later work on `queue` start after what `leader` holds now, unless running work is found to be waiting. This
 * promises nothing; it only keeps the order the same from run to run. */
void cushim_queue_defer(struct cushim_queue *queue, struct cushim_queue *leader);

enum cushim_fault cushim_marker_wait(struct cushim_marker *marker);
bool cushim_marker_is_reached(struct cushim_marker *marker);
/* When it was reached, on the clock of cushim_nanoseconds. */
uint64_t cushim_marker_nanoseconds(const struct cushim_marker *marker);

/* Waits for all that has been submitted to the device's queues, or to one tenant's. */
enum cushim_fault cushim_gpu_wait(int device);
enum cushim_fault cushim_tenant_wait(int tenant);

/* Waits, frees the device's allocations of every kind, restores its variables and limits, and clears its fault. Queues
 * and markers stay valid until they are released. */
void cushim_gpu_reset(int device);

/* Waits for the module's kernels, and for copies and fills of its variables, after which it may be destroyed. */
void cushim_gpu_wait_for_module(const struct cushim_module *module);

#endif
