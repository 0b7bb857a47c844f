/* function.h: kernels as the host sees them, and what it has set for them. */
#ifndef CUSHIM_API_FUNCTION_H
#define CUSHIM_API_FUNCTION_H

#include "emu/api/context.h"
#include "emu/core/module/late.h"

/* Finds the kernel behind a host function or a cudaKernel_t. */
cudaError_t cushim_api_find_kernel(struct cushim_function **found, const void *function);

/* The error for a handle that leads to nothing, which is `otherwise` unless its module could not be loaded. */
cudaError_t cushim_api_refuse_handle(const void *handle, cudaError_t otherwise);

/* The error for a kernel or variable, by its mangled name, that was built only for other GPUs. */
cudaError_t cushim_api_refuse_image(const char *name);

/* A kernel's attribute on a device. It takes no lock. */
static inline int cushim_api_function_attribute(const struct cushim_function *function, int device,
                                                enum cudaFuncAttribute attribute)
{
    int initial = attribute == cudaFuncAttributePreferredSharedMemoryCarveout ? cudaSharedmemCarveoutDefault : 0;
    if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize)
        initial = CUSHIM_DEFAULT_SHARED_BYTES - (int)function->kernel->static_shared_bytes;
    return cushim_function_attribute(function, device, attribute, initial);
}

/* As its launch bounds say. */
static inline uint32_t cushim_api_thread_bound(const struct cushim_kernel *kernel)
{
    return kernel->max_threads && kernel->max_threads < CUSHIM_MAX_BLOCK_THREADS ? kernel->max_threads
                                                                                 : CUSHIM_MAX_BLOCK_THREADS;
}

/* A thread's registers, and the largest block that they and the launch bounds allow. These may have to ask ptxas. */
uint32_t cushim_api_registers(const struct cushim_kernel *kernel);
uint32_t cushim_api_most_threads(const struct cushim_kernel *kernel);
/* Whether a multiprocessor has the registers for a block within the bounds. It seldom has to ask. */
bool cushim_api_has_registers_for(const struct cushim_kernel *kernel, uint32_t threads);

/* How many blocks an H100's multiprocessor would hold. `threads` is at least 1. */
int cushim_api_resident_blocks(const struct cushim_function *found, int device, size_t threads, size_t dynamic_bytes);

cudaError_t cushim_api_function_set_attribute(struct cushim_function *found, int device,
                                              enum cudaFuncAttribute attribute, int value);

/* The dynamic bytes with which that many still fit. Like a GPU, this leaves out those reserved for each block. */
size_t cushim_api_available_shared_bytes(const struct cushim_function *found, int device, int blocks);

#endif
