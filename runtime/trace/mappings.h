/* mappings.h: roughly which addresses a process uses. A word among them that is in no buffer is a pointer that cannot
 * be compared: to a function, a texture, the device heap or the host. */
#ifndef CUSHIM_TRACE_MAPPINGS_H
#define CUSHIM_TRACE_MAPPINGS_H

#include "runtime/trace/format/format.h"

/* Pairs of start and end. They never shrink, so dangling pointers stay among them. */
extern struct trace_numbers cushim_trace_own_mappings;

void cushim_trace_mappings_may_grow(void);

/* Looks again if it may have grown, and at ever longer intervals. Returns whether it has. */
bool cushim_trace_update_mappings(void);

bool cushim_trace_is_mapped(const struct trace_numbers *mappings, uint64_t word);

#endif
