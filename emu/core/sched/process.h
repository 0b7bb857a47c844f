/* process.h: the scheduler's part in the life of the process: its first command, a fork, and exit. */
#ifndef CUSHIM_CORE_PROCESS_H
#define CUSHIM_CORE_PROCESS_H

#include <stdbool.h>

/* Starts the threads, once. If there are none, whoever submits work must wait for it. */
bool cushim_process_start(void);

/* Needs no lock. */
bool cushim_process_is_exiting(void);

#endif
