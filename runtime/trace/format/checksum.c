/* checksum.c: CRC-32 eight bytes at a time, and a multiplicative hash on four independent lanes. */
#include "runtime/trace/format/checksum.h"

#include "runtime/trace/format/format.h"

#include <pthread.h>
#include <string.h>

enum { SLICES = 8, LANES = 4 };

static uint32_t crc_tables[SLICES][256];

static void fill_crc_tables(void)
{
    const uint32_t polynomial = 0xedb88320;
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t crc = byte;
        for (int slice = 0; slice < SLICES; slice++) {
            for (int bit = 0; bit < 8; bit++)
                crc = crc >> 1 ^ (crc & 1 ? polynomial : 0);
            crc_tables[slice][byte] = crc;
        }
    }
}

uint32_t cushim_trace_crc(uint32_t crc, const void *data, size_t size)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_crc_tables);

    const unsigned char *bytes = data;
    crc = ~crc;
    for (; size >= SLICES; size -= SLICES, bytes += SLICES) {
        crc ^= cushim_trace_get32(bytes);
        crc = crc_tables[7][crc & 0xff] ^ crc_tables[6][crc >> 8 & 0xff] ^ crc_tables[5][crc >> 16 & 0xff] ^
              crc_tables[4][crc >> 24] ^ crc_tables[3][bytes[4]] ^ crc_tables[2][bytes[5]] ^ crc_tables[1][bytes[6]] ^
              crc_tables[0][bytes[7]];
    }
    for (; size; size--)
        crc = crc >> 8 ^ crc_tables[0][(crc ^ *bytes++) & 0xff];
    return ~crc;
}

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
