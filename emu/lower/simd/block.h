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
    LLVMValueRef counting, count;    /* the true predicates at the barrier ahead, a variable; and at the one behind */
    LLVMValueRef column, row, layer; /* variables: threadIdx of the next warp's first lane */
    LLVMValueRef missing_lanes;      /* a struct cushim_missing_lanes */
    bool has_warp_functions;         /* other than named barriers, in the first region */
    bool may_miss_lanes;             /* the code since the last barrier may write it */

    /* Where warps take turns */
    LLVMValueRef warp_table; /* a struct cushim_warps, which ends before `barriers` if there are none */
    LLVMValueRef points;     /* where each warp goes on; 0 if it has not started */
    LLVMValueRef spun_at;    /* a variable: the place of this turn's latest spin, or null */
    LLVMValueRef patience;   /* a variable: how many more turns may spin before the core hears of it */
    unsigned phase_count, point_count;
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
void clear_variable(const struct ir *ir, LLVMValueRef variable);

/* turns.c. What is built between begin_turns and end_turns is each warp's code, which may hold the warp. */
struct turns {
    LLVMBasicBlockRef turn, warp;
    LLVMValueRef live, left; /* warps: as the turn began, and those that follow the running one in it */
};
bool holds_warps(const struct region *region);
/* After all the block's other variables. */
void set_up_turns(struct widener *w);
struct turns begin_turns(struct widener *w);
void end_turns(struct widener *w, const struct turns *turns);
/* Lets the other warps run, until a turn finds this one ready. */
void hold_warp(struct widener *w);
void note_spin(const struct widener *w, LLVMValueRef call);
LLVMValueRef live_address(const struct widener *w);
LLVMValueRef ready_address(const struct widener *w);
LLVMValueRef warp_bit(const struct widener *w);

/* entry.c: starts the function that is being built, whose parameter `block` is a struct cushim_block. */
struct widener begin_widening(const struct ir *ir, const struct version *version, LLVMValueRef block,
                              struct block_state *state);

/* membermask.c */
LLVMValueRef build_missing_lanes(const struct ir *ir);
/* Notes the lanes that a collective went ahead without, and some that are sure to wait for all of them. */
void note_missing_lanes(struct widener *w, LLVMValueRef call, LLVMValueRef waiting, LLVMValueRef missing);
/* After all warps have run to a barrier or exited. */
void check_missing_lanes(struct widener *w);
/* Where the running lanes arrive at a named barrier. */
void check_missing_lanes_of_warp(struct widener *w);

/* thread_indices.c: sets w->thread_index. Warps must come in order, from counters that start at zero. */
void find_thread_indices(struct widener *w);
/* The lanes that the running warp started with. */
LLVMValueRef existing_lanes(const struct widener *w);

/* first_warp.c */
bool needs_only_first_warp(const struct widener *w, const struct region *region);

#endif
