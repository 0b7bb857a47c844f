/* answer.h: a number that a library call returns in plain host memory is a buffer while the call lasts. */
#ifndef CUSHIM_TRACE_ANSWER_H
#define CUSHIM_TRACE_ANSWER_H

#include "runtime/trace/tap/tap.h"

/* Each is for the calling thread's launch, and is called without the session's lock. */
void cushim_trace_announce_answer(const struct trace_launch *launch);
void cushim_trace_forget_answer(void);

#endif
