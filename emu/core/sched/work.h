/* work.h: descriptions of the work that a queue takes. */
#ifndef CUSHIM_CORE_WORK_H
#define CUSHIM_CORE_WORK_H

#include "emu/core/exec/grid.h"

/* A box of `slices` of `rows` of `row_bytes`. For plain bytes, set row_bytes alone: 0 rows or slices mean 1. */
struct cushim_box {
    size_t row_bytes, rows, slices;
};

/* The bytes from one row, and from one slice, to the next. */
struct cushim_pitch {
    size_t row, slice;
};

struct cushim_transfer {
    void *to;
    const void *from;
    struct cushim_box box;
    struct cushim_pitch to_pitch, from_pitch;
    bool staged; /* read the source while submitting, so that the caller may reuse it at once */
};

struct cushim_fill {
    void *to;
    struct cushim_box box;
    struct cushim_pitch pitch;
    uint32_t value;
    uint32_t value_bytes; /* 1, 2 or 4; it divides row_bytes */
};

#endif
