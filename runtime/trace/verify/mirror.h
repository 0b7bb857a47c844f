/* mirror.h: the memory of the recorded run, as far as the trace has been read. It lives in a sparse scratch file. */
#ifndef CUSHIM_TRACE_MIRROR_H
#define CUSHIM_TRACE_MIRROR_H

#include "runtime/trace/record/program.h"

struct recorded_buffer {
    struct cushim_range range;
    uint64_t number, kind, size, pitch;
    char *name;                  /* a variable's plain name, or null */
    uint64_t place;              /* in the scratch file */
    bool is_output;              /* of the latest launch */
    struct live_buffer *partner; /* whose state points back here; or null */

    /* lookahead.c's */
    uint64_t reached_in_round, changed_in_round;
    /* pairing.c's */
    uint64_t paired_in_trial;
    /* compare.c's */
    LIST(struct store_profile) profiles;
    enum element_type declared; /* by the latest launch; those that overlap it rely on that */
    /* deferred.c's */
    LIST(struct deferred_chunk *) deferred;
    /* the reporter's */
    struct trace_numbers reported;
};

struct mirror {
    struct trace_mailbox *mailbox;
    struct cushim_ranges shown; /* one launch's buffers */
    struct trace_numbers mappings;
    uint64_t revision;
    size_t deferred_count; /* in all buffers */

    /* mirror.c's */
    int memory_file, undo_file;
    uint64_t memory_end, undo_end;
    LIST(struct recorded_buffer *) by_number;
    LIST(struct replaced) replaced;
    bool is_rewound;
};

void cushim_trace_open_mirror(struct mirror *mirror, struct trace_mailbox *mailbox);
void cushim_trace_close_mirror(struct mirror *mirror);

/* A buffer that the reader has let through. */
struct recorded_buffer *cushim_trace_recorded_buffer(const struct mirror *mirror, uint64_t number);
void cushim_trace_mirror_add(struct mirror *mirror, const struct trace_record *record);
void cushim_trace_mirror_remove(struct mirror *mirror, struct recorded_buffer *buffer);

/* Pointers are looked up among one launch's buffers at a time, since others may have had the same addresses. */
void cushim_trace_mirror_show(struct mirror *mirror, const struct trace_numbers *buffers);

void cushim_trace_mirror_read(const struct mirror *mirror, const struct recorded_buffer *buffer, uint64_t offset,
                              void *to, size_t size);
/* What outputs replace is kept until other buffers are shown. Setting `is_rewound` brings it back, for reading. */
void cushim_trace_mirror_write(struct mirror *mirror, struct recorded_buffer *buffer, uint64_t offset,
                               struct trace_bytes bytes, bool is_output);

#endif
