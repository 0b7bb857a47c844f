/* alignment.h: the alignment that a GPU demands of an access, and how much of it can be proved. */
#ifndef CUSHIM_LOWER_ALIGNMENT_H
#define CUSHIM_LOWER_ALIGNMENT_H

#include "emu/lower/ir/cfg.h"

/* The width of the instruction that nvcc would make of a load, store or atomic, with its neighbours. */
unsigned access_alignment(const struct ir *ir, LLVMValueRef access);
/* The same for a pointer of a memcpy, memmove or memset. */
unsigned transfer_alignment(LLVMValueRef call, unsigned index);

/* Whether an access just before it, to the same record, has already met the same demands. */
bool follows_like_access(const struct ir *ir, LLVMValueRef access, unsigned alignment);

/* The earliest pointer that `address` provably lies a multiple of `alignment` from. With a `cfg`, it is not one from a
 * loop that has ended before `user`. */
LLVMValueRef find_aligned_base(const struct ir *ir, const struct cfg *cfg, LLVMValueRef user, LLVMValueRef address,
                               unsigned alignment);
/* The same, but null if `address` is provably aligned. */
LLVMValueRef find_alignment_probe(const struct ir *ir, const struct cfg *cfg, LLVMValueRef user, LLVMValueRef address,
                                  unsigned alignment);

/* A power of two, up to 16, that provably divides an integer. */
unsigned known_factor(LLVMValueRef value);
/* Whether an operand of a getelementptr provably adds a multiple of `alignment`. */
bool term_keeps_alignment(const struct ir *ir, LLVMValueRef gep, unsigned index, unsigned alignment);

/* Where an object of this size is to start. nvcc happens to place arrays so, and programs that cast them rely on it. */
uint64_t generous_alignment(uint64_t bytes, uint64_t declared);

#endif
