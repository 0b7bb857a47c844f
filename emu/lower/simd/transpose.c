/* transpose.c: between records that lie side by side in memory, and a vector for each of their members.
 *
 *     x0 y0 x1 y1 | x2 y2 x3 y3      unzipped, is      x0 x1 x2 x3 | y0 y1 y2 y3
 *
 * Shuffles are cheap only within 16-byte chunks. So whole chunks are first put where they belong, and a network of
 * shuffles then does the rest in all chunks at once. LLVM finds nothing so short by itself. */
#include "emu/lower/simd/access.h"

#include <string.h>

enum { CHUNK_BYTES = 16, MOST_GROUPS = LANES * sizeof(uint64_t) / CHUNK_BYTES };
_Static_assert(LANES *MOST_NEIGHBOURS <= LONGEST_VECTOR, "all records fit in one shuffle");

static unsigned words_in_chunk(const struct records *records)
{
    return 8 * CHUNK_BYTES / integer_bits(records->word);
}

static bool suits_network(const struct records *records)
{
    return powerof2(records->count) && integer_bits(records->word) >= 32;
}

bool can_lie_apart(const struct records *records)
{
    return suits_network(records) && records->count >= words_in_chunk(records);
}

/* A group is as many lanes as have one chunk of each member between them. */
static LLVMValueRef chunk_address(const struct ir *ir, const struct records *records, unsigned group, unsigned chunk)
{
    unsigned chunks_in_row = LANES / records->rows * records->count / words_in_chunk(records);
    chunk += group * records->count;
    return build_offset(ir, records->starts[chunk / chunks_in_row], (int64_t)(chunk % chunks_in_row) * CHUNK_BYTES);
}

/* In each chunk, the even or odd words of a's and then of b's. */
static LLVMValueRef unzip(const struct ir *ir, LLVMValueRef a, LLVMValueRef b, unsigned length, unsigned odd)
{
    int64_t places[LANES];
    for (unsigned i = 0; i < LANES; i++) {
        unsigned from = 2 * (i % length) + odd;
        places[i] = from / length * LANES + i / length * length + from % length;
    }
    return build_shuffle(ir, a, b, places, LANES);
}

/* In each chunk, the low or high words of a's and b's in turn. */
static LLVMValueRef zip(const struct ir *ir, LLVMValueRef a, LLVMValueRef b, unsigned length, unsigned high)
{
    int64_t places[LANES];
    for (unsigned i = 0; i < LANES; i++)
        places[i] = i % 2 * LANES + i / length * length + (high * length + i % length) / 2;
    return build_shuffle(ir, a, b, places, LANES);
}

static LLVMValueRef unaligned(LLVMValueRef access)
{
    LLVMSetAlignment(access, 1);
    return access;
}

static void load_by_network(const struct ir *ir, const struct records *records, LLVMValueRef *members)
{
    unsigned length = words_in_chunk(records), count = records->count;
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef chunks[MOST_GROUPS];
        for (unsigned group = 0; group < LANES / length; group++)
            chunks[group] =
                unaligned(build_load(ir, LLVMVectorType(records->word, length), chunk_address(ir, records, group, i)));
        members[i] = join_rows(ir, chunks, LANES / length);
    }
    for (unsigned step = 1; step < count; step *= 2) {
        LLVMValueRef next[MOST_NEIGHBOURS];
        for (size_t i = 0; i < count; i++)
            next[i] = unzip(ir, members[2 * i % count], members[2 * i % count + 1], length, 2 * i / count);
        memcpy(members, next, sizeof next);
    }
}

static void store_by_network(const struct ir *ir, const struct records *records, const LLVMValueRef *members)
{
    unsigned length = words_in_chunk(records), count = records->count;
    LLVMValueRef vectors[MOST_NEIGHBOURS], next[MOST_NEIGHBOURS];
    memcpy(vectors, members, sizeof vectors);
    for (unsigned step = 1; step < count; step *= 2) {
        for (unsigned i = 0; i < count; i++)
            next[i] = zip(ir, vectors[i / 2], vectors[(i + count) / 2], length, i % 2);
        memcpy(vectors, next, sizeof next);
    }
    for (unsigned group = 0; group < LANES / length; group++)
        for (unsigned i = 0; i < count; i += 2) {
            int64_t places[LANES];
            for (unsigned word = 0; word < 2 * length; word++)
                places[word] = word / length * LANES + group * length + word % length;
            unaligned(build_store(ir, build_shuffle(ir, vectors[i], vectors[i + 1], places, 2 * length),
                                  chunk_address(ir, records, group, i)));
        }
}

void load_members(const struct ir *ir, const struct records *records, LLVMValueRef *members)
{
    if (suits_network(records)) {
        load_by_network(ir, records, members);
        return;
    }
    unsigned lanes = LANES / records->rows;
    LLVMValueRef rows[MAX_ROWS], pieces[MAX_ROWS];
    for (unsigned row = 0; row < records->rows; row++)
        rows[row] =
            unaligned(build_load(ir, LLVMVectorType(records->word, lanes * records->count), records->starts[row]));
    for (unsigned i = 0; i < records->count; i++) {
        int64_t places[LANES];
        for (unsigned lane = 0; lane < lanes; lane++)
            places[lane] = lane * records->count + i;
        for (unsigned row = 0; row < records->rows; row++)
            pieces[row] = build_shuffle(ir, rows[row], NULL, places, lanes);
        members[i] = join_rows(ir, pieces, records->rows);
    }
}

void store_members(const struct ir *ir, const struct records *records, const LLVMValueRef *members)
{
    if (suits_network(records)) {
        store_by_network(ir, records, members);
        return;
    }
    unsigned lanes = LANES / records->rows, count = records->count;
    LLVMValueRef all = join_rows(ir, members, padded_count(count));
    for (unsigned row = 0; row < records->rows; row++) {
        int64_t places[LONGEST_VECTOR];
        for (unsigned i = 0; i < lanes * count; i++)
            places[i] = i % count * LANES + row * lanes + i / count;
        unaligned(build_store(ir, build_shuffle(ir, all, NULL, places, lanes * count), records->starts[row]));
    }
}

unsigned padded_count(unsigned count)
{
    while (!powerof2(count))
        count++;
    return count;
}
