/* thread_state.h: reading and writing the core's records of the running thread and block. */
#ifndef CUSHIM_LOWER_THREAD_STATE_H
#define CUSHIM_LOWER_THREAD_STATE_H

#include "emu/abi/abi.h"
#include "emu/lower/ir/ir.h"

LLVMValueRef build_current_thread(const struct ir *ir);
LLVMValueRef build_current_block(const struct ir *ir);
/* Notes the place of an instruction, in case the core has to report it. */
void build_set_place(const struct ir *ir, LLVMValueRef thread, LLVMValueRef instruction);

/* A register from CUSHIM_BLOCK_X on, from a struct cushim_block. */
LLVMValueRef build_block_register(const struct ir *ir, LLVMValueRef block, enum cushim_register which);
LLVMValueRef build_shared_window(const struct ir *ir, LLVMValueRef block);

/* Where a struct cushim_thread holds a register up to CUSHIM_THREAD_RANK. */
LLVMValueRef build_thread_register_address(const struct ir *ir, LLVMValueRef thread, enum cushim_register which);

#endif
