/* agenda.h: the recorded launches that the program has yet to make.
 *
 * Host threads interleave differently in each run, so several launches may be open at once: the next of each recorded
 * thread, unless an earlier one that is still to come shares memory with it that either changes. Launches that
 * overlap keep their place among all others. */
#ifndef CUSHIM_TRACE_AGENDA_H
#define CUSHIM_TRACE_AGENDA_H

#include "runtime/trace/format/format.h"

struct planned_launch {
    uint64_t number;
    struct trace_record record;
    const char *kernel; /* mangled */
    bool faulted;
    uint64_t overlap;

    /* agenda.c's */
    struct planned_data *data;
    size_t data_count, input_count, loaded_count;
    struct trace_numbers freed_before;
    bool is_done;
};

void cushim_trace_agenda_open(const char *path);

/* Calls `visit` on each open launch in order, until it returns false. It reads only as far ahead as that takes. */
void cushim_trace_visit_open_launches(bool (*visit)(void *context, struct planned_launch *planned), void *context);

/* The earliest launch that is still to come, or null. */
struct planned_launch *cushim_trace_first_planned(void);

/* These make the mirror show a launch's buffers as it found them, and as it left them. */
void cushim_trace_load_inputs(struct planned_launch *planned);
void cushim_trace_load_outputs(struct planned_launch *planned);

void cushim_trace_tick_off(struct planned_launch *planned);

#endif
