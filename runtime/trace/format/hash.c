/* hash.c: a multiplicative hash on four independent lanes. */
#include "runtime/trace/format/codec.h"

#include <string.h>

enum { LANES = 4 };

/* One-to-one in either operand. Two rounds, since after one a flipped sign bit could be undone by the next word. */
static uint64_t absorb(uint64_t state, uint64_t word)
{
    state = (state ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    state = (state ^ state >> 32) * UINT64_C(0xd6e8feb86659fd93);
    return state ^ state >> 29;
}

uint64_t cushim_trace_hash(const void *data, size_t size)
{
    const unsigned char *bytes = data;
    uint64_t lanes[LANES] = {0}, words[LANES];
    for (; size >= sizeof words; size -= sizeof words, bytes += sizeof words) {
        memcpy(words, bytes, sizeof words);
        for (int lane = 0; lane < LANES; lane++)
            lanes[lane] = absorb(lanes[lane], words[lane]);
    }
    memset(words, 0, sizeof words);
    memcpy(words, bytes, size);
    uint64_t hash = 0;
    for (int lane = 0; lane < LANES; lane++)
        hash = absorb(hash, absorb(lanes[lane], words[lane]));
    return hash;
}
