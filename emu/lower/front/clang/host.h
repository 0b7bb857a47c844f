/* host.h: how the module table refers to things in the host module before the two are merged. */
#ifndef CUSHIM_LOWER_HOST_H
#define CUSHIM_LOWER_HOST_H

#include "emu/lower/ir/unit.h"

/* A stand-in for the address by which host code names this kernel or variable; a null pointer if it has none. */
LLVMValueRef host_handle(const struct unit *unit, const char *name);

/* Whether it is our own list of the handles, rather than a use that the program makes of one. */
bool is_handle_table(LLVMValueRef value);

#endif
