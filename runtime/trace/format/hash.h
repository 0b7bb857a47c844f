/* hash.h: the hash by which changed memory is found. */
#ifndef CUSHIM_TRACE_HASH_H
#define CUSHIM_TRACE_HASH_H

#include <stddef.h>
#include <stdint.h>

/* Never stored. Zeros hash to 0, and a change within one 8-byte word always changes the hash. */
uint64_t cushim_trace_hash(const void *data, size_t size);

#endif
