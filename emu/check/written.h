/* written.h: which bytes of some memory have been written.
 *
 * Memory starts as zeros, so a byte that is not zero has been written even if no hook saw it: by code built without
 * --check, or by the runtime on a kernel's behalf. */
#ifndef CUSHIM_CHECK_WRITTEN_H
#define CUSHIM_CHECK_WRITTEN_H

#include "emu/check/objects.h"

enum { CUSHIM_WHOLE_WORD = (1 << CUSHIM_WORD_BYTES) - 1 };

/* The bytes of word `word` that lie in a range, a bit each. */
static inline unsigned cushim_bytes_in_word(uint64_t word, uint64_t offset, uint64_t bytes)
{
    uint64_t start = word * CUSHIM_WORD_BYTES, end = offset + bytes - start;
    unsigned from = offset > start ? (unsigned)(offset - start) : 0;
    unsigned below_end = end < CUSHIM_WORD_BYTES ? (1U << end) - 1 : CUSHIM_WHOLE_WORD;
    return below_end >> from << from;
}

#define CUSHIM_FOR_EACH_WORD(word, offset, bytes)                                                                      \
    for (uint64_t word = (offset) / CUSHIM_WORD_BYTES; (word) * CUSHIM_WORD_BYTES < (offset) + (bytes); (word)++)

/* Blocks on other pthreads may be writing the word's other bytes. */
static inline void cushim_mark_word(uint8_t *written, unsigned bytes, bool is_written)
{
    uint8_t old = __atomic_load_n(written, __ATOMIC_RELAXED);
    if ((old & bytes) == (is_written ? bytes : 0))
        return;
    if (bytes == CUSHIM_WHOLE_WORD)
        __atomic_store_n(written, is_written ? bytes : 0, __ATOMIC_RELAXED);
    else if (is_written)
        __atomic_fetch_or(written, bytes, __ATOMIC_RELAXED);
    else
        __atomic_fetch_and(written, ~bytes, __ATOMIC_RELAXED);
}

/* These take a null `written` too. */
void cushim_mark_written(uint8_t *written, uint64_t offset, uint64_t bytes);
void cushim_copy_written(uint8_t *to, uint64_t to_offset, const uint8_t *from, uint64_t from_offset, uint64_t bytes);

#endif
