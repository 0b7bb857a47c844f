/* file.h: whole reads and writes at an offset. On failure errno says why. */
#ifndef CUSHIM_TRACE_FILE_H
#define CUSHIM_TRACE_FILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

bool cushim_trace_write_at(int file, uint64_t offset, const void *data, size_t size);

/* What lies past the end of the file reads as zeros. */
bool cushim_trace_read_at(int file, uint64_t offset, void *data, size_t size);

#endif
