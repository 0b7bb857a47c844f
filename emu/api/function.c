/* function.c: finds kernels, describes them, and keeps their attributes, which last through a reset. */
#include "emu/api/function.h"

#include "emu/api/context.h"
#include "emu/api/properties.h"
#include "emu/core/module/module.h"
#include "emu/core/report.h"
#include "emu/support/arithmetic.h"

#include <stdatomic.h>
#include <stdlib.h>

/* No register allocator runs here. This is the most that lets a multiprocessor hold all its threads. */
enum { REGISTERS = CUSHIM_H100(MaxRegistersPerMultiprocessor) / CUSHIM_MULTIPROCESSOR_THREADS };

enum { ARCHITECTURE = 10 * CUSHIM_H100(ComputeCapabilityMajor) + CUSHIM_H100(ComputeCapabilityMinor) };
enum { FIRST_ATTRIBUTE = cudaFuncAttributeMaxDynamicSharedMemorySize, BUCKETS = 61, NAME_BYTES = 256 };

/* A kernel has an entry for a device once something has been set there. Entries are never freed, so reading needs no
 * lock. When its kernel is unloaded, an entry is left with none, for the next to take. */
struct entry {
    const struct cushim_kernel *_Atomic kernel;
    _Atomic int device;
    _Atomic int values[cudaFuncAttributeMax];
    struct entry *next;
};

static _Atomic(struct entry *) buckets[BUCKETS];

cudaError_t cushim_api_refuse_image(const char *name)
{
    static atomic_flag has_explained = ATOMIC_FLAG_INIT;
    char spelled[NAME_BYTES];
    if (!atomic_flag_test_and_set(&has_explained))
        cushim_report_warning("%s was built for no architecture that the emulated H100 can run; add -arch=sm_90",
                              cushim_report_name(name, spelled, sizeof spelled));
    return cushim_api_result(cudaErrorNoKernelImageForDevice);
}

cudaError_t cushim_api_find_kernel(const struct cushim_kernel **kernel, const void *function)
{
    if (!function)
        return cushim_api_result(cudaErrorInvalidDeviceFunction);
    *kernel = cushim_kernel_by_handle(function);
    if (!*kernel)
        return cushim_api_result(cudaErrorInvalidResourceHandle);
    return (*kernel)->flags & CUSHIM_KERNEL_HAS_NO_IMAGE ? cushim_api_refuse_image((*kernel)->name) : cudaSuccess;
}

static cudaError_t enter_with_kernel(const struct cushim_kernel **kernel, const void *function,
                                     bool arguments_are_valid)
{
    cudaError_t err = cushim_api_enter(NULL);
    if (!err)
        err = cushim_api_require(arguments_are_valid);
    return err ? err : cushim_api_find_kernel(kernel, function);
}

static struct entry *find_entry(const struct cushim_kernel *kernel, int device)
{
    struct entry *entry = buckets[(uintptr_t)kernel % BUCKETS];
    while (entry && (entry->kernel != kernel || entry->device != device))
        entry = entry->next;
    return entry;
}

static int initial_value(const struct cushim_kernel *kernel, enum cudaFuncAttribute attribute)
{
    if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize)
        return CUSHIM_DEFAULT_SHARED_BYTES - (int)kernel->static_shared_bytes;
    return attribute == cudaFuncAttributePreferredSharedMemoryCarveout ? cudaSharedmemCarveoutDefault : 0;
}

int cushim_api_function_attribute(const struct cushim_kernel *kernel, int device, enum cudaFuncAttribute attribute)
{
    const struct entry *entry = find_entry(kernel, device);
    return entry ? entry->values[attribute] : initial_value(kernel, attribute);
}

/* Another library may be loaded at the same address. */
static void forget_attributes(const struct cushim_module *module)
{
    for (uint32_t i = 0; i < module->kernel_count; i++) {
        const struct cushim_kernel *kernel = &module->kernels[i];
        for (struct entry *entry = buckets[(uintptr_t)kernel % BUCKETS]; entry; entry = entry->next)
            if (entry->kernel == kernel)
                entry->kernel = NULL;
    }
}

static struct entry *vacant_entry(_Atomic(struct entry *) *bucket)
{
    struct entry *entry = *bucket;
    while (entry && entry->kernel)
        entry = entry->next;
    if (!entry && (entry = calloc(1, sizeof *entry))) {
        entry->next = *bucket;
        *bucket = entry;
    }
    return entry;
}

static struct entry *add_entry(const struct cushim_kernel *kernel, int device)
{
    static struct cushim_unload_watcher watcher = {.forget = forget_attributes};
    cushim_module_watch(&watcher);
    struct entry *entry = vacant_entry(&buckets[(uintptr_t)kernel % BUCKETS]);
    if (!entry)
        return NULL;
    entry->device = device;
    for (int attribute = FIRST_ATTRIBUTE; attribute < cudaFuncAttributeMax; attribute++)
        entry->values[attribute] = initial_value(kernel, attribute);
    entry->kernel = kernel;
    return entry;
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
    const struct cushim_kernel *kernel;
    cudaError_t err = enter_with_kernel(&kernel, function, true);
    if (err)
        return err;
    if (!accepts(kernel, attribute, value))
        return cushim_api_result(cudaErrorInvalidValue);
    CUSHIM_API_LOCKED;
    struct entry *entry = find_entry(kernel, device);
    if (!entry)
        entry = add_entry(kernel, device);
    if (!entry)
        return cushim_api_result(cudaErrorMemoryAllocation);
    entry->values[attribute] = value;
    return cudaSuccess;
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
    for (uint32_t i = 0; module && i < module->variable_count; i++) {
        const struct cushim_variable *variable = &module->variables[i];
        if (variable->kind == CUSHIM_VARIABLE_CONSTANT)
            bytes = round_up(bytes, variable->alignment ? variable->alignment : 1) + variable->size;
    }
    return bytes;
}

cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attributes, const void *function)
{
    const struct cushim_kernel *kernel;
    cudaError_t err = enter_with_kernel(&kernel, function, attributes);
    if (err)
        return err;
    int values[cudaFuncAttributeMax];
    for (int attribute = FIRST_ATTRIBUTE; attribute < cudaFuncAttributeMax; attribute++)
        values[attribute] = cushim_api_function_attribute(kernel, cushim_api_thread.device, attribute);
    *attributes = (struct cudaFuncAttributes){
        .sharedSizeBytes = kernel->static_shared_bytes,
        .constSizeBytes = constant_bytes(cushim_kernel_module(kernel)),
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
    const struct cushim_kernel *kernel;
    return enter_with_kernel(&kernel, function, (unsigned)config <= cudaFuncCachePreferEqual);
}

cudaError_t cudaFuncSetSharedMemConfig(const void *function, enum cudaSharedMemConfig config)
{
    const struct cushim_kernel *kernel;
    return enter_with_kernel(&kernel, function, (unsigned)config <= cudaSharedMemBankSizeEightByte);
}

cudaError_t cudaFuncGetName(const char **name, const void *function)
{
    const struct cushim_kernel *kernel;
    cudaError_t err = enter_with_kernel(&kernel, function, name);
    if (!err)
        *name = kernel->name;
    return err;
}

cudaError_t cudaFuncGetParamInfo(const void *function, size_t index, size_t *offset, size_t *bytes)
{
    const struct cushim_kernel *kernel;
    cudaError_t err = enter_with_kernel(&kernel, function, offset);
    if (err)
        return err;
    if (index >= kernel->parameter_count)
        return cushim_api_result(cudaErrorInvalidValue);
    *offset = kernel->parameters[index].offset;
    if (bytes)
        *bytes = kernel->parameters[index].size;
    return cudaSuccess;
}

cudaError_t cudaGetKernel(cudaKernel_t *kernel, const void *function)
{
    const struct cushim_kernel *found;
    cudaError_t err = enter_with_kernel(&found, function, kernel);
    if (!err)
        *kernel = (cudaKernel_t)found;
    return err;
}

cudaError_t cudaGetFuncBySymbol(cudaFunction_t *handle, const void *function)
{
    const struct cushim_kernel *found;
    cudaError_t err = enter_with_kernel(&found, function, handle);
    if (!err)
        *handle = (cudaFunction_t)found;
    return err;
}
