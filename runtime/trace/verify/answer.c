/* answer.c: knows the size of a number from the BLAS's rules for names. */
#include "runtime/trace/verify/answer.h"

#include "runtime/trace/session.h"

#include <string.h>

static __thread void *answer;

/* 0 for a call that returns no single number, or whose name does not tell the type. */
static size_t answer_bytes(const char *call)
{
    bool is_reduction = strstr(call, "amax") || strstr(call, "amin") || strstr(call, "asum") || strstr(call, "nrm2") ||
                        strstr(call, "dot");
    if (!is_reduction)
        return 0;
    char type = call[strlen("cublas")];
    return type == 'Z' ? 2 * sizeof(double) : type == 'C' || type == 'D' ? sizeof(double) : sizeof(float);
}

void cushim_trace_announce_answer(const struct trace_launch *launch)
{
    size_t bytes = launch->kind == TRACE_LIBRARY_CALL ? answer_bytes(launch->kernel) : 0;
    if (!bytes)
        return;
    uint64_t address = cushim_trace_load(ELEMENT_POINTER, launch->call.arguments.data);
    pthread_mutex_lock(&cushim_trace_session.lock);
    bool is_known = cushim_trace_span_at(&cushim_trace_session.buffers, address);
    pthread_mutex_unlock(&cushim_trace_session.lock);
    if (is_known || !address)
        return;
    answer = (void *)(uintptr_t)address;
    cushim_trace_allocated(&(struct trace_memory){launch->tap, launch->device, TRACE_HOST, answer, .size = bytes});
}

void cushim_trace_forget_answer(void)
{
    if (answer)
        cushim_trace_freeing(answer);
    answer = NULL;
}
