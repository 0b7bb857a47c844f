/* results.h: what the emulator's libraries have written, kept until a launch reaches it and it can be compared.
 *
 * That launch is the call itself if the trace holds it. Otherwise, as for a call in a graph, it is the next kernel,
 * which is then not blamed. */
#ifndef CUSHIM_TRACE_RESULTS_H
#define CUSHIM_TRACE_RESULTS_H

#include "runtime/trace/verify/examine.h"

/* Reports how the results in the launch's buffers differ from the recorded values, and adopts those. */
void cushim_trace_examine_results(struct examination *examination);

#endif
