/* block.h: what the code for a block keeps of its warps from one region to the next. */
#ifndef CUSHIM_LOWER_SIMD_BLOCK_H
#define CUSHIM_LOWER_SIMD_BLOCK_H

#include "emu/lower/simd/widen.h"

struct block_state {
    LLVMValueRef threads, warps; /* with any padding */
    LLVMValueRef locals;
    value_list slots;                /* each an array with an element for each warp, unless the block has just one */
    struct wide *block_wide;         /* what the latter held when the region began */
    LLVMValueRef next;               /* the barrier at which threads suspended; 0 if all exited */
    LLVMValueRef arriving, waiting;  /* masks by barrier and warp; null if every warp is always full */
    LLVMValueRef pending;            /* masks by warp and piece; the first is the union of the others */
    LLVMValueRef any_yielded;        /* a variable */
    LLVMValueRef counting, count;    /* the true predicates at the barrier ahead, a variable; and at the one behind */
    LLVMValueRef column, row, layer; /* variables: threadIdx of the next warp's first lane */
    LLVMValueRef missing_lanes;      /* a struct cushim_missing_lanes */
    bool may_miss_lanes;             /* the code since the last barrier may write it */
};

/* barriers.c */
bool barriers_diverge(const struct widener *w);
/* Where the running warp's lanes are noted for a barrier, among `arriving` or `waiting`; for a piece, by its number
 * in the region that `sibling` is part of; and for all pieces. */
LLVMValueRef mask_address(const struct widener *w, LLVMValueRef masks, size_t barrier);
LLVMValueRef pending_address(const struct widener *w, const struct region *sibling, size_t piece);
LLVMValueRef yielded_address(const struct widener *w);
/* Applies an operation to an i32 in memory. */
void add_to(const struct ir *ir, LLVMOpcode opcode, LLVMValueRef variable, LLVMValueRef value);

/* membermask.c */
LLVMValueRef build_missing_lanes(const struct ir *ir);
/* Notes the lanes that a collective went ahead without, and some that are sure to wait for all of them. */
void note_missing_lanes(struct widener *w, LLVMValueRef call, LLVMValueRef waiting, LLVMValueRef missing);
/* After all warps have run to a barrier or exited. */
void check_missing_lanes(struct widener *w);

/* thread_indices.c: sets w->thread_index. Warps must come in order, from counters that start at zero. */
void find_thread_indices(struct widener *w);
/* The lanes that the running warp started with. */
LLVMValueRef existing_lanes(const struct widener *w);

#endif
