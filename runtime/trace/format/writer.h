/* writer.h: appends records to a trace file. On failure errno says why. */
#ifndef CUSHIM_TRACE_WRITER_H
#define CUSHIM_TRACE_WRITER_H

#include "runtime/trace/format/format.h"

/* The place after a record. It is all that another process needs to carry on writing. */
struct trace_position {
    uint64_t offset;
    uint32_t crc;
};

struct trace_writer {
    int file;
    struct trace_position position;
};

bool cushim_trace_write_header(struct trace_writer *writer);
bool cushim_trace_write(struct trace_writer *writer, const struct trace_record *record);

/* Writes at most TRACE_WINDOW_BYTES of a buffer, compressed if that makes them fewer. */
bool cushim_trace_write_data(struct trace_writer *writer, uint64_t buffer, uint64_t offset, struct trace_bytes plain);

#endif
