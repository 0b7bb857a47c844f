/* command.h: what stands in a queue, and the queue itself. Fields that change belong to the schedule's lock, unless
 * they are atomic. */
#ifndef CUSHIM_CORE_COMMAND_H
#define CUSHIM_CORE_COMMAND_H

#include "emu/core/exec/crew.h"
#include "emu/core/sched/lock.h"
#include "emu/core/sched/queue.h"

#include <stdatomic.h>
#include <sys/queue.h>

struct cushim_worker;

enum cushim_command_kind {
    CUSHIM_COMMAND_PARTS,  /* work that several workers may share: a launch's blocks, a copy's pieces */
    CUSHIM_COMMAND_CALL,   /* a host function */
    CUSHIM_COMMAND_MARK,   /* the first member of a marker */
    CUSHIM_COMMAND_FOLLOW, /* holds its queue until a marker is reached */
};

TAILQ_HEAD(cushim_commands, cushim_command);

/* What a host thread can wait for: one queue, a tenant's primary and coupled queues, or all of a device's. */
enum cushim_backlog_kind {
    CUSHIM_BACKLOG_OF_QUEUE,
    CUSHIM_BACKLOG_OF_COUPLED,
    CUSHIM_BACKLOG_OF_DEVICE,
    CUSHIM_BACKLOG_KINDS
};

/* The unfinished commands of those queues, and the threads that wait for them, both in the order of their tickets. */
struct cushim_backlog {
    struct cushim_commands commands;
    TAILQ_HEAD(cushim_waiters, cushim_waiter) waiters;
};

/* It is the first member of a block from malloc, which the schedule frees. */
struct cushim_command {
    enum cushim_command_kind kind;
    void (*run)(struct cushim_command *command, struct cushim_worker *worker); /* of parts and calls */
    struct cushim_marker *followed;                                            /* of a follow; a reference */
    const struct cushim_transfer *transfer;                                    /* of a copy or a fill */
    const struct cushim_kernel *kernel;                                        /* of a launch */

    TAILQ_ENTRY(cushim_command) links[CUSHIM_BACKLOG_KINDS]; /* in the backlogs */
    TAILQ_ENTRY(cushim_command) place;
    struct cushim_commands *list; /* that holds its place, while it is first in its queue; or null */
    /* CUDA lets these run side by side. They run in this order, the same in every run, unless some work has to wait. */
    struct cushim_command *predecessor, *successor;
    struct cushim_queue *queue;
    int device;
    uint64_t ticket; /* the order of submission, over all queues */

    uint64_t parts;
    atomic_uint_fast64_t next_part;
    struct cushim_returned *returned; /* parts that workers took and have given back */
    atomic_uint_fast64_t returned_count;
    uint32_t least_at_once, most_at_once; /* parts that a worker may take */
    uint32_t most_workers;
    bool is_heavy;        /* worth waking threads for */
    bool needs_variables; /* its tenant's must be resident */

    uint32_t workers;
    bool is_started, has_awaited_turn;
    atomic_bool is_overdue;                         /* the supervisor has found it unfinished twice */
    bool is_reported;                               /* as running for long */
    uint64_t first_passed_over, first_seen_running; /* by the supervisor */

    struct cushim_family *family; /* what its kernel launched, or null */
};

struct cushim_marker {
    struct cushim_command command; /* its queue is valid only until it is reached */
    atomic_uint references;
    atomic_uint_fast64_t reached_at; /* 0 until then */
    struct cushim_commands followers;
};

struct cushim_queue {
    struct cushim_backlog backlog;
    size_t depth, depth_let_through;
    uint64_t last_work; /* the ticket of the latest command that was asked for, and not added for ordering */
    int device, tenant;
    bool is_primary, is_coupled, is_released;
    struct cushim_command *parent;  /* of a queue of children, or null */
    TAILQ_ENTRY(cushim_queue) link; /* in that parent's family, while it has commands */
};

/* A kernel's command stays in its queue until its children are done. Its tails then take its place. */
struct cushim_family {
    TAILQ_HEAD(, cushim_queue) busy_queues;
    struct cushim_commands tails;
    struct cushim_command grid; /* in no queue; as the first child's predecessor, it stands for the kernel's blocks */
    struct cushim_command *latest; /* child, until that is done */
    void *queues, *events;         /* search trees of what starts with a 64-bit name */
};

struct cushim_named_event {
    uint64_t name;
    struct cushim_marker *marker; /* a reference, or null */
};

/* The commands of a backlog, up to a ticket. */
struct cushim_goal {
    struct cushim_backlog *backlog; /* a queue's may be gone once the goal is met */
    uint64_t ticket;
};

/* A host thread that waits. */
struct cushim_waiter {
    TAILQ_ENTRY(cushim_waiter) link; /* until it is satisfied */
    const struct cushim_goal *goal;
    atomic_bool is_satisfied;
    pthread_cond_t wake;
};

static inline bool cushim_goal_is_met(const struct cushim_goal *goal)
{
    const struct cushim_command *oldest = TAILQ_FIRST(&goal->backlog->commands);
    return !oldest || oldest->ticket > goal->ticket;
}

static inline struct cushim_command *cushim_queue_head(const struct cushim_queue *queue)
{
    return TAILQ_FIRST(&queue->backlog.commands);
}

static inline struct cushim_command *cushim_backlog_last(const struct cushim_backlog *backlog)
{
    return TAILQ_EMPTY(&backlog->commands) ? NULL : TAILQ_LAST(&backlog->commands, cushim_commands);
}

/* Allocates `bytes`, and clears the first `zeroed_bytes`. Returns null if the host is out of memory. */
void *cushim_command_create(enum cushim_command_kind kind, size_t zeroed_bytes, size_t bytes);
void cushim_command_destroy(struct cushim_command *command);

static inline uint64_t cushim_command_parts_left(const struct cushim_command *command)
{
    return command->parts - atomic_load_explicit(&command->next_part, memory_order_relaxed) + command->returned_count;
}

/* Takes the lowest parts that nobody has had, without the lock. Chunks shrink as the work runs out, so that workers
 * finish together. Fails when none is left. */
bool cushim_command_take_parts(struct cushim_command *command, struct cushim_chunk *parts);
/* Adds up to `count` to parts that were just taken, unless another worker has been quicker. Returns how many. */
uint64_t cushim_command_extend_parts(struct cushim_command *command, struct cushim_chunk *parts, uint64_t count);
/* Takes one that was given back: they are known to wait. */
bool cushim_command_take_returned(struct cushim_command *command, struct cushim_chunk *parts);
/* Leaves these parts to other workers, and empties them, unless the host is out of memory.
 */
void cushim_command_return_parts(struct cushim_command *command, struct cushim_chunk *parts);

/* Each returns null if the host is out of memory. A marker starts with its queue's reference. */
struct cushim_marker *cushim_marker_create(void);
struct cushim_command *cushim_command_for_follow(struct cushim_marker *marker);
struct cushim_command *cushim_command_for_transfer(const struct cushim_transfer *transfer);
struct cushim_command *cushim_command_for_fill(const struct cushim_fill *fill);

#endif
