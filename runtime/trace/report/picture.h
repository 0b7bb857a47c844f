/* picture.h: where a 2-D buffer differs. */
#ifndef CUSHIM_TRACE_PICTURE_H
#define CUSHIM_TRACE_PICTURE_H

#include "runtime/trace/format/format.h"

#include <stdio.h>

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

#endif
