/* library_results.h: what the emulator's libraries have written, kept until a launch reaches it and it can be compared.
 *
 * That launch is the call itself if the trace holds it. Otherwise, as for a call in a graph, it is the next kernel,
 * which is then not blamed. */
#ifndef CUSHIM_TRACE_LIBRARY_RESULTS_H
#define CUSHIM_TRACE_LIBRARY_RESULTS_H

#include "runtime/trace/record/program.h"
#include "runtime/trace/verify/compare.h"

#include <pthread.h>

/* Results come in while their calls run, so they have a lock of their own. */
struct library_results {
    pthread_mutex_t lock;
    LIST(struct trace_result) spans;
    uint64_t serial;
    struct cushim_ranges terms;
};

void cushim_trace_add_result(struct library_results *results, const struct trace_result *result);
/* What libraries wrote there is never to be compared. */
void cushim_trace_forget_results(struct library_results *results, const struct live_buffer *buffer);
void cushim_trace_release_results(struct library_results *results);

/* Reports how the results in the launch's buffers differ from the recorded values, and adopts those. */
void cushim_trace_compare_results(struct comparison *comparison);

/* terms.c: for each float that a library has written, the summed sizes of its terms. The caller does the locking. */

/* Replaces what was known of these elements. */
void cushim_trace_note_terms(struct cushim_ranges *pages, const struct trace_result *result);

/* Up to 1/16 too small. 0 if they are unknown or not finite. */
double cushim_trace_terms_at(struct cushim_ranges *pages, const void *element);

/* Gives back what it can of the room that some memory's terms take. */
void cushim_trace_drop_terms(struct cushim_ranges *pages, const void *start, size_t bytes);

#endif
