/* accesses.h: what an instruction does to memory. The guards and the events both go by this. */
#ifndef CUSHIM_LOWER_ACCESSES_H
#define CUSHIM_LOWER_ACCESSES_H

#include "emu/abi/events.h"
#include "emu/lower/ir/ir.h"

enum { MOST_ACCESSES = 2 };

struct memory_access {
    LLVMValueRef instruction, address;
    unsigned index; /* of the operand that is the address */
    enum cushim_action action;
    uint32_t flags;      /* enum cushim_site_flags */
    LLVMTypeRef type;    /* null for a bulk access, */
    LLVMValueRef length; /* which has this instead */
    /* What it stores, combines or fills with, and what a compare-and-swap expects. Null where that is in memory. */
    LLVMValueRef value, expected;
};

/* Returns how many there are. A copy has two: its target, and then its source. */
size_t find_accesses(const struct ir *ir, LLVMValueRef instruction, struct memory_access accesses[MOST_ACCESSES]);

#endif
