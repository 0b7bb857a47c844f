/* emu_twin.h: the program's side of runtime/trace/verify/twin.h. */
#ifndef CUSHIM_TRACE_EMU_TWIN_H
#define CUSHIM_TRACE_EMU_TWIN_H

#include "runtime/trace/verify/twin.h"

/* `prepare` is called in the child. */
bool cushim_trace_run_twin(const struct cushim_grid *grid, struct twin_watch *watch, void (*prepare)(void *data),
                           void *data);

#endif
