/* function.c: describes and configures kernels, and tells their occupancy. */
#include "emu/api/function.h"
#include "emu/api/calls/calls.h"
#include "emu/api/context.h"
#include "emu/api/properties.h"
#include "emu/support/arithmetic.h"

enum { ARCHITECTURE = 10 * CUSHIM_H100(ComputeCapabilityMajor) + CUSHIM_H100(ComputeCapabilityMinor) };
enum { FIRST_ATTRIBUTE = cudaFuncAttributeMaxDynamicSharedMemorySize };

static cudaError_t enter_with_kernel(struct cushim_function **found, const void *function, bool arguments_are_valid)
{
    cudaError_t err = cushim_api_enter_with_handle();
    if (!err)
        err = cushim_api_require(arguments_are_valid);
    return err ? err : cushim_api_find_kernel(found, function);
}

static cudaError_t set_attribute(const void *function, int device, enum cudaFuncAttribute attribute, int value)
{
    struct cushim_function *found;
    cudaError_t err = enter_with_kernel(&found, function, true);
    return err ? err : cushim_api_function_set_attribute(found, device, attribute, value);
}

cudaError_t cushim_call_func_set_attribute(const void *function, enum cudaFuncAttribute attribute, int value)
{
    return set_attribute(function, cushim_api_thread.device, attribute, value);
}

cudaError_t cushim_call_kernel_set_attribute_for_device(cudaKernel_t kernel, enum cudaFuncAttribute attribute,
                                                        int value, int device)
{
    cudaError_t err = cushim_api_check_ordinal(device);
    return err ? err : set_attribute(kernel, device, attribute, value);
}

static size_t constant_bytes(const struct cushim_module *module)
{
    size_t bytes = 0;
    for (uint32_t i = 0; i < module->variable_count; i++) {
        const struct cushim_variable *variable = &module->variables[i];
        if (variable->kind == CUSHIM_VARIABLE_CONSTANT)
            bytes = round_up(bytes, variable->alignment ? variable->alignment : 1) + variable->size;
    }
    return bytes;
}

cudaError_t cushim_call_func_get_attributes(struct cudaFuncAttributes *attributes, const void *function)
{
    struct cushim_function *found;
    cudaError_t err = enter_with_kernel(&found, function, attributes);
    if (err)
        return err;
    const struct cushim_kernel *kernel = found->kernel;
    int values[cudaFuncAttributeMax];
    for (int attribute = FIRST_ATTRIBUTE; attribute < cudaFuncAttributeMax; attribute++)
        values[attribute] = cushim_api_function_attribute(found, cushim_api_thread.device, attribute);
    *attributes = (struct cudaFuncAttributes){
        .sharedSizeBytes = kernel->static_shared_bytes,
        .constSizeBytes = constant_bytes(found->module),
        .localSizeBytes = kernel->local_bytes,
        .maxThreadsPerBlock = (int)cushim_api_most_threads(kernel),
        .numRegs = (int)cushim_api_registers(kernel),
        /* CUB chooses its kernels by this, among those that were compiled. */
        .ptxVersion = kernel->architecture ? (int)kernel->architecture / 10 : ARCHITECTURE,
        .binaryVersion = ARCHITECTURE,
        .maxDynamicSharedSizeBytes = values[cudaFuncAttributeMaxDynamicSharedMemorySize],
        .preferredShmemCarveout = values[cudaFuncAttributePreferredSharedMemoryCarveout],
        .requiredClusterWidth = values[cudaFuncAttributeRequiredClusterWidth],
        .requiredClusterHeight = values[cudaFuncAttributeRequiredClusterHeight],
        .requiredClusterDepth = values[cudaFuncAttributeRequiredClusterDepth],
        .clusterSchedulingPolicyPreference = values[cudaFuncAttributeClusterSchedulingPolicyPreference],
        .nonPortableClusterSizeAllowed = values[cudaFuncAttributeNonPortableClusterSizeAllowed],
    };
    return cudaSuccess;
}

cudaError_t cushim_call_func_set_cache_config(const void *function, enum cudaFuncCache config)
{
    struct cushim_function *found;
    return enter_with_kernel(&found, function, (unsigned)config <= cudaFuncCachePreferEqual);
}

cudaError_t cushim_call_func_set_shared_mem_config(const void *function, enum cudaSharedMemConfig config)
{
    struct cushim_function *found;
    return enter_with_kernel(&found, function, (unsigned)config <= cudaSharedMemBankSizeEightByte);
}

cudaError_t cushim_call_func_get_name(const char **name, const void *function)
{
    struct cushim_function *found;
    cudaError_t err = enter_with_kernel(&found, function, name);
    if (!err)
        *name = found->kernel->name;
    return err;
}

cudaError_t cushim_call_func_get_param_info(const void *function, size_t index, size_t *offset, size_t *bytes)
{
    struct cushim_function *found;
    cudaError_t err = enter_with_kernel(&found, function, offset);
    if (err)
        return err;
    if (index >= found->kernel->parameter_count)
        return cushim_api_result(cudaErrorInvalidValue);
    *offset = found->kernel->parameters[index].offset;
    if (bytes)
        *bytes = found->kernel->parameters[index].size;
    return cudaSuccess;
}

cudaError_t cushim_call_get_kernel(cudaKernel_t *kernel, const void *function)
{
    struct cushim_function *found;
    cudaError_t err = enter_with_kernel(&found, function, kernel);
    if (!err)
        *kernel = (cudaKernel_t)found->kernel;
    return err;
}

cudaError_t cushim_call_get_func_by_symbol(cudaFunction_t *handle, const void *function)
{
    struct cushim_function *found;
    cudaError_t err = enter_with_kernel(&found, function, handle);
    if (!err)
        *handle = (cudaFunction_t)found->kernel;
    return err;
}

cudaError_t cushim_call_occupancy_max_active_blocks_per_multiprocessor_with_flags(int *blocks, const void *function,
                                                                                  int block_size, size_t shared_bytes,
                                                                                  unsigned flags)
{
    struct cushim_function *found;
    int device = cushim_api_thread.device;
    cudaError_t err = enter_with_kernel(&found, function, flags <= cudaOccupancyDisableCachingOverride);
    if (err)
        return err;
    if (!blocks || block_size <= 0)
        return cushim_api_result(cudaErrorInvalidValue);
    *blocks = cushim_api_resident_blocks(found, device, block_size, shared_bytes);
    return cudaSuccess;
}

cudaError_t cushim_call_occupancy_max_active_blocks_per_multiprocessor(int *blocks, const void *function,
                                                                       int block_size, size_t shared_bytes)
{
    return cushim_call_occupancy_max_active_blocks_per_multiprocessor_with_flags(blocks, function, block_size,
                                                                                 shared_bytes, cudaOccupancyDefault);
}

cudaError_t cushim_call_occupancy_available_dynamic_shared_per_block(size_t *shared_bytes, const void *function,
                                                                     int blocks, int block_size)
{
    struct cushim_function *found;
    int device = cushim_api_thread.device;
    cudaError_t err = enter_with_kernel(&found, function, true);
    if (err)
        return err;
    if (!shared_bytes || blocks <= 0 || block_size <= 0 ||
        blocks > cushim_api_resident_blocks(found, device, block_size, 0))
        return cushim_api_result(cudaErrorInvalidValue);
    *shared_bytes = cushim_api_available_shared_bytes(found, device, blocks);
    return cudaSuccess;
}

/* Of the sizes that keep the most threads resident, the largest wins. */
cudaError_t cushim_api_best_block_size(int *grid_size, int *block_size, const void *function,
                                       size_t (*shared_bytes)(void *context, int block_size), void *context,
                                       int block_size_limit, unsigned flags)
{
    struct cushim_function *found;
    int device = cushim_api_thread.device;
    cudaError_t err = enter_with_kernel(&found, function, flags <= cudaOccupancyDisableCachingOverride);
    if (err)
        return err;
    if (!grid_size || !block_size || block_size_limit < 0)
        return cushim_api_result(cudaErrorInvalidValue);
    int largest = (int)smaller(block_size_limit ? block_size_limit : CUSHIM_MAX_BLOCK_THREADS,
                               cushim_api_most_threads(found->kernel));
    int best_size = 0;
    int best_blocks = 0;
    for (int size = largest; size > 0; size = (size - 1) / CUSHIM_WARP_SIZE * CUSHIM_WARP_SIZE) {
        int blocks = cushim_api_resident_blocks(found, device, size, shared_bytes(context, size));
        if (blocks * size > best_blocks * best_size) {
            best_size = size;
            best_blocks = blocks;
        }
    }
    *grid_size = best_blocks * CUSHIM_MULTIPROCESSORS;
    *block_size = best_size;
    return cudaSuccess;
}
