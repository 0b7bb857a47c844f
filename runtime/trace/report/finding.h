/* finding.h: one finding, as text for people or as JSON for tools. */
#ifndef CUSHIM_TRACE_FINDING_H
#define CUSHIM_TRACE_FINDING_H

#include "runtime/trace/format/element.h"
#include "runtime/trace/format/format.h"

#include <stdio.h>

/* Where a 2-D buffer differs. */
struct picture {
    uint64_t row_bytes, element_bytes;
    uint64_t columns, rows;  /* in elements */
    uint64_t width, height;  /* in cells, each of one or more elements */
    unsigned char differs[]; /* for each cell */
};

/* With `row_bytes` 0, guesses the rows from a 2-D launch. Returns null unless there are several. Free it. */
struct picture *cushim_trace_picture(uint64_t buffer_bytes, uint64_t row_bytes, unsigned element_bytes,
                                     const struct trace_call *call);

void cushim_trace_mark_picture(struct picture *picture, uint64_t offset);

/* A few lines of '#' and '.', each between `before` and `after`, and with `between` between them. */
void cushim_trace_draw_picture(FILE *out, const struct picture *picture, const char *before, const char *after,
                               const char *between);

/* A PGM image, white where it differs. */
bool cushim_trace_save_picture(const struct picture *picture, const char *path);

/* From the mildest up. */
enum difference { DIFFERENCE_ROUNDING, DIFFERENCE_ORDER, DIFFERENCE_REAL };

struct sample {
    uint64_t offset;
    struct element_pair pair;
    char where[256]; /* the line that read an input or stored an output; empty if unknown */
    bool unstored;   /* this run is known to have stored nothing there */
};

/* A summary of the elements of one buffer or argument that differ. */
struct mismatches {
    uint64_t count;
    uint64_t unproven; /* of those, how many cancellation might explain */
    struct sample first, worst;
    enum difference difference;
    bool several_types;
    uint64_t balance;        /* 0 if both runs have the same values, in other places */
    struct picture *picture; /* of those that fail, if the buffer is 2-D */
};

/* The first three are those of enum difference. Without a twin, order and real cannot be told apart: that is "output".
 */
enum cause {
    CAUSE_ROUNDING,
    CAUSE_ORDER,
    CAUSE_REAL,
    CAUSE_OUTPUT,
    CAUSE_INPUT,
    CAUSE_SEQUENCE,
    CAUSE_UNCOMPARED,
    CAUSE_LIBRARY,
    CAUSES
};

struct reported_buffer {
    uint64_t number, kind, size;
    const char *name; /* a variable's */
};

/* Null and 0 stand for what is unknown or does not apply. */
struct finding {
    enum cause cause;
    bool fails;
    uint64_t launch;
    const char *kernel;
    const struct trace_geometry *geometry;
    size_t argument; /* from 1 */
    const struct reported_buffer *buffer;
    const char *allocated_at;
    const struct mismatches *mismatches;
    const char *image;
    const char *remark;
};

void cushim_trace_print_finding(FILE *out, const struct finding *finding);
void cushim_trace_print_finding_json(FILE *out, const struct finding *finding);

/* As in a program: "scale<<<4, 256>>>". A library call has no geometry. */
void cushim_trace_print_launch(FILE *out, const char *kernel, const struct trace_geometry *geometry);
/* Text from a trace, without its control characters. */
void cushim_trace_print_safely(FILE *out, const char *text);

#endif
