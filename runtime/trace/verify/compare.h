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

/* arguments.c: compares a launch's arguments with the recorded ones. */

/* A struct may differ in its padding alone, so it is reported only if the outputs differ too. */
enum argument_class { ARGUMENT_SCALARS, ARGUMENT_STRUCTS };

/* Also pairs the buffers that they point to. */
bool cushim_trace_arguments_differ(const struct comparison *comparison, enum argument_class class);

/* Returns whether any differs beyond tolerance, and beyond what a twin has shown to be padding. */
bool cushim_trace_report_arguments(struct comparison *comparison, enum argument_class class);

/* Reports the pointers through which the kernel may store to memory that no trace holds. */
void cushim_trace_report_stray_pointers(struct comparison *comparison);

/* Fills in what the arguments tell about each operand. */
void cushim_trace_describe_operands(struct comparison *comparison);

#endif
