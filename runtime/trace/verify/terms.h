/* terms.h: for each float that a library has written, the summed sizes of its terms. The caller does the locking. */
#ifndef CUSHIM_TRACE_TERMS_H
#define CUSHIM_TRACE_TERMS_H

#include "runtime/trace/record/program.h"

/* Replaces what was known of these elements. */
void cushim_trace_note_terms(struct cushim_ranges *pages, const struct trace_result *result);

/* Up to 1/16 too small. 0 if they are unknown or not finite. */
double cushim_trace_terms_at(struct cushim_ranges *pages, const void *element);

/* Gives back what it can of the room that some memory's terms take. */
void cushim_trace_drop_terms(struct cushim_ranges *pages, const void *start, size_t bytes);

#endif
