/* mirror.h: the memory of the recorded run, as far as the trace has been read. It lives in a sparse scratch file. */
#ifndef CUSHIM_TRACE_MIRROR_H
#define CUSHIM_TRACE_MIRROR_H

#include "runtime/trace/session.h"

struct recorded_buffer {
    struct span span;
    uint64_t number, kind, pitch;
    char *name;     /* a variable's plain name, or null */
    uint64_t place; /* in the scratch file */
    bool is_output; /* of the latest launch */

    /* agenda.c's */
    uint64_t reached_in_round, changed_in_round;
    /* pairing.c's */
    struct own_buffer *partner; /* whose state points back here; or null */
    uint64_t paired_in_trial;
    /* examine.c's */
    struct lesson *lessons;
    size_t lesson_count;
    enum element_type declared; /* by the latest launch; those that overlap it rely on that */
    /* doubts.c's */
    struct doubt **doubts;
    size_t doubt_count;
    /* findings.c's */
    uint64_t *reported;
    size_t reported_count;
};

struct trace_mirror {
    struct span_map buffers; /* those on show */
    struct trace_numbers mappings;
    uint64_t revision;
};

extern struct trace_mirror cushim_trace_mirror;

void cushim_trace_mirror_open(void);

/* A buffer that the reader has let through. */
struct recorded_buffer *cushim_trace_recorded_buffer(uint64_t number);
void cushim_trace_mirror_add(const struct trace_record *record);
void cushim_trace_mirror_remove(struct recorded_buffer *buffer);

/* Pointers are looked up among one launch's buffers at a time, since others may have had the same addresses. */
void cushim_trace_mirror_show(const struct trace_numbers *buffers);

void cushim_trace_mirror_read(const struct recorded_buffer *buffer, uint64_t offset, void *to, size_t size);
/* What outputs replace is kept until other buffers are shown. */
void cushim_trace_mirror_write(struct recorded_buffer *buffer, uint64_t offset, struct trace_bytes bytes,
                               bool is_output);

/* Makes this process, from now on, read memory as it was before those outputs. */
void cushim_trace_mirror_rewind(void);

#endif
