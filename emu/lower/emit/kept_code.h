/* kept_code.h: the scalar code that an object keeps under -rdc, from which the link makes the simd code of the kernels
 * that call other files. */
#ifndef CUSHIM_LOWER_KEPT_CODE_H
#define CUSHIM_LOWER_KEPT_CODE_H

#include "emu/lower/ir/unit.h"

/* It holds a record for each file: a uint64_t, and that many bytes of bitcode; none if the file has no simd code. */
#define KEPT_CODE_SECTION "cushim_kept_code"

/* The named metadata with the three strings of the file's target: its triple, CPU and features. */
#define TARGET_METADATA "cushim.target"

/* What an entry in kept code says of its kernel; null for any other function. */
struct kernel *read_kept_kernel(LLVMValueRef function);

/* The symbol of a kernel's row in its file's table. */
const char *row_symbol(const struct unit *file, const struct kernel *kernel);
/* A symbol that the other objects of the program or library may use. */
void add_hidden_alias(const struct ir *ir, const char *name, LLVMValueRef address);

#endif
