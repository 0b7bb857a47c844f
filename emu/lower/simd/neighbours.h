/* neighbours.h: loads or stores of adjacent elements, such as a float4's, which may be done as one. */
#ifndef CUSHIM_LOWER_SIMD_NEIGHBOURS_H
#define CUSHIM_LOWER_SIMD_NEIGHBOURS_H

#include "emu/lower/ir/ir.h"

enum { MOST_NEIGHBOURS = 8, LARGEST_RECORD_BYTES = 32 };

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

#endif
