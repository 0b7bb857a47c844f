/* alert.h: when the supervisor looks: often while launches are coming, seldom during long ones, and never when idle. */
#ifndef CUSHIM_CORE_ALERT_H
#define CUSHIM_CORE_ALERT_H

#include <stdbool.h>

/* Says that there is work. `is_unattended` means that some has been left for a host thread that may never come. */
void cushim_alert_raise(bool is_unattended);

/* Sleeps until the next look is due. */
void cushim_alert_await(bool is_busy);

#endif
