/* function.c: finds kernels, describes them, and keeps their attributes, which last through a reset. */
#include "emu/api/function.h"

#include "emu/api/context.h"
#include "emu/api/properties.h"
#include "emu/core/os/report.h"
#include "emu/support/arithmetic.h"

#include <stdatomic.h>

/* No register allocator runs here. This is the most that lets a multiprocessor hold all its threads. */
enum { REGISTERS = CUSHIM_H100(MaxRegistersPerMultiprocessor) / CUSHIM_MULTIPROCESSOR_THREADS };

enum { ARCHITECTURE = 10 * CUSHIM_H100(ComputeCapabilityMajor) + CUSHIM_H100(ComputeCapabilityMinor) };
enum { FIRST_ATTRIBUTE = cudaFuncAttributeMaxDynamicSharedMemorySize, NAME_BYTES = 256 };

_Static_assert((int)cudaFuncAttributeMax <= CUSHIM_FUNCTION_ATTRIBUTES, "a function must have room for each attribute");

cudaError_t cushim_api_refuse_image(const char *name)
{
    static atomic_flag has_explained = ATOMIC_FLAG_INIT;
    char spelled[NAME_BYTES];
    if (!atomic_flag_test_and_set(&has_explained))
        cushim_report_warning("%s was built for no architecture that the emulated H100 can run; add -arch=sm_90",
                              cushim_report_name(name, spelled, sizeof spelled));
    return cushim_api_result(cudaErrorNoKernelImageForDevice);
}

cudaError_t cushim_api_find_kernel(struct cushim_function **found, const void *function)
{
    if (!function)
        return cushim_api_result(cudaErrorInvalidDeviceFunction);
    *found = cushim_function_by_handle(function);
    if (!*found)
        return cushim_api_result(cudaErrorInvalidResourceHandle);
    return (*found)->kernel->flags & CUSHIM_KERNEL_HAS_NO_IMAGE ? cushim_api_refuse_image((*found)->kernel->name)
                                                                : cudaSuccess;
}

static cudaError_t enter_with_kernel(struct cushim_function **found, const void *function, bool arguments_are_valid)
{
    cudaError_t err = cushim_api_enter(NULL);
    if (!err)
        err = cushim_api_require(arguments_are_valid);
    return err ? err : cushim_api_find_kernel(found, function);
}

static bool accepts(const struct cushim_kernel *kernel, enum cudaFuncAttribute attribute, int value)
{
    switch (attribute) {
    case cudaFuncAttributeMaxDynamicSharedMemorySize:
        return value >= 0 && value <= CUSHIM_H100(MaxSharedMemoryPerBlockOptin) - (int)kernel->static_shared_bytes;
    case cudaFuncAttributePreferredSharedMemoryCarveout:
        return value >= cudaSharedmemCarveoutDefault && value <= cudaSharedmemCarveoutMaxShared;
    default:
        return attribute > cudaFuncAttributeClusterDimMustBeSet && attribute < cudaFuncAttributeMax && value >= 0;
    }
}

static cudaError_t set_attribute(const void *function, int device, enum cudaFuncAttribute attribute, int value)
{
    struct cushim_function *found;
    cudaError_t err = enter_with_kernel(&found, function, true);
    if (err)
        return err;
    if (!accepts(found->kernel, attribute, value))
        return cushim_api_result(cudaErrorInvalidValue);
    return cushim_api_memory_result(cushim_function_set_attribute(found, device, attribute, value));
}

cudaError_t cudaFuncSetAttribute(const void *function, enum cudaFuncAttribute attribute, int value)
{
    return set_attribute(function, cushim_api_thread.device, attribute, value);
}

cudaError_t cudaKernelSetAttributeForDevice(cudaKernel_t kernel, enum cudaFuncAttribute attribute, int value,
                                            int device)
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

cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attributes, const void *function)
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
        .numRegs = REGISTERS,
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

cudaError_t cudaFuncSetCacheConfig(const void *function, enum cudaFuncCache config)
{
    struct cushim_function *found;
    return enter_with_kernel(&found, function, (unsigned)config <= cudaFuncCachePreferEqual);
}

cudaError_t cudaFuncSetSharedMemConfig(const void *function, enum cudaSharedMemConfig config)
{
    struct cushim_function *found;
    return enter_with_kernel(&found, function, (unsigned)config <= cudaSharedMemBankSizeEightByte);
}

cudaError_t cudaFuncGetName(const char **name, const void *function)
{
    struct cushim_function *found;
    cudaError_t err = enter_with_kernel(&found, function, name);
    if (!err)
        *name = found->kernel->name;
    return err;
}

cudaError_t cudaFuncGetParamInfo(const void *function, size_t index, size_t *offset, size_t *bytes)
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

cudaError_t cudaGetKernel(cudaKernel_t *kernel, const void *function)
{
    struct cushim_function *found;
    cudaError_t err = enter_with_kernel(&found, function, kernel);
    if (!err)
        *kernel = (cudaKernel_t)found->kernel;
    return err;
}

cudaError_t cudaGetFuncBySymbol(cudaFunction_t *handle, const void *function)
{
    struct cushim_function *found;
    cudaError_t err = enter_with_kernel(&found, function, handle);
    if (!err)
        *handle = (cudaFunction_t)found->kernel;
    return err;
}
