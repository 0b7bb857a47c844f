/* codec.h: compression of recorded memory. */
#ifndef CUSHIM_TRACE_CODEC_H
#define CUSHIM_TRACE_CODEC_H

#include "runtime/trace/format/format.h"

/* Whether this host has the codec's library. */
bool cushim_trace_has_codec(enum trace_codec codec);
const char *cushim_trace_codec_library(enum trace_codec codec);

/* Returns the packed size, or 0 unless it is below plain.size, for which `to` has room. */
size_t cushim_trace_pack(enum trace_codec codec, struct trace_bytes plain, unsigned char *to);

/* Fails unless exactly `size` bytes come out. */
bool cushim_trace_unpack(enum trace_codec codec, struct trace_bytes packed, unsigned char *to, size_t size);

#endif
