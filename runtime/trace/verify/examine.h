/* examine.h: compares one launch with its record: first its arguments and inputs, then its outputs. */
#ifndef CUSHIM_TRACE_EXAMINE_H
#define CUSHIM_TRACE_EXAMINE_H

#include "runtime/trace/format/names.h"
#include "runtime/trace/report/findings.h"

/* A buffer that the launch can reach. */
struct subject {
    struct recorded_buffer *buffer;
    size_t argument; /* the first that points to it, from 1; or 0 */
    enum element_type forced, declared;
    struct verdict inputs, outputs;
};

struct examination {
    const struct trace_launch *launch;
    const struct trace_record *recorded;
    uint64_t number;
    const char *kernel; /* its plain name */
    const struct trace_rule *rule;
    const struct declared_parameter *parameters;

    struct subject *subjects;
    size_t subject_count;
    struct twin_watch *watch; /* the latest that a twin has finished, or null */
    bool has_no_twin;
    uint64_t overlap;

    bool outputs_are_moot; /* it ran on other inputs than the recorded launch did */
    bool fails, fails_anew, tolerates, is_incomplete;
};

/* Leaves the program with the recorded inputs, but for those in doubt. */
void cushim_trace_examine_inputs(struct examination *examination);
/* Leaves it with the recorded outputs. */
void cushim_trace_examine_outputs(struct examination *examination);
/* Reports what the two have found, and releases it. */
void cushim_trace_conclude(struct examination *examination);

/* For the parts of an examination: */

/* Finds the partners of all the buffers, also of those that only others point to. */
void cushim_trace_pair_subjects(const struct examination *examination);

/* Fills in the launch, reports the finding and counts it. */
void cushim_trace_find(struct examination *examination, struct finding finding, struct recorded_buffer *buffer);

#endif
