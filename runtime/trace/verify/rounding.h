/* rounding.h: the default tolerance: whether rounding explains how far two floats are apart. */
#ifndef CUSHIM_TRACE_ROUNDING_H
#define CUSHIM_TRACE_ROUNDING_H

#include "runtime/trace/verify/classify.h"

enum rounding {
    ROUNDING_EXPLAINS,
    ROUNDING_UNPROVEN, /* it would take cancellation, of which there is no proof yet */
    ROUNDING_CANNOT,
};

/* A chunk, and the typical sizes in it, each found when first needed. */
struct neighbourhood {
    const struct chunk *chunk;
    double typical[ELEMENT_TYPES];
    bool is_known[ELEMENT_TYPES];
};

/* For the element at a place in the chunk. One that may be an integer needs proof even for a few ULP. */
enum rounding cushim_trace_rounding(struct neighbourhood *around, const struct evidence *evidence, size_t at,
                                    struct element_pair pair, bool may_be_integer);

#endif
