/* cuda_library.c: shows the tracer the calls of NVIDIA's libraries, each as one launch with one argument.
 *
 * One wrapper fits them all. Their arguments are integers and pointers, and at the end at most two reals; and on every
 * ABI that cushim runs on, each of those takes a whole word, and a function ignores any beyond its own. */
#include "runtime/trace/tap/cuda.h"

#define SIX(each, x) each(x##0), each(x##1), each(x##2), each(x##3), each(x##4), each(x##5)
#define WORDS(each) SIX(each, a), SIX(each, b), SIX(each, c), SIX(each, d)
#define PARAMETER(name) void *name
#define ARGUMENT(name) name

/* A call that is being captured runs later, as nodes of a graph. */
static bool begin(struct trace_launch *launch, const char *name, const void *output)
{
    if (!cushim_trace_attach() || cushim_trace_cuda_is_capturing())
        return false;
    *launch = (struct trace_launch){.tap = &cushim_trace_cuda_tap, .kind = TRACE_LIBRARY_CALL, .kernel = name};
    cudaGetDevice(&launch->device);
    cushim_trace_cuda_announce_variables();
    cushim_trace_add_argument(launch, &output, sizeof output);
    return TRACER(begin, launch);
}

static int end(struct trace_launch *launch, int status)
{
    cushim_trace_end(launch, status == 0);
    return status;
}

#define LIBRARY_CALL(library, name, suffix, output) WRAP_CALL(#name, name##suffix, output)
#define WRAP_CALL(name, symbol, output)                                                                                \
    WRAPPER(int, symbol, WORDS(PARAMETER), double first_real, double second_real)                                      \
    {                                                                                                                  \
        struct trace_launch launch;                                                                                    \
        bool traced = begin(&launch, name, (void *[]){WORDS(ARGUMENT)}[output]);                                       \
        int status = __real_##symbol(WORDS(ARGUMENT), first_real, second_real);                                        \
        return traced ? end(&launch, status) : status;                                                                 \
    }

#include "runtime/trace/format/library_calls.def"
