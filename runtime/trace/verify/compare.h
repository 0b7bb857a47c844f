/* compare.h: compares one launch with its record: first its arguments and inputs, then its outputs. */
#ifndef CUSHIM_TRACE_COMPARE_H
#define CUSHIM_TRACE_COMPARE_H

#include "runtime/trace/format/names.h"
#include "runtime/trace/report/reporter.h"
#include "runtime/trace/verify/classify.h"

/* A buffer that the launch can reach. */
struct operand {
    struct recorded_buffer *buffer;
    size_t argument; /* the first that points to it, from 1; or 0 */
    enum element_type forced, declared;
    struct verdict inputs, outputs;
};

struct comparison {
    /* The verifier's. */
    struct pairing *pairing;
    struct library_results *results;
    struct reporter *reporter;

    const struct trace_launch *launch;
    const struct trace_record *recorded;
    uint64_t number;
    const char *kernel; /* its plain name */
    const struct trace_rule *rule;
    const struct declared_parameter *parameters;

    struct operand *operands;
    size_t operand_count;
    struct twin_watch *watch; /* the latest that a twin has finished, or null */
    bool has_no_twin;
    uint64_t overlap;

    bool skips_outputs; /* as when it ran on other inputs than the recorded launch did */
    bool fails, fails_anew, tolerates, is_incomplete;
};

/* Leaves the program with the recorded inputs, but for those deferred. */
void cushim_trace_compare_inputs(struct comparison *comparison);
/* Leaves it with the recorded outputs. */
void cushim_trace_compare_outputs(struct comparison *comparison);
/* Reports what the two have found, and releases it. */
void cushim_trace_finish_comparison(struct comparison *comparison);

/* For the parts of a comparison: */

/* Finds the partners of all the buffers, also of those that only others point to. */
void cushim_trace_pair_operands(const struct comparison *comparison);

/* Fills in the launch, reports the finding and counts it. */
void cushim_trace_add_finding(struct comparison *comparison, struct finding finding, struct recorded_buffer *buffer);

#endif
