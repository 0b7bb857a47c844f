/* job.c: puts the libraries' work on streams as host functions. A capturing graph owns its job as a user object. */
#include "emu/libs/job.h"

#include "emu/core/exec/gpu.h"
#include "emu/core/memory/protection.h"
#include "emu/core/memory/reach.h"
#include "emu/core/os/report.h"
#include "emu/core/sched/observer.h"
#include "emu/support/arithmetic.h"

#include <setjmp.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

struct job {
    struct cushim_library_call call;
    cushim_library_work *work;
    int device;
    max_align_t arguments[];
};

enum { RECENT_REACHES = 8 };

static __thread struct {
    struct cushim_library_call call;
    const struct job *job; /* null for work on the host's memory */
    jmp_buf after_fault;
    struct cushim_reach reaches[RECENT_REACHES];
    size_t reach_count;
} running;

static void run(void *data)
{
    const struct job *job = data;
    running.call = job->call;
    running.job = job;
    running.reach_count = 0;
    /* The host's BLAS has threads of its own. */
    cushim_protection_admit_other_threads();
    cushim_protection_enter();
    if (!setjmp(running.after_fault))
        job->work(job->arguments);
    cushim_protection_leave();
    running.job = NULL;
}

static void use_byte(const char *address)
{
    for (size_t i = 0; i < smaller(running.reach_count, RECENT_REACHES); i++)
        if (cushim_reach_holds(running.reaches[i], address))
            return;
    struct cushim_reach reach = cushim_reach_around(running.job->device, address, false);
    running.reaches[running.reach_count++ % RECENT_REACHES] = reach;
    if (reach.bytes)
        return;
    if (cushim_fault_raise(running.job->device, CUSHIM_FAULT_ADDRESS))
        cushim_report_error(NULL, "illegal access to address %p, which %s, in %s", (const void *)address,
                            cushim_reach_explain(address), running.call.name ? running.call.name : "a library call");
    longjmp(running.after_fault, 1);
}

void cushim_library_use(const void *start, size_t bytes)
{
    if (!running.job || !bytes)
        return;
    use_byte(start);
    use_byte((const char *)start + bytes - 1);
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

static void announce(struct cushim_library_call call)
{
    int device = 0;
    if (call.name && cushim_observers && cudaGetDevice(&device) == cudaSuccess)
        CUSHIM_NOTIFY(before_call, device, call.name, call.output);
}

void cushim_library_run_on_host(struct cushim_library_call call, cushim_library_work *work, const void *arguments)
{
    announce(call);
    running.call = call;
    work(arguments);
    CUSHIM_NOTIFY(after_call, true);
}

static bool enqueue(cudaStream_t stream, struct job *job)
{
    announce(job->call);
    bool is_queued = cudaLaunchHostFunc(stream, run_once, job) == cudaSuccess;
    CUSHIM_NOTIFY(after_call, is_queued);
    if (!is_queued)
        free(job);
    return is_queued;
}

bool cushim_library_submit(struct cushim_library_call call, cushim_library_work *work, const void *arguments,
                           size_t bytes)
{
    enum cudaStreamCaptureStatus status;
    cudaGraph_t graph;
    if (cudaStreamGetCaptureInfo(call.stream, &status, NULL, &graph, NULL, NULL, NULL))
        return false;
    struct job *job = malloc(sizeof *job + bytes);
    if (!job)
        return false;
    job->call = call;
    job->work = work;
    cudaGetDevice(&job->device);
    memcpy(job->arguments, arguments, bytes);
    return status == cudaStreamCaptureStatusActive ? capture(call.stream, graph, job) : enqueue(call.stream, job);
}

bool cushim_library_reaches(const void *address)
{
    int device;
    return cudaGetDevice(&device) == cudaSuccess && cushim_reach_around(device, address, false).bytes;
}

static enum cushim_type part_of(cudaDataType type)
{
    switch (type) {
    case CUDA_R_16F:
        return CUSHIM_TYPE_F16;
    case CUDA_R_16BF:
        return CUSHIM_TYPE_BF16;
    case CUDA_R_32F:
    case CUDA_C_32F:
        return CUSHIM_TYPE_F32;
    case CUDA_R_64F:
    case CUDA_C_64F:
        return CUSHIM_TYPE_F64;
    case CUDA_R_32I:
        return CUSHIM_TYPE_I32;
    case CUDA_R_64I:
        return CUSHIM_TYPE_I64;
    default:
        return CUSHIM_TYPE_I8;
    }
}

void cushim_library_summed(const void *start, size_t bytes, cudaDataType type, double terms)
{
    if (bytes)
        CUSHIM_NOTIFY(computed, &(struct cushim_result){running.call.name, start, bytes, part_of(type),
                                                        running.call.is_coarse, terms});
}

void cushim_library_wrote(const void *start, size_t bytes, cudaDataType type)
{
    cushim_library_summed(start, bytes, type, 0);
}

bool cushim_library_needs_terms(void)
{
    for (const struct cushim_observer *each = cushim_observers; each; each = each->next)
        if (each->needs_terms)
            return true;
    return false;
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
