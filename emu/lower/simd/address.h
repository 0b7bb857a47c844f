/* address.h: an address as a base for each row of the warp and known offsets from it, even where its shape is
 * varying.
 *
 * Two things are left to a test at run time: that a 32-bit index does not wrap between lanes when it is extended, and
 * that an index of unknown shape has the stride that was guessed. */
#ifndef CUSHIM_LOWER_SIMD_ADDRESS_H
#define CUSHIM_LOWER_SIMD_ADDRESS_H

#include "emu/lower/simd/widen.h"

struct address {
    unsigned rows; /* 1, or w->rows */
    LLVMValueRef bases[MAX_ROWS];
    int64_t offsets[LANES];
    LLVMValueRef holds; /* an i1: whether this is true of the active lanes */
};

/* The same with a base for each of this many rows, if it has fewer. */
struct address in_rows(struct address address, unsigned rows);

/* The one value of unknown shape in an address, if there is one, and whether its stride is worth a guess. */
struct unknown {
    LLVMValueRef value;
    enum outlook { PROMISING, DOUBTFUL, HOPELESS } outlook;
};

struct unknown find_unknown(const struct widener *w, LLVMValueRef pointer);

/* Guesses that the unknown value, if any, grows by `stride` from lane to lane. With `build` false, finds only offsets.
 */
struct address guess_address(const struct widener *w, LLVMValueRef pointer, int64_t stride, bool build);

/* Whether it points into the block's own shared or local memory, which has a margin and which no other pthread sees. */
bool is_private(LLVMValueRef pointer);
bool points_to_local(LLVMValueRef pointer);
/* Where that memory starts. A program may move a pointer any way off, but what it reaches lies near this. */
LLVMValueRef private_origin(const struct widener *w, LLVMValueRef pointer);
/* In bytes, as an i64. */
LLVMValueRef build_distance(const struct ir *ir, LLVMValueRef from, LLVMValueRef to);

#endif
