/* crash.h: what the user is told when this tool crashes. */
#ifndef CUSHIM_LOWER_CRASH_H
#define CUSHIM_LOWER_CRASH_H

#include "emu/lower/ir/unit.h"

void catch_crashes(void);
/* For each further thread, so that it can tell of an overflow of its stack. */
void add_signal_stack(void);

/* From now on a crash of this thread names that kernel of the file, or with a null kernel the file. */
void blame_crashes_on(const struct unit *file, const struct kernel *kernel);

#endif
