/* target.h: LLVM as a whole: reading modules, the CPU that we compile for, running its passes and writing objects. */
#ifndef CUSHIM_LOWER_TARGET_H
#define CUSHIM_LOWER_TARGET_H

#include "emu/lower/ir/unit.h"

/* Once, before any other use of LLVM. */
void start_llvm(const struct options *options);

LLVMMemoryBufferRef read_file(const char *path);
void write_file(const char *path, const void *bytes, size_t size);
/* For LLVM's readers, which dispose of their buffers: one that does not own the bytes. */
LLVMMemoryBufferRef view_of(LLVMMemoryBufferRef buffer);
/* From bitcode or text. */
LLVMModuleRef parse_module(LLVMContextRef context, LLVMMemoryBufferRef bytes);
/* "-" is the standard output. */
void write_text(LLVMModuleRef module, const char *path);

struct target open_target(const struct options *options);
/* Removes from each function the CPU that it was compiled for. */
void forget_cpu(LLVMModuleRef module);
/* Makes a module's functions compile for the target, whatever they were meant for. */
void retarget(const struct target *target, LLVMModuleRef module);

/* `pipeline` is in the syntax of opt -passes. Without a target they weigh costs alike on every host. */
void run_passes(const struct target *target, LLVMModuleRef module, const char *pipeline);
/* Function passes, on some of a module's functions. */
void run_passes_on(const struct target *target, value_list functions, const char *pipeline);
/* Aborts if the IR is not valid. */
void verify_module(LLVMModuleRef module, const char *last_pass);
LLVMMemoryBufferRef generate_code(const struct target *target, LLVMModuleRef module);

#endif
