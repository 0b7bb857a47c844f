/* quick.c: the hooks for loads and stores, which settle the common case in a few instructions.
 *
 * That is an aligned access, in bounds, where every remembered access is plainly ordered. Anything else goes to
 * access.c, which finds out what is wrong, if anything is. Giving up halfway is harmless: it notes the access again. */
#include "emu/check/access.h"
#include "emu/check/bounds.h"
#include "emu/check/race.h"
#include "emu/check/written.h"

/* These are called with constant sizes and kinds, and are quick only once those are folded in. */
#define QUICK static inline __attribute__((always_inline))

enum {
    PLAIN_READ = CUSHIM_ACCESS_READS,
    PLAIN_WRITE = CUSHIM_ACCESS_WRITES | CUSHIM_ACCESS_HAS_VALUE,
    ATOMIC_UPDATE = CUSHIM_ACCESS_READS | CUSHIM_ACCESS_WRITES | CUSHIM_ACCESS_ATOMIC,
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
QUICK bool settle(const struct cushim_site *site, struct cushim_pointer pointer, uint32_t flags, uint32_t bytes)
{
    const struct cushim_checked_block *block = cushim_checked_block;
    uint32_t site_number = __atomic_load_n(&site->number, __ATOMIC_RELAXED);
    struct cushim_target target = cushim_locate_quickly(pointer, bytes);
    if (!target.is_valid || !site_number || !target.shadow.cells || (!target.is_shared && !block->job->count) ||
        (uintptr_t)pointer.address & ((site->alignment - 1) | (bytes - 1)))
        return false;

    uint32_t rank = cushim_current_thread->rank;
    struct cushim_horizon horizon = cushim_horizon_of(block, block->first + rank, target.is_shared);
    uint64_t cell = cushim_numbered_cell(site_number, block->first + rank, block->threads[rank].clock);
    if (bytes < CUSHIM_WORD_BYTES)
        cell |= cushim_cell_part(((1U << bytes) - 1) << target.offset % CUSHIM_WORD_BYTES);
    if (flags & CUSHIM_ACCESS_ATOMIC)
        cell |= CUSHIM_CELL_STRONG;

    for (uint32_t done = 0; done < bytes; done += CUSHIM_WORD_BYTES) {
        uint64_t word = (target.offset + done) / CUSHIM_WORD_BYTES;
        uint64_t *cells = &target.shadow.cells[word * CUSHIM_CELLS_PER_WORD];
        uint8_t *written = target.shadow.written;
        if (flags & CUSHIM_ACCESS_READS && written &&
            __atomic_load_n(&written[word], __ATOMIC_RELAXED) != CUSHIM_WHOLE_WORD)
            return false;
        if (!(flags & CUSHIM_ACCESS_WRITES ? note_write(cells, &horizon, cell) : note_read(cells, &horizon, cell)))
            return false;
        if (flags == PLAIN_WRITE && written)
            __atomic_store_n(&written[word], CUSHIM_WHOLE_WORD, __ATOMIC_RELAXED);
    }
    return true;
}

/* A function to each common case keeps its values in registers, and the hook that picks one saves none. */
#define DEFINE_READ(name, bytes, applies)                                                                              \
    static __attribute__((noinline)) struct cushim_checked name(struct cushim_site *site, char *address,               \
                                                                const char *root, uint64_t extent)                     \
    {                                                                                                                  \
        if ((applies) && settle(site, (struct cushim_pointer){address, root, extent}, PLAIN_READ, bytes))              \
            return (struct cushim_checked){address, NULL};                                                             \
        return cushim_check_read_slowly(site, address, root, extent);                                                  \
    }

DEFINE_READ(read_global_word, CUSHIM_WORD_BYTES, extent == CUSHIM_EXTENT_UNKNOWN)
DEFINE_READ(read_shared_word, CUSHIM_WORD_BYTES, extent != CUSHIM_EXTENT_UNKNOWN)
DEFINE_READ(read_other, site->bytes, site->flags == PLAIN_READ && (site->bytes <= 2 || site->bytes == 8))

struct cushim_checked cushim_check_read(struct cushim_site *site, char *address, const char *root, uint64_t extent)
{
    if (site->flags != PLAIN_READ || site->bytes != CUSHIM_WORD_BYTES)
        return read_other(site, address, root, extent);
    if (extent == CUSHIM_EXTENT_UNKNOWN)
        return read_global_word(site, address, root, extent);
    return read_shared_word(site, address, root, extent);
}

QUICK bool settle_write(const struct cushim_site *site, struct cushim_pointer pointer)
{
    if (site->flags == PLAIN_WRITE && site->bytes == CUSHIM_WORD_BYTES)
        return settle(site, pointer, PLAIN_WRITE, CUSHIM_WORD_BYTES);
    if (site->flags == PLAIN_WRITE && site->bytes == 2 * CUSHIM_WORD_BYTES)
        return settle(site, pointer, PLAIN_WRITE, 2 * CUSHIM_WORD_BYTES);
    return site->flags == ATOMIC_UPDATE && site->bytes == CUSHIM_WORD_BYTES &&
           settle(site, pointer, ATOMIC_UPDATE, CUSHIM_WORD_BYTES);
}

struct cushim_checked cushim_check_write(struct cushim_site *site, char *address, const char *root, uint64_t extent,
                                         uint64_t value, cushim_taint taint)
{
    if (!taint && settle_write(site, (struct cushim_pointer){address, root, extent}))
        return (struct cushim_checked){address, NULL};
    return cushim_check_write_slowly(site, address, root, extent, value, taint);
}
