/* checksum.h: the file's checksum, and the hash by which changed memory is found. */
#ifndef CUSHIM_TRACE_CHECKSUM_H
#define CUSHIM_TRACE_CHECKSUM_H

#include <stddef.h>
#include <stdint.h>

/* Continues the CRC-32 of gzip and PNG, which starts from 0. */
uint32_t cushim_trace_crc(uint32_t crc, const void *data, size_t size);

/* Never stored. Zeros hash to 0, and a change within one 8-byte word always changes the hash. */
uint64_t cushim_trace_hash(const void *data, size_t size);

#endif
