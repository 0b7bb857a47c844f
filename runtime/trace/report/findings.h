/* findings.h: hands the verifier's findings to the tool. */
#ifndef CUSHIM_TRACE_FINDINGS_H
#define CUSHIM_TRACE_FINDINGS_H

#include "runtime/trace/report/report.h"

/* Adds the buffer, if there is one, and reports the finding unless it repeats an earlier one: for the same kernel and
 * subject, with the same cause and, if it fails, the same first element. Returns whether it is new. */
bool cushim_trace_report(struct finding finding, struct recorded_buffer *buffer);

#endif
