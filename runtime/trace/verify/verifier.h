/* verifier.h: compares a program's launches with those of the trace that its mailbox names.
 *
 * It counts its findings in the mailbox. Once it has set `departed` there, it takes no more launches. */
#ifndef CUSHIM_TRACE_VERIFIER_H
#define CUSHIM_TRACE_VERIFIER_H

#include "runtime/trace/record/program.h"

struct trace_mode *cushim_trace_create_verifier(struct trace_program *program);

#endif
