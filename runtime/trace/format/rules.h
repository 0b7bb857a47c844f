/* rules.h: how the user wants kernels compared. Plain data, since it passes from the tool to the program. */
#ifndef CUSHIM_TRACE_RULES_H
#define CUSHIM_TRACE_RULES_H

#include "runtime/trace/format/element.h"

enum { TRACE_MAX_RULES = 64, TRACE_RULE_NAME_BYTES = 256, TRACE_TYPED_ARGUMENTS = 32 };

struct trace_rule {
    char kernel[TRACE_RULE_NAME_BYTES]; /* a plain name; empty in the first rule, which is for all other kernels */
    struct tolerance tolerance;
    bool any_order;                                          /* what the order of atomics explains is tolerated */
    enum element_type type;                                  /* of elements whose type nothing else tells */
    enum element_type argument_types[TRACE_TYPED_ARGUMENTS]; /* of what each argument points to, whatever else tells */
    uint64_t width;                                          /* of 2-D buffers, in elements; 0 to guess */
};

struct trace_rules {
    struct trace_rule each[TRACE_MAX_RULES];
    size_t count;
};

#endif
