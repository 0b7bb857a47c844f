/* classify.h: classifies the elements of a chunk that differ, and sums them up for a report. */
#ifndef CUSHIM_TRACE_CLASSIFY_H
#define CUSHIM_TRACE_CLASSIFY_H

#include "runtime/trace/report/finding.h"
#include "runtime/trace/verify/pairing.h"
#include "runtime/trace/verify/watch.h"

struct verdict {
    struct mismatches failing, tolerated;
};

/* All that is known about some elements. */
struct evidence {
    const struct trace_rule *rule;
    const struct trace_call *call;
    enum element_type forced, declared; /* by the user for this buffer, and by the kernel's parameter */
    bool is_input;
    const struct watch_site *usual; /* what stores to the buffer as a rule, or null */
    const struct twin_watch *watch; /* these two if a twin has watched the chunk */
    const struct watched_chunk *watched;
    bool may_estimate; /* that a sum cancels, since no twin can measure it, or one has before */
    /* The error that the default tolerance allows at an offset in the buffer, where that is known in another way. */
    double (*leeway)(const struct evidence *evidence, uint64_t offset);
};

bool cushim_trace_all_tolerated(const struct chunk *chunk, const struct evidence *evidence);

/* Whether some float differs by too much for itself, but might have cancelled: shaking the twin would tell. */
bool cushim_trace_needs_shaking(const struct chunk *chunk, const struct evidence *evidence);

/* Adds the elements that differ to the verdict, and makes them as expected in chunk->own. Inputs that the twin did not
 * read stay as they are; returns whether there are any. */
bool cushim_trace_classify(struct chunk *chunk, const struct evidence *evidence, struct verdict *verdict);

/* rounding.c: the default tolerance: whether rounding explains how far two floats are apart. */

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
