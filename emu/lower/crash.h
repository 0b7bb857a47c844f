/* crash.h: what the user is told when this tool crashes. */
#ifndef CUSHIM_LOWER_CRASH_H
#define CUSHIM_LOWER_CRASH_H

#include "emu/lower/ir/unit.h"

/* After a crash the tool starts again with the same arguments and BLAME_OPTION. */
void catch_crashes(char *const *arguments);
#define BLAME_OPTION "blame"

/* Names the kernel that crashes the tool, and the way round it. */
_Noreturn void blame_crash(const struct unit *unit);

#endif
