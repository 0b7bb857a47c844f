/* cfg.h: a function's control flow: dominators and natural loops, which LLVM-C does not offer. */
#ifndef CUSHIM_LOWER_CFG_H
#define CUSHIM_LOWER_CFG_H

#include "emu/lower/ir/ir.h"

typedef LIST(struct node *) node_list;

/* A reachable basic block. */
struct node {
    LLVMBasicBlockRef block;
    size_t index; /* in reverse postorder */
    node_list predecessors, successors;
    struct node *dominator; /* the immediate one; null for the entry */
    struct node *loop;      /* the header of the innermost loop around it, perhaps itself; or null */
    struct node *outer;     /* of a header: that of the next loop out */
};

struct cfg {
    node_list nodes; /* in reverse postorder */
    struct map by_block;
    bool is_irreducible; /* some cycle has two entries, and is no loop here */
};

struct cfg build_cfg(LLVMValueRef function);
void free_cfg(struct cfg *cfg);
#define SCOPED_CFG __attribute__((cleanup(free_cfg))) struct cfg

/* The node that holds an instruction; null for other values and for unreachable code. */
struct node *node_of(const struct cfg *cfg, LLVMValueRef instruction);
LLVMValueRef terminator_of(const struct node *node);
/* The value that a node's branch or switch tests, or null. */
LLVMValueRef condition_of(const struct node *node);
unsigned incoming_index(LLVMValueRef phi, LLVMBasicBlockRef from);
LLVMValueRef incoming_from(LLVMValueRef phi, LLVMBasicBlockRef block);
bool dominates(const struct node *above, const struct node *below);
/* A null header stands for the whole function. */
bool is_in_loop(const struct node *node, const struct node *header);
bool is_back_edge(const struct node *from, const struct node *to);

/* Declares `instruction` and gives it each of a block's in turn. */
#define FOR_EACH_INSTRUCTION(instruction, block)                                                                       \
    for (LLVMValueRef instruction = LLVMGetFirstInstruction(block); instruction;                                       \
         (instruction) = LLVMGetNextInstruction(instruction))

#define FOR_EACH_PHI(phi, node)                                                                                        \
    for (LLVMValueRef phi = LLVMGetFirstInstruction((node)->block); opcode_of(phi) == LLVMPHI;                         \
         (phi) = LLVMGetNextInstruction(phi))

#endif
