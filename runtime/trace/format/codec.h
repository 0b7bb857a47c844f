/* codec.h: the compression of recorded memory, the hash by which changes are found, and the file's checksum. */
#ifndef CUSHIM_TRACE_CODEC_H
#define CUSHIM_TRACE_CODEC_H

#include "runtime/trace/format/format.h"

/* Every host with gcc has zstd and zlib, but GPU boxes often lack their headers. These signatures are part of the
 * sonames that we link by. zstd's error codes are huge sizes; zlib returns 0 for success. */
size_t ZSTD_compress(void *to, size_t room, const void *from, size_t size, int level);
size_t ZSTD_decompress(void *to, size_t room, const void *from, size_t size);
int uncompress(unsigned char *to, unsigned long *room, const unsigned char *from, unsigned long size);
unsigned long crc32(unsigned long crc, const unsigned char *data, unsigned size);

/* Compresses with zstd. Returns the packed size, or 0 unless it is below plain.size, for which `to` has room. */
size_t cushim_trace_pack(struct trace_bytes plain, unsigned char *to);

/* Fails unless exactly `size` bytes come out. */
bool cushim_trace_unpack(enum trace_codec codec, struct trace_bytes packed, unsigned char *to, size_t size);

/* Never stored. Zeros hash to 0, and a change within one 8-byte word always changes the hash. */
uint64_t cushim_trace_hash(const void *data, size_t size);

#endif
