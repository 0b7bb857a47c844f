/* written.c: which bytes of some memory have been written. */
#include "emu/check/written.h"

void cushim_mark_written(uint8_t *written, uint64_t offset, uint64_t bytes)
{
    if (written)
        CUSHIM_FOR_EACH_WORD (word, offset, bytes)
            cushim_mark_word(&written[word], cushim_bytes_in_word(word, offset, bytes), true);
}

void cushim_copy_written(uint8_t *to, uint64_t to_offset, const uint8_t *from, uint64_t from_offset, uint64_t bytes)
{
    if (!to || !from) {
        cushim_mark_written(to, to_offset, bytes);
        return;
    }
    for (uint64_t done = 0; done < bytes;) {
        uint64_t target = to_offset + done, source = from_offset + done;
        uint8_t marks = __atomic_load_n(&from[source / CUSHIM_WORD_BYTES], __ATOMIC_RELAXED);
        if ((target | source) % CUSHIM_WORD_BYTES == 0 && bytes - done >= CUSHIM_WORD_BYTES) {
            __atomic_store_n(&to[target / CUSHIM_WORD_BYTES], marks, __ATOMIC_RELAXED);
            done += CUSHIM_WORD_BYTES;
        } else {
            cushim_mark_word(&to[target / CUSHIM_WORD_BYTES], 1U << target % CUSHIM_WORD_BYTES,
                             marks >> source % CUSHIM_WORD_BYTES & 1);
            done++;
        }
    }
}
