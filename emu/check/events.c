/* events.c: takes each event a lane at a time, and decides the common access in a few instructions.
 *
 * That is an aligned access, in bounds, where every remembered access is plainly ordered. Anything else goes to
 * access.c, which finds out what is wrong, if anything is. Giving up halfway is harmless: it notes the access again. */
#include "emu/check/access.h"
#include "emu/check/bounds.h"
#include "emu/check/fences.h"
#include "emu/check/hooks.h"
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
QUICK bool note_quickly(const struct cushim_site *site, uint32_t rank, struct cushim_pointer pointer, uint32_t flags,
                        uint32_t bytes)
{
    const struct cushim_checked_block *block = cushim_checked_block;
    uint32_t site_number = __atomic_load_n(&site->number, __ATOMIC_RELAXED);
    struct cushim_target target = cushim_locate_quickly(pointer, bytes);
    if (!target.is_valid || !site_number || !target.shadow.cells || (!target.is_shared && !block->job->count) ||
        (uintptr_t)pointer.address & ((site->alignment - 1) | (bytes - 1)))
        return false;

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

/* Any access but the plain read of a word. `operand` is a store's taint. */
QUICK bool note_other_quickly(const struct cushim_site *site, uint32_t rank, struct cushim_pointer pointer,
                              uint64_t operand)
{
    if (site->flags == PLAIN_WRITE && site->bytes == CUSHIM_WORD_BYTES)
        return !operand && note_quickly(site, rank, pointer, PLAIN_WRITE, CUSHIM_WORD_BYTES);
    if (site->flags == PLAIN_WRITE && site->bytes == sizeof(uint64_t))
        return !operand && note_quickly(site, rank, pointer, PLAIN_WRITE, sizeof(uint64_t));
    if (site->flags == PLAIN_READ && (site->bytes <= 2 || site->bytes == sizeof(uint64_t)))
        return note_quickly(site, rank, pointer, PLAIN_READ, site->bytes);
    /* After a fence it may be a flag. */
    return (site->flags & ~CUSHIM_SITE_USES_RESULT) == ATOMIC_UPDATE && site->bytes == CUSHIM_WORD_BYTES &&
           !cushim_checked_block->threads[rank].fenced[CUSHIM_SCOPE_BLOCK] &&
           note_quickly(site, rank, pointer, ATOMIC_UPDATE, CUSHIM_WORD_BYTES);
}

QUICK bool reads_word(const struct cushim_site *site)
{
    return site->flags == PLAIN_READ && site->bytes == CUSHIM_WORD_BYTES;
}

/* Any event but an access. Returns the taint of a shuffle's result. */
QUICK uint64_t check_other(struct cushim_site *site, uint32_t rank, const char *address, uint64_t value,
                           uint64_t operand)
{
    struct cushim_checked_block *block = cushim_checked_block;
    block->rank = rank;
    if (site->kind == CUSHIM_EVENT_ARRIVAL)
        cushim_block_arrive(block, site, (uint32_t)value, (uint32_t)(value >> 32), operand);
    else if (site->kind == CUSHIM_EVENT_SHUFFLED)
        return block->threads[rank].received;
    else if (site->kind == CUSHIM_EVENT_ACQUIRE)
        cushim_fences_acquire(address);
    else if (site->kind == CUSHIM_EVENT_RELEASE)
        cushim_fences_release(address);
    else if (site->kind == CUSHIM_EVENT_FENCE)
        cushim_fences_fence(site->flags & CUSHIM_SITE_BLOCK_SCOPE);
    else if (site->kind == CUSHIM_EVENT_USE)
        cushim_check_use(site, (struct cushim_site *)(uintptr_t)operand);
    return 0;
}

/* A warp's event */

static void check_slowly(struct cushim_event *event, uint32_t lane)
{
    struct cushim_checked_block *block = cushim_checked_block;
    block->rank = event->warp * CUSHIM_WARP_SIZE + lane;
    block->event = event;
    cushim_read_lane_of(event, lane, cushim_check_access);
    block->event = NULL;
}

QUICK struct cushim_pointer pointer_in(const struct cushim_event *event, uint32_t lane)
{
    return (struct cushim_pointer){event->addresses[lane], event->roots[lane], event->extents[lane]};
}

void cushim_check_event(struct cushim_event *event)
{
    struct cushim_site *site = event->site;
    uint32_t first = event->warp * CUSHIM_WARP_SIZE;
    if (reads_word(site)) {
        FOR_EACH_BIT (lane, event->lanes)
            if (!note_quickly(site, first + lane, pointer_in(event, lane), PLAIN_READ, CUSHIM_WORD_BYTES))
                check_slowly(event, lane);
    } else if (site->kind == CUSHIM_EVENT_ACCESS) {
        FOR_EACH_BIT (lane, event->lanes)
            if (!note_other_quickly(site, first + lane, pointer_in(event, lane), event->operands[lane]))
                check_slowly(event, lane);
    } else {
        FOR_EACH_BIT (lane, event->lanes) {
            uint64_t taint =
                check_other(site, first + lane, event->addresses[lane], event->values[lane], event->operands[lane]);
            if (site->kind == CUSHIM_EVENT_SHUFFLED)
                event->operands[lane] = taint;
        }
    }
}

/* A lane's event. A function to each common case keeps its values in registers, and the one that picks saves none. */

#define CASE static __attribute__((noinline)) struct cushim_answer

CASE lane_slowly(struct cushim_site *site, char *address, const char *root, uint64_t extent, uint64_t value,
                 uint64_t operand)
{
    cushim_checked_block->rank = cushim_current_thread->rank;
    return cushim_check_access(site, address, root, extent, value, operand);
}

QUICK struct cushim_answer read_word(struct cushim_site *site, struct cushim_pointer pointer)
{
    if (note_quickly(site, cushim_current_thread->rank, pointer, PLAIN_READ, CUSHIM_WORD_BYTES))
        return (struct cushim_answer){pointer.address, 0};
    return lane_slowly(site, pointer.address, pointer.root, pointer.extent, 0, 0);
}

CASE lane_reads_by_pointer(struct cushim_site *site, char *address, const char *root)
{
    return read_word(site, (struct cushim_pointer){address, root, CUSHIM_EXTENT_UNKNOWN});
}

CASE lane_reads_array(struct cushim_site *site, char *address, const char *root, uint64_t extent)
{
    if (extent == CUSHIM_EXTENT_UNKNOWN)
        __builtin_unreachable();
    return read_word(site, (struct cushim_pointer){address, root, extent});
}

CASE lane_accesses(struct cushim_site *site, char *address, const char *root, uint64_t extent, uint64_t value,
                   uint64_t operand)
{
    if (note_other_quickly(site, cushim_current_thread->rank, (struct cushim_pointer){address, root, extent}, operand))
        return (struct cushim_answer){address, 0};
    return lane_slowly(site, address, root, extent, value, operand);
}

CASE lane_has_shuffled(void)
{
    return (struct cushim_answer){NULL, cushim_checked_block->threads[cushim_current_thread->rank].received};
}

CASE lane_other(struct cushim_site *site, char *address, uint64_t value, uint64_t operand)
{
    return (struct cushim_answer){NULL, check_other(site, cushim_current_thread->rank, address, value, operand)};
}

struct cushim_answer cushim_check_lane(struct cushim_site *site, char *address, const char *root, uint64_t extent,
                                       uint64_t value, uint64_t operand)
{
    if (reads_word(site))
        return extent == CUSHIM_EXTENT_UNKNOWN ? lane_reads_by_pointer(site, address, root)
                                               : lane_reads_array(site, address, root, extent);
    if (site->kind == CUSHIM_EVENT_ACCESS)
        return lane_accesses(site, address, root, extent, value, operand);
    return site->kind == CUSHIM_EVENT_SHUFFLED ? lane_has_shuffled() : lane_other(site, address, value, operand);
}
