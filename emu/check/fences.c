/* fences.c: ordering by a fence and a flag. */
#include "emu/check/fences.h"

#include "emu/check/block.h"
#include "emu/check/lock.h"
#include "emu/support/arithmetic.h"

#include <search.h>
#include <stdlib.h>

enum { FLAG_SLOTS = 1 << 16 };

/* What one block has published, to itself and to the device. */
struct cushim_publications {
    uint32_t first_thread;
    uint32_t earliest;                     /* the number of its first publication */
    uint32_t bound[CUSHIM_SCOPE_COUNT];    /* of all its threads */
    uint32_t bounds[][CUSHIM_SCOPE_COUNT]; /* of each */
};

static struct {
    pthread_mutex_t lock; /* guards the blocks' records and the count */
    void *blocks;
    uint32_t count;
    _Atomic uint32_t flags[FLAG_SLOTS]; /* by a hash of the address: the latest publication through it */
} fences = {.lock = PTHREAD_MUTEX_INITIALIZER};

static int by_first_thread(const void *a, const void *b)
{
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

static _Atomic uint32_t *flag_at(const void *address)
{
    return &fences.flags[scramble((uintptr_t)address / sizeof(uint32_t)) % FLAG_SLOTS];
}

void cushim_fences_fence(bool is_for_block)
{
    struct cushim_checked_thread *thread = cushim_checked_thread();
    thread->fenced[CUSHIM_SCOPE_BLOCK] = ++thread->clock;
    if (!is_for_block)
        thread->fenced[CUSHIM_SCOPE_DEVICE] = thread->clock;
}

static void raise_to(uint32_t *bound, uint32_t value)
{
    *bound = (uint32_t)larger(*bound, value);
}

static struct cushim_publications *publications_of(struct cushim_checked_block *block)
{
    if (block->publications)
        return block->publications;
    struct cushim_publications **found = tfind(&block->first, &fences.blocks, by_first_thread);
    if (found)
        return block->publications = *found;
    block->publications = cushim_check_allocate(sizeof **found + block->thread_count * sizeof *(*found)->bounds);
    block->publications->first_thread = block->first;
    block->publications->earliest = fences.count;
    tsearch(block->publications, &fences.blocks, by_first_thread);
    return block->publications;
}

void cushim_fences_release(const void *address)
{
    struct cushim_checked_block *block = cushim_checked_block;
    const struct cushim_checked_thread *thread = cushim_checked_thread();
    if (!thread->fenced[CUSHIM_SCOPE_BLOCK])
        return;
    uint32_t rank = block->rank, first_lane = rank - rank % CUSHIM_WARP_SIZE;
    cushim_check_lock(&fences.lock);
    *flag_at(address) = ++fences.count;
    struct cushim_publications *published = publications_of(block);
    for (int scope = 0; scope < CUSHIM_SCOPE_COUNT && thread->fenced[scope]; scope++) {
        raise_to(&published->bound[scope], (uint32_t)smaller(block->bound, thread->fenced[scope]));
        for (uint32_t other = first_lane; other < smaller(first_lane + CUSHIM_WARP_SIZE, block->thread_count); other++)
            raise_to(&published->bounds[other][scope],
                     other == rank ? thread->fenced[scope] : cushim_block_bound_of(other));
    }
    cushim_check_unlock(&fences.lock);
}

void cushim_fences_acquire(const void *address)
{
    raise_to(&cushim_checked_thread()->observed, *flag_at(address));
}

bool cushim_fences_order(const struct cushim_job *job, uint32_t number, uint32_t stamp)
{
    uint32_t observed = cushim_checked_thread()->observed;
    if (!observed)
        return false;
    uint32_t rank = (number - job->first) % job->block_threads, first = number - rank;
    int scope = first == cushim_checked_block->first ? CUSHIM_SCOPE_BLOCK : CUSHIM_SCOPE_DEVICE;
    cushim_check_lock(&fences.lock);
    struct cushim_publications **found = tfind(&first, &fences.blocks, by_first_thread);
    bool is_ordered = found && (*found)->earliest <= observed &&
                      stamp < larger((*found)->bound[scope], (*found)->bounds[rank][scope]);
    cushim_check_unlock(&fences.lock);
    return is_ordered;
}

void cushim_fences_forget(void)
{
    cushim_check_lock(&fences.lock);
    tdestroy(fences.blocks, free);
    fences.blocks = NULL;
    cushim_check_unlock(&fences.lock);
}
