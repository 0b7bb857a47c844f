/* function.c: finds kernels, and sets their attributes, which last through a reset. */
#include "emu/api/function.h"

#include "emu/api/properties.h"
#include "emu/core/os/report.h"

#include <stdatomic.h>

enum { NAME_BYTES = 256 };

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

cudaError_t cushim_api_function_set_attribute(struct cushim_function *found, int device,
                                              enum cudaFuncAttribute attribute, int value)
{
    if (!accepts(found->kernel, attribute, value))
        return cushim_api_result(cudaErrorInvalidValue);
    return cushim_api_memory_result(cushim_function_set_attribute(found, device, attribute, value));
}
