/* flush.h: taking a subnormal float for zero. */
#ifndef CUSHIM_LOWER_FLUSH_H
#define CUSHIM_LOWER_FLUSH_H

#include "emu/lower/ir/unit.h"

/* Marks a function that keeps its subnormals under -ftz, as does all that it calls. host_defines.h names it too. */
#define SPARED_SECTION ".text.cushim.spared"

bool is_spared(LLVMValueRef function);
/* Whether -ftz is on, and reaches this instruction. */
bool flushes_at(const struct unit *unit, LLVMValueRef instruction);
LLVMValueRef build_flushed(const struct ir *ir, LLVMValueRef value);

#endif
