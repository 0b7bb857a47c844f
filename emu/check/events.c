/* events.c: takes each event a lane at a time, and decides the common access in a few instructions.
 *
 * That is an aligned access, in bounds, where every remembered access is plainly ordered. Anything else goes to
 * access.c, which finds out what is wrong, if anything is. Giving up halfway is harmless: it notes the access again. */
#include "emu/check/events.h"

#include "emu/check/access.h"
#include "emu/check/bounds.h"
#include "emu/check/fences.h"
#include "emu/check/race.h"
#include "emu/check/written.h"
#include "emu/support/arithmetic.h"

/* These are called with constant sizes and kinds, and are quick only once those are folded in. */
#define QUICK static inline __attribute__((always_inline))

enum {
    PLAIN_READ = CUSHIM_SITE_READS,
    PLAIN_WRITE = CUSHIM_SITE_WRITES | CUSHIM_SITE_HAS_VALUE,
    ATOMIC_UPDATE = CUSHIM_SITE_READS | CUSHIM_SITE_WRITES | CUSHIM_SITE_ATOMIC,
};

QUICK uint64_t cell_at(const uint64_t *cells, int index)
{
    return __atomic_load_n(&cells[index], __ATOMIC_RELAXED);
}

QUICK bool note_read(uint64_t *cells, const struct cushim_horizon *horizon, uint64_t cell)
{
    uint64_t reader = cell_at(cells, 1);
    if (!cushim_is_behind(horizon, cell_at(cells, 0)) || (reader | cell_at(cells, 2)) & CUSHIM_CELL_WRITES)
        return false;
    __atomic_store_n(&cells[cushim_is_behind(horizon, reader) ? 1 : 2], cell, __ATOMIC_RELAXED);
    return true;
}

QUICK bool note_write(uint64_t *cells, const struct cushim_horizon *horizon, uint64_t cell)
{
    for (int i = 0; i < CUSHIM_CELLS_PER_WORD; i++)
        if (!(cell & cell_at(cells, i) & CUSHIM_CELL_STRONG) && !cushim_is_behind(horizon, cell_at(cells, i)))
            return false;
    __atomic_store_n(&cells[0], cell | CUSHIM_CELL_WRITES, __ATOMIC_RELAXED);
    return true;
}

/* Only a read may be of less than a word. */
QUICK bool note_quickly(const struct cushim_site *site, struct cushim_pointer pointer, uint32_t flags, uint32_t bytes)
{
    const struct cushim_checked_block *block = cushim_checked_block;
    uint32_t site_number = __atomic_load_n(&site->number, __ATOMIC_RELAXED);
    struct cushim_target target = cushim_locate_quickly(pointer, bytes);
    if (!target.is_valid || !site_number || !target.shadow.cells || (!target.is_shared && !block->job->count) ||
        (uintptr_t)pointer.address & ((site->alignment - 1) | (bytes - 1)))
        return false;

    uint32_t rank = block->rank;
    struct cushim_horizon horizon = cushim_horizon_of(block, block->first + rank, target.is_shared);
    uint64_t cell = cushim_numbered_cell(site_number, block->first + rank, block->threads[rank].clock);
    if (bytes < CUSHIM_WORD_BYTES)
        cell |= cushim_cell_part(((1U << bytes) - 1) << target.offset % CUSHIM_WORD_BYTES);
    if (flags & CUSHIM_SITE_ATOMIC)
        cell |= CUSHIM_CELL_STRONG;

    for (uint32_t done = 0; done < bytes; done += CUSHIM_WORD_BYTES) {
        uint64_t word = (target.offset + done) / CUSHIM_WORD_BYTES;
        uint64_t *cells = &target.shadow.cells[word * CUSHIM_CELLS_PER_WORD];
        uint8_t *written = target.shadow.written;
        if (flags & CUSHIM_SITE_READS && written &&
            __atomic_load_n(&written[word], __ATOMIC_RELAXED) != CUSHIM_WHOLE_WORD)
            return false;
        if (!(flags & CUSHIM_SITE_WRITES ? note_write(cells, &horizon, cell) : note_read(cells, &horizon, cell)))
            return false;
        if (flags == PLAIN_WRITE && written)
            __atomic_store_n(&written[word], CUSHIM_WHOLE_WORD, __ATOMIC_RELAXED);
    }
    return true;
}

QUICK bool write_quickly(const struct cushim_site *site, struct cushim_pointer pointer, uint64_t taint)
{
    if (site->flags == PLAIN_WRITE && site->bytes == CUSHIM_WORD_BYTES)
        return !taint && note_quickly(site, pointer, PLAIN_WRITE, CUSHIM_WORD_BYTES);
    if (site->flags == PLAIN_WRITE && site->bytes == sizeof(uint64_t))
        return !taint && note_quickly(site, pointer, PLAIN_WRITE, sizeof(uint64_t));
    /* After a fence it may be a flag. */
    return (site->flags & ~CUSHIM_SITE_USES_RESULT) == ATOMIC_UPDATE && site->bytes == CUSHIM_WORD_BYTES &&
           !cushim_checked_thread()->fenced[CUSHIM_SCOPE_BLOCK] &&
           note_quickly(site, pointer, ATOMIC_UPDATE, CUSHIM_WORD_BYTES);
}

/* A function to each common case keeps its values in registers, and the one that picks among them saves none. */
#define DEFINE_CASE(name, is_quick, value_kept, operand_kept)                                                          \
    static __attribute__((noinline)) struct cushim_answer name(                                                        \
        struct cushim_site *site, char *address, const char *root, uint64_t extent, uint64_t value, uint64_t operand)  \
    {                                                                                                                  \
        const struct cushim_pointer pointer = {address, root, extent};                                                 \
        (void)value, (void)operand;                                                                                    \
        if (is_quick)                                                                                                  \
            return (struct cushim_answer){address, operand_kept};                                                      \
        return cushim_check_access(site, address, root, extent, value_kept, operand_kept);                             \
    }

DEFINE_CASE(read_global_word,
            extent == CUSHIM_EXTENT_UNKNOWN && note_quickly(site, pointer, PLAIN_READ, CUSHIM_WORD_BYTES), 0, 0)
DEFINE_CASE(read_shared_word,
            extent != CUSHIM_EXTENT_UNKNOWN && note_quickly(site, pointer, PLAIN_READ, CUSHIM_WORD_BYTES), 0, 0)
DEFINE_CASE(read_other,
            (site->bytes <= 2 || site->bytes == sizeof(uint64_t)) &&
                note_quickly(site, pointer, PLAIN_READ, site->bytes),
            0, 0)
DEFINE_CASE(access_other, write_quickly(site, pointer, operand), value, operand)

static __attribute__((noinline)) struct cushim_answer check_other(struct cushim_site *site, char *address,
                                                                  uint64_t value, uint64_t operand)
{
    switch (site->kind) {
    case CUSHIM_EVENT_USE:
        cushim_check_use(site, (struct cushim_site *)(uintptr_t)operand);
        break;
    case CUSHIM_EVENT_FENCE:
        cushim_fences_fence(site->flags & CUSHIM_SITE_BLOCK_SCOPE);
        break;
    case CUSHIM_EVENT_RELEASE:
        cushim_fences_release(address);
        break;
    case CUSHIM_EVENT_ACQUIRE:
        cushim_fences_acquire(address);
        break;
    case CUSHIM_EVENT_ARRIVAL:
        cushim_block_arrive(site, (uint32_t)value, (uint32_t)(value >> 32), operand);
        break;
    case CUSHIM_EVENT_SHUFFLED:
        return (struct cushim_answer){address, cushim_checked_thread()->received};
    default:
        break;
    }
    return (struct cushim_answer){address, operand};
}

QUICK struct cushim_answer check(struct cushim_site *site, char *address, const char *root, uint64_t extent,
                                 uint64_t value, uint64_t operand)
{
    /* Only an access has this flag. */
    if (site->flags == PLAIN_READ) {
        if (site->bytes != CUSHIM_WORD_BYTES)
            return read_other(site, address, root, extent, value, operand);
        if (extent == CUSHIM_EXTENT_UNKNOWN)
            return read_global_word(site, address, root, extent, value, operand);
        return read_shared_word(site, address, root, extent, value, operand);
    }
    if (site->kind == CUSHIM_EVENT_ACCESS)
        return access_other(site, address, root, extent, value, operand);
    return check_other(site, address, value, operand);
}

struct cushim_answer cushim_check_lane(struct cushim_site *site, char *address, const char *root, uint64_t extent,
                                       uint64_t value, uint64_t operand)
{
    cushim_checked_block->rank = cushim_current_thread->rank;
    return check(site, address, root, extent, value, operand);
}

void cushim_check_event(struct cushim_event *event)
{
    struct cushim_checked_block *block = cushim_checked_block;
    block->event = event;
    FOR_EACH_BIT (lane, event->lanes) {
        block->rank = event->warp * CUSHIM_WARP_SIZE + lane;
        cushim_read_lane_of(event, lane, check);
    }
    block->event = NULL;
}
