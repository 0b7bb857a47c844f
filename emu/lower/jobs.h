/* jobs.h: independent jobs, side by side on the CPUs that the rest of the build leaves free. */
#ifndef CUSHIM_LOWER_JOBS_H
#define CUSHIM_LOWER_JOBS_H

#include <stddef.h>

/* Each holds a kernel's IR, and a container may have far less memory than its host's CPUs suggest. */
enum { MOST_WORKERS = 16 };

typedef void job_function(void *data, size_t job, unsigned worker);

/* Returns when all are done. Job 0 runs on the calling thread, which is worker 0. */
void run_jobs(size_t count, job_function *run, void *data);

#endif
