/* reader.h: reads a trace file from start to end, and trusts nothing in it.
 *
 * A record that comes out has a right checksum, stands in a right place, and names only kernels and bytes that exist.
 */
#ifndef CUSHIM_TRACE_READER_H
#define CUSHIM_TRACE_READER_H

#include "runtime/trace/format/format.h"

struct trace_reader {
    int file;
    uint64_t file_bytes, offset;
    uint32_t version, crc;
    char problem[160]; /* after a failure: what follows the file's name in a message */

    /* What the records so far have told. */
    LIST(char *) kernel_names;   /* by number, less one */
    LIST(uint64_t) buffer_sizes; /* likewise; 0 once freed */
    uint64_t launches;
    bool has_origin, inside_launch;
};

/* Close the reader whether or not this succeeds. */
bool cushim_trace_open(struct trace_reader *reader, const char *path);
void cushim_trace_close(struct trace_reader *reader);

/* The caller releases each record that it gets, and stops after TRACE_END. */
bool cushim_trace_read(struct trace_reader *reader, struct trace_record *record);

/* Unpacks a TRACE_DATA record into room for TRACE_WINDOW_BYTES. */
bool cushim_trace_read_data(struct trace_reader *reader, const struct trace_record *record, unsigned char *to);

const char *cushim_trace_kernel_name(const struct trace_reader *reader, const struct trace_record *launch);

#endif
