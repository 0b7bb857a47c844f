/* widen.h: turning a region's scalar code into code for a whole warp.
 *
 * control.c walks the blocks and is the only one to compute masks; the other files each widen one kind of instruction
 * under the mask that it sets. */
#ifndef CUSHIM_LOWER_SIMD_WIDEN_H
#define CUSHIM_LOWER_SIMD_WIDEN_H

#include "emu/lower/instrument/guards.h"
#include "emu/lower/ir/primitives.h"
#include "emu/lower/simd/version.h"

enum { LONGEST_VECTOR = 8 * LANES, BUFFER_ALIGNMENT = 64 };

/* A value in all lanes: a vector if its shape is varying, else the base of each row. */
struct wide {
    LLVMValueRef vector;
    LLVMValueRef bases[MAX_ROWS];
};

/* An access that prefetches; see prefetch.c */
struct claim {
    LLVMValueRef access;
    uint64_t fingerprint;
};

struct widener {
    const struct ir *ir;
    const struct target *target;
    const struct version *version;
    const struct region *region;
    unsigned rows;

    /* Of the block; see block.h */
    LLVMValueRef parameters, block, window;
    struct bounds reach;
    LLVMValueRef shared_end;                       /* an i64 */
    LLVMValueRef registers[CUSHIM_REGISTER_COUNT]; /* from CUSHIM_BLOCK_X on */
    LLVMValueRef warp;                             /* the number of the one that is running, an i32 */
    struct wide thread_index[3];
    LLVMValueRef locals; /* that warp's frame */
    struct block_state *state;
    value_list buffers;   /* scratch vectors for lane loops */
    LLVMValueRef records; /* and scratch for records.c */
    LLVMValueRef event;   /* and a struct cushim_event, once one is needed */
    LLVMValueRef texels;  /* likewise a struct cushim_texture_warp */

    LIST(struct claim) claims;
    struct map neighbours; /* access to struct neighbours */
    struct map values;     /* scalar instruction to struct wide */
    LLVMValueRef mask;     /* an i32 with a bit for each active lane; never zero */
    bool may_be_full;      /* false where it is known that some lane is off */
    size_t copy_budget;    /* how many more instructions may get a second copy for full warps */
};

/* values.c */
LLVMTypeRef wide_type(LLVMTypeRef type);
/* How many bases a value of this shape needs. */
unsigned base_count(const struct widener *w, struct shape shape);
void define_wide(struct widener *w, LLVMValueRef value, struct wide wide);
struct wide uniform_wide(LLVMValueRef base);
LLVMValueRef base_of(const struct widener *w, LLVMValueRef value, unsigned row);
/* What the first lane of a row holds. */
LLVMValueRef leading_value(const struct widener *w, LLVMValueRef value, unsigned row);
LLVMValueRef vector_of(const struct widener *w, LLVMValueRef value);
/* What the highest of some lanes holds. There must be one. */
LLVMValueRef in_last_lane(const struct widener *w, LLVMValueRef value, LLVMValueRef lanes);
LLVMValueRef build_vector(const struct widener *w, const LLVMValueRef *bases, struct shape shape);
/* The lanes, active or not, in which an i1 is true. */
LLVMValueRef bits_of(const struct widener *w, LLVMValueRef condition);
LLVMValueRef bits_to_vector(const struct widener *w, LLVMValueRef bits);
/* For choosing between vectors: element i is the bit of lane lanes[i], or of lane i if that is null; lane -1 is off. */
LLVMValueRef build_lane_mask(const struct ir *ir, LLVMValueRef bits, const int64_t *lanes, unsigned count);
LLVMValueRef vector_to_bits(const struct widener *w, LLVMValueRef vector);
/* The lanes in one of `count` equal rows of the warp. */
LLVMValueRef row_bits(const struct ir *ir, unsigned row, unsigned count);
LLVMValueRef join_rows(const struct ir *ir, const LLVMValueRef *rows, unsigned count);
bool is_full(LLVMValueRef mask);
LLVMValueRef build_splat(const struct ir *ir, LLVMValueRef value, unsigned count);
LLVMValueRef build_shuffle(const struct ir *ir, LLVMValueRef a, LLVMValueRef b, const int64_t *indices, unsigned count);
LLVMValueRef constant_vector(LLVMTypeRef type, const int64_t *values, unsigned count);
/* first, first + 1 and so on, as i32. */
LLVMValueRef consecutive_numbers(const struct ir *ir, unsigned first, unsigned count);
/* Chooses by a vector of i1, or by one i1, also between aggregates. */
LLVMValueRef build_blend(const struct ir *ir, LLVMValueRef condition, LLVMValueRef yes, LLVMValueRef no);
LLVMValueRef blend_bits(const struct ir *ir, LLVMValueRef condition, LLVMValueRef yes, LLVMValueRef no);
unsigned member_count(LLVMTypeRef type);
LLVMTypeRef member_type(LLVMTypeRef type, unsigned index);

/* Memory that holds a value of some shape for a warp, in a phi's variable or a slot. */
LLVMTypeRef storage_type(const struct widener *w, LLVMTypeRef type, struct shape shape);
struct wide load_wide(const struct widener *w, LLVMValueRef address, LLVMTypeRef type, struct shape shape);
/* With a mask, keeps what the other lanes hold. */
void store_wide(const struct widener *w, LLVMValueRef address, LLVMValueRef value, struct shape shape,
                LLVMValueRef mask);

/* branches.c: structured control flow in the code that is being built. */
struct choice {
    LLVMBasicBlockRef otherwise, end;
    LLVMValueRef result; /* a phi, once an arm has given a value */
};
enum likelihood { EITHER, LIKELY, UNLIKELY };
struct choice begin_if(const struct ir *ir, LLVMValueRef condition, enum likelihood likelihood);
/* Each takes the value of the arm that ends, or null. */
void begin_else(const struct ir *ir, struct choice *choice, LLVMValueRef value);
LLVMValueRef end_if(const struct ir *ir, struct choice *choice, LLVMValueRef value);

/* lanes.c: doing something for each active lane in turn, lowest first. */
struct lane_loop {
    struct widener *w;
    const void *data;
    LLVMValueRef lane; /* an i32 */
    LLVMBasicBlockRef before;
    struct map vectors, spills; /* scalar value to its vector, and that to its buffer */
    size_t buffers_used;
};
/* Stores a vector in one of the scratch buffers, which the next lane loop may overwrite, and returns that. */
LLVMValueRef spill_vector(struct widener *w, LLVMValueRef vector, size_t buffer_number);
/* Returns the lane's result, or null. */
typedef LLVMValueRef lane_body(struct lane_loop *loop, LLVMValueRef instruction);
/* A hot loop is unrolled for full warps. Returns the results as a vector. */
LLVMValueRef for_each_lane(struct widener *w, LLVMValueRef instruction, lane_body *body, bool is_hot);
LLVMValueRef for_each_lane_with(struct widener *w, LLVMValueRef instruction, lane_body *body, bool is_hot,
                                const void *data);
LLVMValueRef in_lane(struct lane_loop *loop, LLVMValueRef value);
/* A value's vector, built before the loop; and any lane's element of such a vector. */
LLVMValueRef vector_in(struct lane_loop *loop, LLVMValueRef value);
LLVMValueRef element_in_lane(struct lane_loop *loop, LLVMValueRef vector, LLVMValueRef lane);
/* The instruction itself, on the lane's operands. */
LLVMValueRef repeat_in_lane(struct lane_loop *loop, LLVMValueRef instruction);
/* What each lane of a full warp holds, as LANES scalars. */
void take_lanes_apart(struct widener *w, LLVMValueRef value, LLVMValueRef *in_lanes);

/* guards.c: ends the launch if an active lane's access would fault on a GPU. */
void guard_warp(struct widener *w, LLVMValueRef instruction);
/* Whether a guard's quick test fails for any active lane, as an i1. */
LLVMValueRef build_warp_is_suspect(const struct widener *w, const struct guard *guard);

/* events.c. These three do nothing unless the code is instrumented. The last is for a call of the core that may
 * complete a collective. */
void emit_barrier_event(const struct widener *w);
void emit_collective_event(struct widener *w, LLVMValueRef call);
void note_warp_for_events(const struct widener *w);
struct wide widen_event(struct widener *w, LLVMValueRef call);

/* Each of these returns the instruction's result. */
struct wide widen_operation(struct widener *w, LLVMValueRef instruction); /* operations.c */
struct wide widen_load(struct widener *w, LLVMValueRef load);             /* memory.c */
void widen_store(struct widener *w, LLVMValueRef store);
struct wide widen_warp_primitive(struct widener *w, LLVMValueRef call);       /* warp.c */
struct wide widen_call(struct widener *w, LLVMValueRef call);                 /* call.c */
struct wide widen_barrier_primitive(struct widener *w, LLVMValueRef call);    /* barriers.c */
struct wide widen_rendezvous_primitive(struct widener *w, LLVMValueRef call); /* membermask.c */
struct wide widen_named_barrier(struct widener *w, LLVMValueRef call);        /* arrivals.c */
struct wide widen_mbarrier_arrival(struct widener *w, LLVMValueRef call);

/* These return a vector. */
LLVMValueRef widen_atomic(struct widener *w, LLVMValueRef atomic); /* atomics.c */
void widen_fence(const struct widener *w, LLVMValueRef fence);
LLVMValueRef widen_division(struct widener *w, LLVMValueRef division);  /* division.c */
LLVMValueRef widen_outlined_loop(struct widener *w, LLVMValueRef call); /* lane_loops.c */
LLVMValueRef widen_texture_read(struct widener *w, LLVMValueRef call);  /* textures.c */
/* The scalar that an atomic gives the only active lane. */
LLVMValueRef widen_lone_atomic(const struct widener *w, LLVMValueRef atomic);

enum prefetch { TO_READ_LATER, TO_READ_SOON, TO_WRITE_SOON };
void build_prefetch(const struct ir *ir, LLVMValueRef address, enum prefetch purpose); /* prefetch.c */

/* An instruction that only computes, as one vector instruction. */
LLVMValueRef build_operation_vector(const struct widener *w, LLVMValueRef instruction);
/* An instruction without its flags, on other operands: scalars or vectors. */
LLVMValueRef build_like(const struct ir *ir, LLVMValueRef instruction, LLVMValueRef *operands, LLVMTypeRef type);
/* The same on the bases of its operands, once for each that its result needs. */
struct wide repeat_on_bases(const struct widener *w, LLVMValueRef instruction);
/* The lanes that any active lane's mask names. */
LLVMValueRef members_of(const struct widener *w, LLVMValueRef mask);
/* The scalar that an integer reduction makes of these lanes. */
LLVMValueRef build_reduction(const struct widener *w, enum cushim_reduction reduction, LLVMValueRef vector,
                             LLVMValueRef lanes);

/* costs.c. These build nothing, and so need only such a widener as the first gives. */
struct widener analyst_of(const struct ir *ir, const struct version *version, const struct region *region);
/* By how much to unroll a loop, so that each lane's successive loads become one record; 0 if that gains nothing. */
unsigned choose_unrolling(struct widener *w, const struct node *header);
bool is_faster_lane_by_lane(struct widener *w, const struct node *header);
/* How many lanes, at most, had better finish a divergent loop one by one; fewer than LANES. */
unsigned count_few_lanes(struct widener *w, const struct node *header);
/* Whether one warp leaves the CPU idle for much of a round. */
bool waits_for_last_round(struct widener *w, const struct node *header);
/* What a value gains in each round of a loop; NaN if that is no constant. */
double step_of(const struct widener *w, const struct node *header, LLVMValueRef value, unsigned depth);

/* outline.c: replaces a loop by the call of a function, which lanes then make one by one; unless `most_lanes` is LANES,
 * only once no more than so many are in it. Outdates the tree. */
#define OUTLINED_LOOP "cushim.loop"
bool can_outline(const struct region *region, const struct node *header);
void outline_loop(const struct ir *ir, const struct tree *tree, const struct node *header, unsigned most_lanes);

/* control.c */
void widen_region(struct widener *w, const struct region *region, LLVMValueRef mask);

#endif
