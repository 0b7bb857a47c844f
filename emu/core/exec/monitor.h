/* monitor.h: lets the checker follow a kernel's threads.
 *
 * Where an observer sees what the host asks for, a monitor sees it happen. There is at most one. */
#ifndef CUSHIM_CORE_MONITOR_H
#define CUSHIM_CORE_MONITOR_H

#include "emu/core/exec/collective.h"

struct cushim_queue;

struct cushim_monitor {
    /* Returns the launch's annotation. `queue` is null for a launch from device code. */
    const void *(*annotate)(struct cushim_queue *queue, const struct cushim_grid *grid);

    /* These run on the block's pthread. */
    void (*block_starts)(struct cushim_runner *runner);
    void (*block_ends)(void); /* not after a fault */
    void (*lanes_met)(const struct cushim_fibers *fibers, enum cushim_operation operation, uint32_t lanes);
    void (*lanes_stuck)(const struct cushim_thread *waiter, uint32_t missing);
    void (*barrier_opens)(const struct cushim_fibers *fibers, uint32_t id);
};

/* Null, or set for good before the program starts. */
extern const struct cushim_monitor *cushim_monitor;

#endif
