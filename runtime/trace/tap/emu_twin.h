/* emu_twin.h: the program's side of runtime/trace/verify/twin.h. */
#ifndef CUSHIM_TRACE_EMU_TWIN_H
#define CUSHIM_TRACE_EMU_TWIN_H

#include "runtime/trace/tap/tap.h"
#include "runtime/trace/verify/twin.h"

/* This process is the child in which a twin runs. */
extern bool cushim_trace_inside_twin;

/* The emulator's tap's `run_twin`. */
bool cushim_trace_run_twin(const struct trace_launch *launch, struct twin_watch *watch, void (*prepare)(void *data),
                           void *data);

#endif
