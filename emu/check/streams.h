/* streams.h: which launches and copies are ordered before which.
 *
 * Every thread that ever runs gets a number, rising in the order of submission; a copy is one thread. So a queue's
 * progress is one number, and what a launch follows is one number for each queue. */
#ifndef CUSHIM_CHECK_STREAMS_H
#define CUSHIM_CHECK_STREAMS_H

#include "emu/abi/events.h"
#include "emu/core/sched/queue.h"

/* Queues beyond this many share their slots, which hides races between them but invents none. */
enum { CUSHIM_STREAM_SLOTS = 64 };

/* For each queue, the number below which its threads are known to have finished. */
struct cushim_progress {
    uint32_t below[CUSHIM_STREAM_SLOTS];
};

/* A launch, copy or fill. */
struct cushim_job {
    uint32_t first, count; /* its threads' numbers; none for a grid that is too large to number */
    uint32_t block_threads;
    uint32_t all_ordered_below;
    int slot;                              /* of its queue; -1 from device code, which is taken to be ordered */
    const struct cushim_progress *follows; /* but for its own queue */
    const struct cushim_kernel *kernel;    /* null for a copy or fill */
    struct cushim_xyz grid_size, block_size;
};

/* `grid` is null for a copy or fill, and `queue` for a launch from device code. */
const struct cushim_job *cushim_job_submit(struct cushim_queue *queue, const struct cushim_grid *grid);
const struct cushim_job *cushim_job_of_thread(uint32_t number);
/* Before a module is unloaded, makes its jobs independent of it. */
void cushim_jobs_outlive(const struct cushim_module *module);
/* Whether streams and events order a thread of another job before this one. */
bool cushim_job_follows(const struct cushim_job *job, const struct cushim_job *other);

/* The observer's hooks. */
void cushim_streams_mark(struct cushim_queue *queue, struct cushim_marker *marker);
void cushim_streams_follow(struct cushim_queue *queue, struct cushim_marker *marker);
void cushim_streams_waited(int device, struct cushim_queue *queue, struct cushim_marker *marker);

#endif
