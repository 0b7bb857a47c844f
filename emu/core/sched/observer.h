/* observer.h: lets a tracer or a checker see what the host asks of the core.
 *
 * Each hook is optional. It runs on the host thread that made the request, with no lock held, so it may call the core:
 * to see memory as a kernel finds or leaves it, wait for the queue in before_launch or after_launch. What a hook itself
 * asks of the core is not observed, and neither are launches from device code. */
#ifndef CUSHIM_CORE_OBSERVER_H
#define CUSHIM_CORE_OBSERVER_H

#include "emu/abi/events.h"
#include "emu/core/memory/heap.h"
#include "emu/core/sched/queue.h"

/* Memory that a library such as cuBLAS has written. */
struct cushim_result {
    const char *call; /* the function's name */
    const void *start;
    size_t bytes;
    enum cushim_type type;
    bool is_coarse; /* a GPU may compute it with fewer bits than the type has */
    double terms;   /* the summed sizes of each element's own terms; 0 if it is no sum, or if nobody needs them */
};

/* A texture object or a surface object. */
struct cushim_image_object {
    uint64_t handle;
    int device;
    bool is_surface;
    enum cushim_type type; /* of its channels */
    size_t level_count;
    const void *const *levels; /* where each array starts, or its place in plain memory */
    size_t bytes;              /* that it covers of plain memory, or 0 */
};

struct cushim_observer {
    void (*allocated)(const struct cushim_allocation *allocation);
    void (*freeing)(const struct cushim_allocation *allocation);
    void (*object_created)(const struct cushim_image_object *object);
    void (*object_destroyed)(uint64_t handle);
    /* Before these are submitted. */
    void (*copying)(struct cushim_queue *queue, const struct cushim_transfer *transfer);
    void (*filling)(struct cushim_queue *queue, const struct cushim_fill *fill);
    /* On either side of submitting. grid->parameters is set, with zeros for padding between parameters. */
    void (*before_launch)(struct cushim_queue *queue, const struct cushim_grid *grid);
    void (*after_launch)(struct cushim_queue *queue, const struct cushim_grid *grid);
    void (*marked)(struct cushim_queue *queue, struct cushim_marker *marker);
    void (*following)(struct cushim_queue *queue, struct cushim_marker *marker);
    /* The host has waited for a marker; or, if that is null, for a queue; or, if that is null too, for the device. */
    void (*waited)(int device, struct cushim_queue *queue, struct cushim_marker *marker);
    void (*resetting)(int device);
    /* On either side of submitting a library's work, unless that is captured. `output` is its main one. Work with no
     * output gets only the second. */
    void (*before_call)(int device, const char *name, const void *output);
    void (*after_call)(bool is_queued);
    /* Unlike the rest, this runs within the queue's work, and may not wait. */
    void (*computed)(const struct cushim_result *result);
    bool needs_terms; /* of results, which costs a library as much again */

    struct cushim_observer *next; /* the core's own */
};

/* Adds an observer for good. Call it before other threads use the core, as from a constructor. */
void cushim_observe(struct cushim_observer *observer);

/* The core's side: CUSHIM_NOTIFY(hook, arguments...) costs one test of a global while nobody observes. */

extern struct cushim_observer *cushim_observers;
extern __thread bool cushim_inside_observer;

#define CUSHIM_NOTIFY(hook, ...)                                                                                       \
    do {                                                                                                               \
        if (cushim_observers && !cushim_inside_observer) {                                                             \
            cushim_inside_observer = true;                                                                             \
            for (const struct cushim_observer *each = cushim_observers; each; each = each->next)                       \
                if (each->hook)                                                                                        \
                    each->hook(__VA_ARGS__);                                                                           \
            cushim_inside_observer = false;                                                                            \
        }                                                                                                              \
    } while (0)

#endif
