/* race.h: finding accesses that nothing orders.
 *
 * Each word remembers three accesses, a cell each: the last write, and two reads by different threads (or writes to its
 * other bytes). So whoever writes next finds at least one reader other than itself. */
#ifndef CUSHIM_CHECK_RACE_H
#define CUSHIM_CHECK_RACE_H

#include "emu/check/block.h"
#include "emu/check/places.h"

/* A cell, from the top: the thread's number, its stamp, these, and the number of its place. */
enum {
    CUSHIM_CELL_PART_SHIFT = CUSHIM_PLACE_NUMBER_BITS, /* three bits, for which bytes of the word */
    CUSHIM_CELL_WRITES = 1 << 16,
    CUSHIM_CELL_STRONG = 1 << 17, /* atomic, or as good as: it does not race with its like */
    CUSHIM_CELL_STAMP_SHIFT = 18,
};

/* An access to one word, by a kernel's thread or by a copy. */
struct cushim_touch {
    struct cushim_site *site;
    const struct cushim_job *job;
    const char *address;
    uint64_t cell;
    bool is_shared;
    bool changes_nothing; /* it writes what is there already */
};

static inline uint64_t cushim_numbered_cell(uint32_t site_number, uint32_t thread_number, uint32_t clock)
{
    return (uint64_t)thread_number << 32 | clock << CUSHIM_CELL_STAMP_SHIFT | site_number;
}

static inline uint64_t cushim_cell(struct cushim_site *site, uint32_t thread_number, uint32_t clock, uint32_t flags)
{
    uint32_t site_number = __atomic_load_n(&site->number, __ATOMIC_RELAXED);
    return cushim_numbered_cell(site_number ? site_number : cushim_site_number(site), thread_number, clock) | flags;
}

/* `bytes` has a bit for each byte of the word. Three in a row are remembered as two of them. */
static inline uint64_t cushim_cell_part(unsigned bytes)
{
    static const uint8_t parts[16] = {
        [0x3] = 1, [0x7] = 1, [0xc] = 2, [0xe] = 2, [0x1] = 3, [0x2] = 4, [0x4] = 5, [0x8] = 6, [0x6] = 7};
    return (uint64_t)parts[bytes] << CUSHIM_CELL_PART_SHIFT;
}

/* What a thread knows at a glance to be behind it: its own accesses, its block's before the last barrier, and those of
 * jobs that all streams have finished. In shared memory, any other block's cell is a stale one. */
struct cushim_horizon {
    uint32_t own, first, count, bound;
    uint64_t others_below;
};

static inline struct cushim_horizon cushim_horizon_of(const struct cushim_checked_block *block, uint32_t own,
                                                      bool is_shared)
{
    return (struct cushim_horizon){own, block->first, block->thread_count, block->bound,
                                   is_shared ? UINT64_MAX : block->job->all_ordered_below};
}

/* True for an empty cell too. False is not the last word. */
static inline bool cushim_is_behind(const struct cushim_horizon *horizon, uint64_t cell)
{
    uint32_t number = (uint32_t)(cell >> 32);
    if (number - horizon->first < horizon->count)
        return (uint32_t)cell >> CUSHIM_CELL_STAMP_SHIFT < horizon->bound || number == horizon->own;
    return number < horizon->others_below || !number;
}

/* `bytes` has a bit for each byte of the word. */
void cushim_race_check(uint64_t *cells, const struct cushim_touch *touch, unsigned bytes);

#endif
