/* properties.c: what a device says of itself. Devices differ only in their bus and their UUID. */
#include "emu/api/properties.h"
#include "emu/api/calls/calls.h"
#include "emu/api/context.h"

#include <cuda.h>
#include <stdio.h>
#include <stdlib.h>

static const int attributes[cudaDevAttrMax] = {
#define CUSHIM_ATTRIBUTE(name, number, value) [name] = (value),
#include <cushim/device_attributes.def>
#undef CUSHIM_ATTRIBUTE
    /* Only the driver has names for these. */
    [CU_DEVICE_ATTRIBUTE_CAN_TEX2D_GATHER] = 1,
    [CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED] = 1,
    [CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR_SUPPORTED] = 1,
    [CU_DEVICE_ATTRIBUTE_GENERIC_COMPRESSION_SUPPORTED] = 1,
    [CU_DEVICE_ATTRIBUTE_GPU_DIRECT_RDMA_WITH_CUDA_VMM_SUPPORTED] = 1,
};

static int attribute_of(int device, enum cudaDeviceAttr attribute)
{
    if (attribute == cudaDevAttrPageableMemoryAccess)
        return (int)cushim_settings()->hmm;
    return attributes[attribute] + (attribute == cudaDevAttrPciBusId ? device : 0);
}

cudaError_t cushim_call_device_get_attribute(int *value, enum cudaDeviceAttr attribute, int device)
{
    cudaError_t err = cushim_api_check_ordinal(device);
    if (err)
        return err;
    if (!value || attribute <= 0 || attribute >= cudaDevAttrMax)
        return cushim_api_result(cudaErrorInvalidValue);
    *value = attribute_of(device, attribute);
    return cudaSuccess;
}

cudaError_t cushim_call_get_device_properties(struct cudaDeviceProp *properties, int device)
{
    if (!properties)
        return cushim_api_result(cudaErrorInvalidValue);
    cudaError_t err = cushim_api_check_ordinal(device);
    if (err)
        return err;
    *properties = (struct cudaDeviceProp){
        .name = "cushim (emulated NVIDIA H100)",
        .uuid = {"cushim"},
        .totalGlobalMem = cushim_settings()->memory_bytes,
    };
    properties->uuid.bytes[sizeof properties->uuid.bytes - 1] = (char)device;
#define PROPERTY(field, attribute) properties->field = attribute_of(device, attribute);
#include "emu/api/calls/properties.def"
#undef PROPERTY
    return cudaSuccess;
}

cudaError_t cushim_call_device_get_pci_bus_id(char *text, int length, int device)
{
    cudaError_t err = cushim_api_check_ordinal(device);
    if (err)
        return err;
    if (!text || length <= 0)
        return cushim_api_result(cudaErrorInvalidValue);
    return cushim_api_require(snprintf(text, length, "0000:%02X:00.0", attribute_of(device, cudaDevAttrPciBusId)) <
                              length);
}

/* Reads `[domain:]bus:slot[.function]`. */
static bool parse_bus_id(const char *text, unsigned long fields[3])
{
    char *end;
    int count = 0;
    do {
        fields[0] = fields[1];
        fields[1] = fields[2];
        fields[2] = strtoul(text, &end, 16);
        if (end == text)
            return false;
        text = end + 1;
    } while (++count < 3 && *end == ':');
    return count >= 2 && (*end == '.' || *end == '\0');
}

cudaError_t cushim_call_device_get_by_pci_bus_id(int *device, const char *text)
{
    unsigned long fields[3] = {0};
    if (!device || !text || !parse_bus_id(text, fields))
        return cushim_api_result(cudaErrorInvalidValue);
    unsigned long found = fields[1] - CUSHIM_H100(PciBusId);
    if (fields[0] != 0 || fields[2] != 0 || found >= (unsigned long)cushim_gpu_count())
        return cushim_api_result(cudaErrorInvalidDevice);
    *device = (int)found;
    return cudaSuccess;
}
