/* job.c: puts the libraries' work on streams as host functions. A capturing graph owns its job as a user object. */
#include "emu/libs/job.h"

#include "emu/core/observer.h"
#include "emu/core/report.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

struct job {
    cushim_library_work *work;
    max_align_t arguments[];
};

static void run(void *data)
{
    const struct job *job = data;
    job->work(job->arguments);
}

static void run_once(void *data)
{
    run(data);
    free(data);
}

static bool capture(cudaStream_t stream, cudaGraph_t graph, struct job *job)
{
    cudaUserObject_t owner;
    if (cudaUserObjectCreate(&owner, job, free, 1, cudaUserObjectNoDestructorSync)) {
        free(job);
        return false;
    }
    bool is_captured = !cudaGraphRetainUserObject(graph, owner, 1, 0) && !cudaLaunchHostFunc(stream, run, job);
    cudaUserObjectRelease(owner, 1);
    return is_captured;
}

bool cushim_library_submit(cudaStream_t stream, cushim_library_work *work, const void *arguments, size_t bytes)
{
    enum cudaStreamCaptureStatus status;
    cudaGraph_t graph;
    if (cudaStreamGetCaptureInfo(stream, &status, NULL, &graph, NULL, NULL, NULL))
        return false;
    struct job *job = malloc(sizeof *job + bytes);
    if (!job)
        return false;
    job->work = work;
    memcpy(job->arguments, arguments, bytes);
    if (status == cudaStreamCaptureStatusActive)
        return capture(stream, graph, job);
    if (cudaLaunchHostFunc(stream, run_once, job) == cudaSuccess)
        return true;
    free(job);
    return false;
}

void cushim_library_wrote(const void *start, size_t bytes)
{
    CUSHIM_NOTIFY(computed, start, bytes);
}

void *cushim_library_scratch(size_t count, size_t element_bytes)
{
    void *memory = calloc(count ? count : 1, element_bytes);
    if (!memory) {
        cushim_report_error(NULL, "out of host memory for a library call's %zu working values", count);
        abort();
    }
    return memory;
}
