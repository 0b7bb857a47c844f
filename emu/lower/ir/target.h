/* target.h: LLVM as a whole: reading modules, the CPU that we compile for, running its passes and writing objects. */
#ifndef CUSHIM_LOWER_TARGET_H
#define CUSHIM_LOWER_TARGET_H

#include "emu/lower/unit.h"

LLVMMemoryBufferRef read_file(const char *path);
LLVMModuleRef parse_module(LLVMContextRef context, LLVMMemoryBufferRef bitcode);

struct target open_target(const struct options *options);
/* Removes from each function the CPU that it was compiled for. */
void forget_cpu(LLVMModuleRef module);
/* Makes a module's functions compile for the target, whatever they were meant for. */
void retarget(const struct target *target, LLVMModuleRef module);

/* `pipeline` is in the syntax of opt -passes. */
void run_passes(const struct target *target, LLVMModuleRef module, const char *pipeline);
void verify_module(LLVMModuleRef module);
/* With --dump, writes the device module to the next numbered file and verifies it. */
void dump_module(const struct unit *unit, const char *stage);
void write_object(const struct target *target, LLVMModuleRef module, const char *path);

#endif
