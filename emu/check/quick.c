/* quick.c: the hooks for loads and stores, which settle the common case in a few instructions.
 *
 * That is a plain access to whole words, in bounds, where every remembered access is plainly ordered. Anything else
 * goes to access.c, which finds out what is wrong, if anything is. */
#include "emu/check/access.h"
#include "emu/check/bounds.h"
#include "emu/check/race.h"
#include "emu/check/written.h"

#define QUICK static inline __attribute__((always_inline))

/* One word that the running thread is about to access. */
struct word {
    uint64_t *cells;
    uint8_t *written;
    uint64_t cell;
    struct cushim_horizon horizon;
};

QUICK bool find_words(const struct cushim_site *site, struct cushim_pointer pointer, uint32_t plain_flags,
                      struct word *first)
{
    const struct cushim_checked_block *block = cushim_checked_block;
    uint32_t site_number = __atomic_load_n(&site->number, __ATOMIC_RELAXED);
    struct cushim_target target = cushim_locate_quickly(pointer, site->bytes);
    if (site->flags != plain_flags || !site_number || !target.shadow.cells || !block->job->count ||
        (uintptr_t)pointer.address & (site->alignment - 1) || (target.offset | site->bytes) % CUSHIM_WORD_BYTES)
        return false;

    uint32_t rank = cushim_current_thread->rank;
    uint64_t word = target.offset / CUSHIM_WORD_BYTES;
    *first = (struct word){
        .cells = &target.shadow.cells[word * CUSHIM_CELLS_PER_WORD],
        .written = target.shadow.written ? &target.shadow.written[word] : NULL,
        .cell = cushim_numbered_cell(site_number, block->first + rank, block->threads[rank].clock),
        .horizon = cushim_horizon_of(block, block->first + rank, target.is_shared),
    };
    return true;
}

QUICK uint64_t cell_at(const uint64_t *cells, int index)
{
    return __atomic_load_n(&cells[index], __ATOMIC_RELAXED);
}

QUICK bool is_fully_written(const uint8_t *written, uint32_t word)
{
    return !written || __atomic_load_n(&written[word], __ATOMIC_RELAXED) == CUSHIM_WHOLE_WORD;
}

/* Giving up halfway is harmless: the slow path notes the same accesses again. */
QUICK bool note_read(const struct word *first, uint32_t word)
{
    uint64_t *cells = &first->cells[word * CUSHIM_CELLS_PER_WORD], reader = cell_at(cells, 1);
    if (!is_fully_written(first->written, word) || !cushim_is_behind(&first->horizon, cell_at(cells, 0)) ||
        (reader | cell_at(cells, 2)) & CUSHIM_CELL_WRITES)
        return false;
    __atomic_store_n(&cells[cushim_is_behind(&first->horizon, reader) ? 1 : 2], first->cell, __ATOMIC_RELAXED);
    return true;
}

QUICK bool note_write(const struct word *first, uint32_t word)
{
    uint64_t *cells = &first->cells[word * CUSHIM_CELLS_PER_WORD];
    for (int i = 0; i < CUSHIM_CELLS_PER_WORD; i++)
        if (!cushim_is_behind(&first->horizon, cell_at(cells, i)))
            return false;
    __atomic_store_n(&cells[0], first->cell | CUSHIM_CELL_WRITES, __ATOMIC_RELAXED);
    if (first->written)
        __atomic_store_n(&first->written[word], CUSHIM_WHOLE_WORD, __ATOMIC_RELAXED);
    return true;
}

struct cushim_checked cushim_check_read(struct cushim_site *site, char *address, const char *root, uint64_t extent)
{
    struct word first;
    if (find_words(site, (struct cushim_pointer){address, root, extent}, CUSHIM_ACCESS_READS, &first) &&
        site->bytes <= 2 * CUSHIM_WORD_BYTES && note_read(&first, 0) &&
        (site->bytes == CUSHIM_WORD_BYTES || note_read(&first, 1)))
        return (struct cushim_checked){address, NULL};
    return cushim_check_read_slowly(site, address, root, extent);
}

struct cushim_checked cushim_check_write(struct cushim_site *site, char *address, const char *root, uint64_t extent,
                                         uint64_t value, cushim_taint taint)
{
    struct word first;
    if (!taint &&
        find_words(site, (struct cushim_pointer){address, root, extent}, CUSHIM_ACCESS_WRITES | CUSHIM_ACCESS_HAS_VALUE,
                   &first) &&
        note_write(&first, 0) && (site->bytes == CUSHIM_WORD_BYTES || note_write(&first, 1)))
        return (struct cushim_checked){address, NULL};
    return cushim_check_write_slowly(site, address, root, extent, value, taint);
}
