/* access.h: a load or store on its way to one of its forms: rows, records or scattered elements. */
#ifndef CUSHIM_LOWER_SIMD_ACCESS_H
#define CUSHIM_LOWER_SIMD_ACCESS_H

#include "emu/lower/simd/widen.h"

enum { CACHE_LINE_BYTES = 64, MOST_NEIGHBOURS = 8, LARGEST_RECORD_BYTES = 32 };

struct access {
    struct widener *w;
    LLVMValueRef instruction, pointer;
    LLVMTypeRef type;
    int64_t bytes;
    bool is_store, is_private, is_local;
};

/* memory.c */
struct access describe_access(struct widener *w, LLVMValueRef instruction);
/* Whether it is no atomic, and moves what a vector can hold. */
bool is_plain_element(const struct access *access);
/* Whether it may well be one vector access for each row. */
bool may_go_by_rows(const struct access *access);

/* scattered.c: for any addresses. One that is not hot gets the smallest code. */
LLVMValueRef access_scattered(const struct access *access, bool is_hot);
/* Addresses as base + scale * (int32_t)(index + bias), where only the index differs between lanes. */
struct indexed {
    LLVMValueRef base;  /* built; null if they have no such form */
    LLVMValueRef index; /* the region's instruction that extends it */
    int64_t scale;
    uint32_t bias;
};
struct indexed find_indexed(const struct widener *w, LLVMValueRef pointer);
/* A vector of i32, with the bias. */
LLVMValueRef build_indices(const struct widener *w, struct indexed indexed);
/* For a full warp's load from a constant table. */
bool is_lookup(const struct access *access);
LLVMValueRef access_as_lookup(const struct access *access);

/* records.c: does the access together with those of its neighbours in memory, if that is better. A load then has its
 * result defined. */
bool access_as_record(const struct access *access);

/* prefetch.c: where a later block will make an access. */
struct lookahead {
    LLVMValueRef bytes; /* further on, as an i64; null if that is not worth asking for */
    enum prefetch purpose;
};

struct lookahead look_ahead(const struct access *access);
void prefetch_span(const struct ir *ir, struct lookahead lookahead, LLVMValueRef start, int64_t bytes);

/* runs.c: does it as a few short vector accesses, if its lanes are known to fall into such runs but not into rows. */
bool access_as_runs(const struct access *access, LLVMValueRef *loaded);

/* address.c: a base for each row of the warp and known offsets from it, even where the shape is varying. Two things are
 * left to a test at run time: that a 32-bit index does not wrap between lanes when it is extended, and that an index of
 * unknown shape has the stride that was guessed. */
struct address {
    unsigned rows; /* 1, or w->rows */
    LLVMValueRef bases[MAX_ROWS];
    int64_t offsets[LANES];
    unsigned known_bits; /* of the bases, as in a shape */
    uint64_t residue;
    LLVMValueRef holds; /* an i1: whether this is true of the active lanes */
};

/* The same with a base for each of this many rows, if it has fewer. */
struct address in_rows(struct address address, unsigned rows);

/* rows.c. The first says whether an address can go by rows, and may cut it into more. The second adds to what it holds
 * under. */
bool find_vector_form(const struct access *access, struct address *address);
void require_room(const struct access *access, struct address *address);
LLVMValueRef access_rows(const struct access *access, const struct address *address);
/* Whether the CPU has a masked instruction for it. */
bool can_be_masked(const struct access *access);
/* An address that may be read even if one of `rows` has no active lane. */
LLVMValueRef safe_for_row(const struct access *access, LLVMValueRef address, unsigned row, unsigned rows);

/* The one value of unknown shape in an address, if there is one, and whether its stride is worth a guess. */
struct unknown {
    LLVMValueRef value;
    enum outlook { PROMISING, DOUBTFUL, HOPELESS } outlook;
    int64_t step; /* the least by which two lanes' integers can differ; more than 1 only for a count of bytes */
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

/* neighbours.c: loads or stores of adjacent elements, such as a float4's, which may be done as one. */
struct neighbours {
    LLVMValueRef members[MOST_NEIGHBOURS]; /* by rising address */
    unsigned count;
    LLVMValueRef leader; /* where all can be done: the first load, or the last store */
    unsigned leader_place;
};

/* A number or pointer, which a vector holds as memory does. */
bool is_element_type(const struct ir *ir, LLVMTypeRef type);

/* Whether it touches memory or other threads in any way but as a plain load or store. */
bool orders_memory(LLVMValueRef instruction);

/* Maps each of a block's accesses that has neighbours to them. */
void find_neighbours(const struct ir *ir, LLVMBasicBlockRef block, struct map *found);

/* words.c: replaces a load or store within a local array. */
enum { WORD_BYTES = 4 };
void access_by_words(const struct ir *ir, LLVMValueRef array, LLVMValueRef access);

/* transpose.c: a warp's records, each of `count` words. */
struct records {
    LLVMValueRef starts[LANES];
    unsigned rows, count;
    LLVMTypeRef word;
};

/* Whether each lane may be a row of its own, for loading. */
bool can_lie_apart(const struct records *records);

/* The least power of two that is no less. */
unsigned padded_count(unsigned count);

/* `members` has MOST_NEIGHBOURS elements. Those to store that are beyond the count may be any vectors of words. */
void load_members(const struct ir *ir, const struct records *records, LLVMValueRef *members);
void store_members(const struct ir *ir, const struct records *records, const LLVMValueRef *members);

#endif
