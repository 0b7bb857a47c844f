/* loop_hints.h: the metadata by which a loop's back branch instructs LLVM's loop passes. */
#ifndef CUSHIM_LOWER_LOOP_HINTS_H
#define CUSHIM_LOWER_LOOP_HINTS_H

#include "emu/lower/ir/ir.h"

#define UNROLL_HINT "llvm.loop.unroll."

bool has_loop_hint(LLVMValueRef branch, const char *name);
/* Replaces the loop's hints by this one, with a count unless that is 0. */
void set_loop_hint(const struct ir *ir, LLVMValueRef branch, const char *name, unsigned count);

#endif
