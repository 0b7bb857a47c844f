/* clone.h: copying blocks into another function, which LLVM-C does not offer. */
#ifndef CUSHIM_LOWER_CLONE_H
#define CUSHIM_LOWER_CLONE_H

#include "emu/lower/ir/cfg.h"

/* Appends copies of these blocks to the function that is being built. `copies` maps values and blocks (as values) to
 * their copies; an instruction that it holds already is not copied. Phis lose the edges from all other blocks. */
void clone_blocks(const struct ir *ir, const node_list *nodes, struct map *copies);

/* The same for one phi, once its values and blocks have their copies. */
void clone_phi(const struct ir *ir, LLVMValueRef phi, struct map *copies);

LLVMValueRef copy_or_self(const struct map *copies, LLVMValueRef value);
LLVMBasicBlockRef copy_of_block(const struct map *copies, LLVMBasicBlockRef block);

#endif
