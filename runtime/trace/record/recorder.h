/* recorder.h: writes a program's launches to the trace that its mailbox names. */
#ifndef CUSHIM_TRACE_RECORDER_H
#define CUSHIM_TRACE_RECORDER_H

#include "runtime/trace/record/program.h"

struct trace_mode *cushim_trace_create_recorder(struct trace_program *program);

#endif
