/* library.h: linking bitcode libraries into device code. */
#ifndef CUSHIM_LOWER_LIBRARY_H
#define CUSHIM_LOWER_LIBRARY_H

#include "emu/lower/ir/unit.h"

/* Of the module that this returns, only the functions that are used get read and linked. */
LLVMModuleRef open_library(const struct unit *unit, const char *path);
/* Links the library in and disposes of it. What it adds is internal. */
void link_privately(LLVMModuleRef module, LLVMModuleRef library, const char *path);

/* Sends the calls of a declaration to the function of this name, which is declared if need be. */
void redirect_calls(LLVMValueRef declaration, const char *name);

#endif
