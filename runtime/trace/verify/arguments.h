/* arguments.h: compares a launch's arguments with the recorded ones.  */
#ifndef CUSHIM_TRACE_ARGUMENTS_H
#define CUSHIM_TRACE_ARGUMENTS_H

#include "runtime/trace/verify/compare.h"

/* A struct may differ in its padding alone, so it is reported only if the outputs differ too. */
enum argument_class { ARGUMENT_SCALARS, ARGUMENT_STRUCTS };

/* Also pairs the buffers that they point to. */
bool cushim_trace_arguments_differ(const struct comparison *comparison, enum argument_class class);

/* Returns whether any differs beyond tolerance, and beyond what a twin has shown to be padding. */
bool cushim_trace_report_arguments(struct comparison *comparison, enum argument_class class);

/* Reports the pointers through which the kernel may store to memory that no trace holds. */
void cushim_trace_report_stray_pointers(struct comparison *comparison);

/* Fills in what the arguments tell about each operand. */
void cushim_trace_describe_operands(struct comparison *comparison);

#endif
