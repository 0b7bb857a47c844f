/* elf.h: one relocatable object, from a file's own and those of its kernels. */
#ifndef CUSHIM_LOWER_ELF_H
#define CUSHIM_LOWER_ELF_H

#include "emu/lower/ir/part.h"

/* All are as LLVM makes them for a 64-bit little-endian Linux, and aligned to 8 bytes. */
byte_list join_objects(const char *files_object, const struct unit *file);

#endif
