/* fatbin.h: the container in which nvcc puts a file's code for several GPUs. */
#ifndef CUSHIM_PTX_FATBIN_H
#define CUSHIM_PTX_FATBIN_H

#include "emu/ptx/image.h"

#define FATBIN_MAGIC "\x50\xed\x55\xba"

/* Gives the PTX that suits our GPU best, to be freed even after a failure. `size` may be PTX_UNKNOWN_SIZE. */
bool cushim_ptx_read_fatbin(const void *fatbin, size_t size, struct ptx_text *text, struct ptx_error *error);

#endif
