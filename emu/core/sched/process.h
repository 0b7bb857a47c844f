/* process.h: the scheduler's part in the life of the process: its first command, a fork, and exit. */
#ifndef CUSHIM_CORE_PROCESS_H
#define CUSHIM_CORE_PROCESS_H

#include <stdbool.h>

/* Does what the core needs of the dynamic loader. Call it before taking a lock, since a constructor under dlopen holds
 * the loader's lock and may want any of ours. For the same reason no thread waits for another to finish it. */
void cushim_process_prepare(void);

/* Starts the threads, once. If there are none, whoever submits work must wait for it. */
bool cushim_process_start(void);

/* Needs no lock. */
bool cushim_process_is_exiting(void);

#endif
