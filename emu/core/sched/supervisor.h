/* supervisor.h: the thread that looks in on the pool while there is work. */
#ifndef CUSHIM_CORE_SUPERVISOR_H
#define CUSHIM_CORE_SUPERVISOR_H

#include <stdbool.h>

bool cushim_supervisor_start(void);

#endif
