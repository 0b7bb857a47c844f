/* driver.h: what the files of the driver API share.
 *
 * They define cushim_cuMemAlloc_v2 for the symbol cuMemAlloc_v2, and so on. Those return the runtime's codes, as all of
 * emu/api does, and entry.c puts the symbols in front of them. */
#ifndef CUSHIM_API_DRIVER_H
#define CUSHIM_API_DRIVER_H

#include "emu/api/calls/calls.h"
#include "emu/api/function.h"

#include <cuda.h>

#define CUSHIM_FAMILY(title)
#define CUSHIM_DRIVER_CALL(support, name, suffix, version, parameters, arguments)                                      \
    cudaError_t cushim_##name##suffix parameters;
#define CUSHIM_DRIVER_STREAM_CALL(support, name, suffix, version, form, form_version, parameters, arguments)           \
    cudaError_t cushim_##name##suffix parameters;
#define CUSHIM_DRIVER_SYMBOL(name, suffix, version, is_per_thread)
#include <cushim/driver_api.def>
#undef CUSHIM_FAMILY
#undef CUSHIM_DRIVER_CALL
#undef CUSHIM_DRIVER_STREAM_CALL
#undef CUSHIM_DRIVER_SYMBOL

/* Defines a function that is one expression. */
#define FORWARD(symbol, parameters, ...)                                                                               \
    cudaError_t cushim_##symbol parameters                                                                             \
    {                                                                                                                  \
        return __VA_ARGS__;                                                                                            \
    }

/* Defines a function's first version as its second, which has the same parameters. */
#define FIRST_AS_SECOND(name)                                                                                          \
    __typeof__(cushim_##name##_v2) cushim_##name __attribute__((alias("cushim_" #name "_v2")));

/* Each is `call`, unless what comes first fails. */
#define AFTER(check, call)                                                                                             \
    ({                                                                                                                 \
        cudaError_t refusal = (check);                                                                                 \
        refusal ? refusal : (call);                                                                                    \
    })
#define IN_CONTEXT(call) AFTER(cushim_api_enter(NULL), call)
#define IF_VALID(condition, call) ((condition) ? (call) : cudaErrorInvalidValue)

static inline void *as_pointer(CUdeviceptr address)
{
    return (void *)(uintptr_t)address;
}

/* The driver's code for one of the runtime's. */
CUresult cushim_driver_result(cudaError_t err);

/* Replaces null by the current context, and checks that it is active. */
cudaError_t cushim_driver_find_context(CUcontext *context);

/* Makes a context current to the end of the scope, unless it is null. */
#define CUSHIM_DRIVER_WITHIN(context)                                                                                  \
    const struct cushim_driver_outer outer __attribute__((cleanup(cushim_driver_leave), unused)) =                     \
        cushim_driver_visit(context)

struct cushim_driver_outer {
    CUcontext context;
    int device;
};

static inline struct cushim_driver_outer cushim_driver_visit(CUcontext context)
{
    struct cushim_driver_outer outer = {cushim_api_thread.context, cushim_api_thread.device};
    if (context)
        cushim_api_switch(context);
    return outer;
}

static inline void cushim_driver_leave(const struct cushim_driver_outer *outer)
{
    cushim_api_thread.context = outer->context;
    cushim_api_thread.device = outer->device;
}

/* Checks a CUfunction or a CUkernel. */
cudaError_t cushim_driver_find_function(struct cushim_function **found, const void *handle);

/* A launch's arguments, as a pointer to each. */
struct cushim_driver_arguments {
    void **pointers;
    void *memory; /* to be freed */
};

/* Takes them from pointers, or from the buffer that `extra` describes. */
cudaError_t cushim_driver_read_arguments(struct cushim_driver_arguments *arguments, const struct cushim_kernel *kernel,
                                         void **pointers, void **extra);

/* A copy in the runtime's terms, and back. */
cudaError_t cushim_driver_read_copy(struct cudaMemcpy3DParms *request, const CUDA_MEMCPY3D *copy);
CUDA_MEMCPY3D cushim_driver_describe_copy(const struct cudaMemcpy3DParms *request);

#endif
