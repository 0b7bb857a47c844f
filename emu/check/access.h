/* access.h: the full checks on an access, behind the quick ones of events.c, and on the use of what it read. */
#ifndef CUSHIM_CHECK_ACCESS_H
#define CUSHIM_CHECK_ACCESS_H

#include "emu/core/exec/readers.h"

/* Takes a CUSHIM_EVENT_ACCESS of the thread that is being checked. */
cushim_lane_reader cushim_check_access;

/* `taint` is where the value came from. */
void cushim_check_use(struct cushim_site *site, struct cushim_site *taint);

#endif
