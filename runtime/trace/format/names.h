/* names.h: what the names of kernels and variables tell. nvcc and clang mangle file-local ones differently, and a name
 * may not be mangled at all. */
#ifndef CUSHIM_TRACE_NAMES_H
#define CUSHIM_TRACE_NAMES_H

#include "runtime/trace/format/element.h"

enum parameter_form { PARAMETER_UNDECLARED, PARAMETER_VALUE, PARAMETER_POINTER };

/* `type` is that of the value or of what it points to; of a vector such as float4, that of its parts. */
struct declared_parameter {
    enum parameter_form form;
    enum element_type type;
    bool is_const;
};

/* The name as the source spells it, with template arguments but no parameters: "blas::scale<float>". Free it. */
char *cushim_trace_plain_name(const char *name);

/* Whether two plain names can be one entity's, as two compilers spell it. "scale" matches "blas::scale<float>". */
bool cushim_trace_names_match(const char *first, const char *second);

void cushim_trace_declared_parameters(const char *name, struct declared_parameter *parameters, size_t count);

#endif
