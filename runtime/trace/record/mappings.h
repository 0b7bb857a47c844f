/* mappings.h: roughly which addresses a process uses. A word among them that is in no buffer is a pointer that cannot
 * be compared: to a function, a texture, the device heap or the host. */
#ifndef CUSHIM_TRACE_MAPPINGS_H
#define CUSHIM_TRACE_MAPPINGS_H

#include "runtime/trace/format/mailbox.h"

struct mappings {
    struct trace_numbers bounds; /* pairs of start and end. They never shrink, so dangling pointers stay among them. */
    bool may_have_grown;
    uint64_t updates;
};

/* Looks again if they may have grown, and at ever longer intervals. Returns whether they have. */
bool cushim_trace_update_mappings(struct mappings *mappings);

bool cushim_trace_is_mapped(const struct trace_numbers *bounds, uint64_t word);

#endif
