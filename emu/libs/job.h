/* job.h: a library call's work, which runs on the host in its stream's order, or becomes a node of a capture. */
#ifndef CUSHIM_LIBS_JOB_H
#define CUSHIM_LIBS_JOB_H

#include <cuda_runtime_api.h>
#include <stdbool.h>

/* A graph may run one many times, and from several threads, so it leaves its arguments as they are. */
typedef void cushim_library_work(const void *arguments);

/* Copies the arguments, and returns before the work runs. */
bool cushim_library_submit(cudaStream_t stream, cushim_library_work *work, const void *arguments, size_t bytes);

/* The rest is for work that is running. */

/* Tells observers of an output, which no kernel or copy was seen to write. */
void cushim_library_wrote(const void *start, size_t bytes);

/* Never returns null, since the call that could have failed has returned. */
void *cushim_library_scratch(size_t count, size_t element_bytes);

#endif
