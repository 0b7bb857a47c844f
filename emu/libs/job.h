/* job.h: a library call's work, which runs on the host in its stream's order, or becomes a node of a capture. */
#ifndef CUSHIM_LIBS_JOB_H
#define CUSHIM_LIBS_JOB_H

#include <cuda_runtime_api.h>
#include <library_types.h>
#include <stdbool.h>

/* What a trace knows a call by. runtime/trace/format/library_calls.def must give the same name and output. */
struct cushim_library_call {
    const char *name; /* null for one that has no output */
    cudaStream_t stream;
    const void *output; /* the main one, or the table of a batch's */
    bool is_coarse;     /* a GPU may compute it with fewer bits than the output has */
};

/* A graph may run one many times, and from several threads, so it leaves its arguments as they are. */
typedef void cushim_library_work(const void *arguments);

/* Copies the arguments, and returns before the work runs. */
bool cushim_library_submit(struct cushim_library_call call, cushim_library_work *work, const void *arguments,
                           size_t bytes);

/* For a call that works on the host's memory, at once. */
void cushim_library_run_on_host(struct cushim_library_call call, cushim_library_work *work, const void *arguments);

/* Whether the current device's kernels could read this byte. */
bool cushim_library_reaches(const void *address);

/* The rest is for work that is running. */

/* Stops the device, and does not return, if a kernel could not touch these bytes. */
void cushim_library_use(const void *start, size_t bytes);

/* Tells observers of an output, which no kernel or copy was seen to write. */
void cushim_library_wrote(const void *start, size_t bytes, cudaDataType type);

/* The same for sums, whose rounding error is in proportion to `terms`: the summed sizes of what went into each. */
void cushim_library_summed(const void *start, size_t bytes, cudaDataType type, double terms);

/* Whether any observer looks at those. */
bool cushim_library_needs_terms(void);

/* Never returns null, since the call that could have failed has returned. */
void *cushim_library_scratch(size_t count, size_t element_bytes);

#endif
