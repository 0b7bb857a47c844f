/* version.h: a kernel's simd code for one geometry, on its way through the passes of this folder.
 *
 * The kernel is cut at its barriers into regions. Region 0 starts with the kernel and region n after barrier n; each
 * runs until its threads exit or suspend at a barrier. Values that live across a barrier wait in slots. */
#ifndef CUSHIM_LOWER_SIMD_VERSION_H
#define CUSHIM_LOWER_SIMD_VERSION_H

#include "emu/lower/ir/calls.h"
#include "emu/lower/simd/tree.h"

typedef LIST(struct region *) region_list;

/* A scalar function with no barrier, and calls of these primitives instead:
 *   T slot_load(slot), slot_store(slot, T), suspend(barrier, predicate), and barrier_votes(), the true predicates.
 * A spin holds the whole warp where it can. If lanes must go on without one another, the region is cut again, into
 * pieces that end in yield(piece). yielded_lanes() are those of the warp
 * that have yet to go on from one. all_present, enter and still_waits belong to rendezvous.c. */
struct region {
    LLVMValueRef function;
    LLVMBasicBlockRef suspended; /* where all paths that suspend join; null if none does */
    LLVMBasicBlockRef end;       /* where those join all paths that exit */
    struct tree tree;
    struct map shapes;
    region_list pieces;               /* of a whole region: those that it runs as, itself the first */
    bool is_specialised, is_reshaped; /* by butterflies.c and by loops.c, so that LLVM must tidy it */
    bool is_recut;                    /* its barriers were named ones, and LLVM must tidy it too */
    bool lanes_yield;                 /* where they wait, since its warps cannot wait as a whole */
    bool is_interleaved;              /* its warps take turns in some loop */
    bool may_yield;                   /* it is one of several pieces */
    bool has_divergent_collectives;   /* its lanes may reach one from different places, or at different times */
};

struct slot {
    LLVMTypeRef type;
    struct shape shape;
};

struct version {
    struct kernel *kernel;
    const struct options *options;
    const struct target *target;
    struct geometry geometry;
    LLVMValueRef body;   /* its own copy of the kernel, until that is cut up */
    region_list regions; /* by the number of the barrier before them */
    region_list pieces;  /* of all of them */
    LIST(struct slot) slots;
    uint64_t local_bytes;          /* of a whole warp */
    enum level barrier_divergence; /* among which threads all suspend at the same barrier */
    bool has_shapes;
    bool has_named_barriers, counts_votes; /* the latter at any of the former */
    bool takes_turns;                      /* the entry has the marks of turns.c */
    bool loses_lanes;                      /* some threads may exit while others suspend */
    bool splits_warps;                     /* and so may those of one warp */
    const char *obstacle;                  /* why lockstep cannot run it, or null */
    LLVMValueRef entry;
    struct callees *callees;                 /* the unit's; see callees.h */
    struct vector_function *vector_function; /* of a callee: the one that is being built */
};

/* Metadata on a spin that is there only to keep pieces small. The first piece goes straight on. */
#define AT_JOIN "cushim.at_join"
/* On a spin that all the warp's lanes are tested to reach together, so that it holds the warp rather than yields. */
#define HOLDS_WARP "cushim.holds_warp"
/* On a variable of keep_in_slots; the number of its slot. */
#define HAS_SLOT "cushim.has_slot"

/* The passes, which pipeline.c runs in this order. */
const char *find_obstacle(const struct unit *unit, const struct kernel *kernel);
void copy_body(const struct ir *ir, struct version *version);
void prepare_body(const struct ir *ir, struct version *version);
void convert_named_barriers(const struct ir *ir, struct version *version);
void place_locals(const struct ir *ir, struct version *version);
void cut_into_regions(const struct ir *ir, struct version *version);
void find_shapes(const struct ir *ir, struct version *version);
/* These forget the shapes if they change anything. */
void promote_named_barriers(const struct ir *ir, struct version *version);
void specialise_butterflies(const struct ir *ir, struct version *version);
void find_divergent_collectives(const struct ir *ir, struct version *version);
void reshape_loops(const struct ir *ir, struct version *version);
void fork_at_collectives(const struct ir *ir, struct version *version);
void separate_forks(const struct ir *ir, struct version *version);
void cut_at_spins(const struct ir *ir, struct version *version);
void interleave_loops(const struct ir *ir, struct version *version);
void build_block_entry(const struct ir *ir, struct version *version);
void make_coroutines(const struct ir *ir, struct version *version);
void shorten_mask_bits(const struct ir *ir, struct version *version);

/* The functions that LLVM's passes work on between those. */
value_list fixed_bodies(const struct unit *unit);
value_list all_regions(const struct unit *unit);
value_list recut_regions(const struct unit *unit);
value_list specialised_regions(const struct unit *unit);
value_list forked_regions(const struct unit *unit);
value_list reshaped_regions(const struct unit *unit);
value_list entries_with_turns(const struct unit *unit);
value_list entries_with_many_regions(const struct unit *unit);
value_list simd_functions(const struct unit *unit);
value_list bodies_with_stacks(const struct unit *unit);
value_list callee_code(const struct unit *unit);

/* obstacles.c */
const char *obstacle_in(const struct unit *unit, LLVMValueRef instruction);
bool can_widen(LLVMTypeRef type);
/* Whether it is a call of device code, in which a thread may wait for others. */
bool may_wait_within(const struct unit *unit, LLVMValueRef instruction);
bool waits_in_call(const struct unit *unit, LLVMValueRef function);
/* An alloca without a fixed place in the frame, or an intrinsic that frees such. */
bool moves_stack(LLVMValueRef instruction);
/* What a function's parameter stands for: the argument or, if that is passed by value in memory, a new copy. */
LLVMValueRef build_own_argument(const struct ir *ir, LLVMValueRef function, unsigned index, LLVMValueRef passed);
struct shape shape_of_argument(const struct version *version, unsigned index);

/* Puts what the optimiser has left into the forms that the analysis reads. */
void normalise(const struct ir *ir, LLVMValueRef function);
void forget_shapes(struct version *version);
/* Cuts a region's function at its spins, and deletes it. */
region_list cut_into_pieces(const struct ir *ir, struct version *version, LLVMValueRef function);
/* Gives a variable and a slot to each value that lives across a spin, and cuts nothing. */
void keep_in_slots(const struct ir *ir, struct version *version, LLVMValueRef function);
/* Whether, wherever its lanes wait, the rest of their warp can wait with them. */
bool can_hold_warps(const struct version *version, const struct region *region);

struct shape shape_of(const struct region *region, LLVMValueRef value);
/* The shape of an instruction's result, given those of its operands. */
struct shape apply_shape_rule(const struct ir *ir, const struct version *version, const struct region *region,
                              LLVMValueRef instruction);
/* Whether threads could get different results from the same operands, by asking at different times. */
bool depends_on_time(LLVMValueRef instruction);
struct shape shape_of_register(const struct geometry *geometry, enum cushim_register which);
/* A getelementptr, or an extension to the width of its indices. */
bool is_part_of_address(LLVMValueRef value);
/* Whether a block calls a collective; and whether it has a spin at which lanes may yield. */
bool has_collective(const struct node *node);
bool spins(const struct node *node);
bool may_yield_at(LLVMValueRef instruction);
/* Whether a block is under threadIdx.x == 0 or its like. */
bool has_one_lane(const struct region *region, const struct node *node);
/* Whether lanes that run together are sure to hold the same mask as each of them that it names. */
bool is_partition(const struct region *region, LLVMValueRef mask);
/* A slot_store of what the slot holds already. */
bool is_idle_slot_store(LLVMValueRef instruction);

#endif
