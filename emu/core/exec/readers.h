/* readers.h: lets the checker, a twin or any other reader follow kernels as they run, on whichever engine.
 *
 * Where an observer sees what the host asks for, a reader sees it happen. */
#ifndef CUSHIM_CORE_READERS_H
#define CUSHIM_CORE_READERS_H

#include "emu/abi/events.h"
#include "emu/core/exec/grid.h"

struct cushim_queue;

/* Lanes of a warp that complete a warp operation together. */
struct cushim_collective {
    enum cushim_operation operation;
    uint32_t warp, lanes;
    /* The lanes that they name. The rest of these have exited or, on simd, may be elsewhere in the code. */
    uint32_t mask;
    uint32_t stuck; /* those of the rest that are known to wait for something else; see `reports_faults` */
};

/* A barrier that opens. */
struct cushim_opening {
    uint32_t id;
    uint32_t arrived, waiting; /* warps; those that only arrive do not wait */
    bool is_for_all;           /* every thread that has not exited waits at it */
};

typedef struct cushim_answer cushim_lane_reader(struct cushim_site *site, char *address, const char *root,
                                                uint64_t extent, uint64_t value, uint64_t operand);

/* Each hook is optional. All but the first run on the block's pthread, and no other thread of it runs meanwhile. */
struct cushim_reader {
    /* Returns the reader's note on the launch. `queue` is null for a launch from device code. */
    const void *(*launching)(struct cushim_queue *queue, const struct cushim_grid *grid);
    /* A pthread's blocks may take turns. `*state` is the reader's own, and starts as null. It passes from a block to a
     * later one, until it is forgotten. The next two get it, even if it is still null. */
    void (*block_starts)(const struct cushim_grid *grid, const struct cushim_block *block, const void *note,
                         void **state);
    void (*block_resumes)(void *state);
    void (*forget)(void *state);
    void (*block_ends)(const struct cushim_block *block); /* not after a fault */

    /* Each reader finds what those before it left in the event. */
    void (*read)(struct cushim_event *event);
    /* The same for an event of cushim_current_thread alone, which then need not be built. Only a sole reader gets it,
     * and the code uses no more of its answer than abi/events.h says.
     */
    cushim_lane_reader *read_lane;
    void (*collective_ends)(const struct cushim_collective *collective);
    void (*barrier_opens)(const struct cushim_opening *opening);

    /* It reports an overrun of shared memory and a warp operation that waits in vain, so the kernel is to go on. */
    bool reports_faults;
};

/* Adds a reader for good, before any kernel is launched. Fails if there are CUSHIM_MOST_READERS already. */
bool cushim_subscribe(const struct cushim_reader *reader);

/* For a reader that takes an event's lanes in turn. */
static inline void cushim_read_lane_of(struct cushim_event *event, uint32_t lane, cushim_lane_reader *read_lane)
{
    struct cushim_answer answer = read_lane(event->site, event->addresses[lane], event->roots[lane],
                                            event->extents[lane], event->values[lane], event->operands[lane]);
    event->addresses[lane] = answer.address;
    event->operands[lane] = answer.operand;
}

/* A kernel may be interrupted anywhere, so a reader shields it while it holds a lock. Returns the former state. */
bool cushim_shield_kernel(bool is_shielded);
/* Whether an address is on the stack that holds the running threads' arrays. */
bool cushim_is_on_kernel_stack(const void *address);

/* The core's side. While nobody subscribes, each point of emission costs one test of a global. */

extern struct cushim_readers {
    size_t count;
    bool report_faults;
    const struct cushim_reader *items[CUSHIM_MOST_READERS];
} cushim_readers;

#define CUSHIM_TELL_READERS(hook, ...)                                                                                 \
    do {                                                                                                               \
        for (size_t reader = 0; reader < cushim_readers.count; reader++)                                               \
            if (cushim_readers.items[reader]->hook)                                                                    \
                cushim_readers.items[reader]->hook(__VA_ARGS__);                                                       \
    } while (0)

/* Fills in the notes that a grid lacks. */
static inline void cushim_readers_annotate(struct cushim_queue *queue, struct cushim_grid *grid)
{
    for (size_t i = 0; i < cushim_readers.count; i++)
        if (cushim_readers.items[i]->launching && !grid->notes[i])
            grid->notes[i] = cushim_readers.items[i]->launching(queue, grid);
}

#endif
