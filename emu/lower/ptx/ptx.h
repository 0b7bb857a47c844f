/* ptx.h: the translator from inline PTX to IR. */
#ifndef CUSHIM_LOWER_PTX_PTX_H
#define CUSHIM_LOWER_PTX_PTX_H

#include <llvm-c/Core.h>
#include <stdbool.h>

/* Replaces every inline asm call. Returns false after reporting what it cannot translate. */
bool translate_inline_ptx(LLVMModuleRef module);

#endif
