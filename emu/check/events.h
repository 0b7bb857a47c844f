/* events.h: where the checker takes the events of kernels. */
#ifndef CUSHIM_CHECK_EVENTS_H
#define CUSHIM_CHECK_EVENTS_H

#include "emu/core/exec/readers.h"

/* The reader's hooks. */
void cushim_check_event(struct cushim_event *event);
cushim_lane_reader cushim_check_lane;

#endif
