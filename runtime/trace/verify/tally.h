/* tally.h: judges the elements of a chunk that differ, and sums them up for a report. */
#ifndef CUSHIM_TRACE_TALLY_H
#define CUSHIM_TRACE_TALLY_H

#include "runtime/trace/report/picture.h"
#include "runtime/trace/verify/pairing.h"
#include "runtime/trace/verify/watch.h"

/* From the mildest up. */
enum difference { DIFFERENCE_ROUNDING, DIFFERENCE_ORDER, DIFFERENCE_REAL };

struct sample {
    uint64_t offset;
    struct element_pair pair;
    char where[WATCH_SITE_BYTES]; /* the line that read an input or stored an output; empty if unknown */
    bool unstored;                /* this run is known to have stored nothing there */
};

struct tally {
    uint64_t count;
    uint64_t unproven; /* of those, how many cancellation might explain */
    struct sample first, worst;
    enum difference difference;
    bool several_types;
    uint64_t balance;        /* 0 if both runs have the same values, in other places */
    struct picture *picture; /* of those that fail, if the buffer is 2-D */
};

struct verdict {
    struct tally failing, tolerated;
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

extern const enum element_type cushim_trace_twin_types[CUSHIM_TWIN_TYPES];

bool cushim_trace_all_tolerated(const struct chunk *chunk, const struct evidence *evidence);

/* Whether some float differs by too much for itself, but might have cancelled: shaking the twin would tell. */
bool cushim_trace_needs_shaking(const struct chunk *chunk, const struct evidence *evidence);

/* Adds the elements that differ to the verdict, and makes them as expected in chunk->own. Inputs that the twin did not
 * read stay as they are; returns whether there are any. */
bool cushim_trace_judge(struct chunk *chunk, const struct evidence *evidence, struct verdict *verdict);

#endif
