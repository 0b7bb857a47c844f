/* derivations.h: which integers are addresses, and which earlier address each is an offset from. */
#ifndef CUSHIM_LOWER_PTX_DERIVATIONS_H
#define CUSHIM_LOWER_PTX_DERIVATIONS_H

#include "emu/lower/ir/cfg.h"

/* From the least that is known to hold an address to the most. */
enum address_kind {
    IS_NUMBER,     /* a small constant, a product, an extended word */
    IS_UNKNOWN,    /* it was loaded or passed */
    IS_ADDRESS,    /* one variable's address, or cvta's result, plus an offset */
    MIXES_ADDRESS, /* such as a difference of two, or one with bits cleared */
};

struct derivation {
    LLVMValueRef value;
    enum address_kind kind;
    size_t order;              /* a parent's is less */
    struct derivation *parent; /* null for a root; its value dominates this one's */
    unsigned side;             /* the operand of a sum or difference that is the parent */
    LLVMValueRef step, total;  /* for the user of the tree to fill in */
};

struct derivations {
    struct cfg cfg;
    bool is_narrow; /* only the low 32 bits count, so casts keep an address */
    LIST(struct derivation *) all;
    struct map by_value;
};

struct derivations find_derivations(LLVMValueRef function, bool is_narrow);
void free_derivations(struct derivations *derivations);
/* Null for a constant, and in unreachable code. */
struct derivation *derivation_of(const struct derivations *derivations, LLVMValueRef value);
/* The integer that a pointer is made of, if it holds a whole address; else null. */
LLVMValueRef flat_address_in(const struct derivations *derivations, LLVMValueRef pointer);

#endif
