/* supervisor.h: the thread that looks in on the pool while there is work. The caller holds the schedule's lock. */
#ifndef CUSHIM_CORE_SUPERVISOR_H
#define CUSHIM_CORE_SUPERVISOR_H

#include <stdbool.h>

bool cushim_supervisor_start(void);

/* Says that there is work. `is_unattended` means that some of it has been left for a host thread that may never come.
 */
void cushim_supervisor_alert(bool is_unattended);

#endif
