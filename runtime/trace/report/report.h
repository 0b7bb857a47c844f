/* report.h: one finding, as text for people or as JSON for tools. */
#ifndef CUSHIM_TRACE_REPORT_H
#define CUSHIM_TRACE_REPORT_H

#include "runtime/trace/verify/tally.h"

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

/* Null and 0 stand for what is unknown or does not apply. */
struct finding {
    enum cause cause;
    bool fails;
    uint64_t launch;
    const char *kernel;
    const struct trace_geometry *geometry;
    size_t argument; /* from 1 */
    const struct recorded_buffer *buffer;
    const char *allocated_at;
    const struct tally *tally;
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
