/* device.c: starts the driver, and describes its devices. */
#include "emu/api/driver/driver.h"
#include "emu/api/properties.h"

#include <stdio.h>

CUresult cuInit(unsigned flags)
{
    if (flags)
        return CUDA_ERROR_INVALID_VALUE;
    cushim_api_is_initialized = true;
    return cushim_gpu_fault(0) == CUSHIM_FAULT_FORKED ? CUDA_ERROR_NOT_INITIALIZED : CUDA_SUCCESS;
}

CUresult cuDriverGetVersion(int *version)
{
    if (!version)
        return CUDA_ERROR_INVALID_VALUE;
    *version = CUDA_VERSION;
    return CUDA_SUCCESS;
}

static cudaError_t answer(int *place, int value)
{
    if (place)
        *place = value;
    return cushim_api_require(place);
}

FORWARD(cuDeviceGetCount, (int *count), answer(count, cushim_gpu_count()))
FORWARD(cuDeviceGet, (CUdevice * device, int ordinal),
        AFTER(cushim_api_check_ordinal(ordinal), answer(device, ordinal)))
FORWARD(cuDeviceGetAttribute, (int *value, CUdevice_attribute attribute, CUdevice device),
        cushim_call_device_get_attribute(value, (enum cudaDeviceAttr)attribute, device))
FORWARD(cuDeviceGetPCIBusId, (char *text, int length, CUdevice device),
        cushim_call_device_get_pci_bus_id(text, length, device))
FORWARD(cuDeviceGetByPCIBusId, (CUdevice * device, const char *text),
        cushim_call_device_get_by_pci_bus_id(device, text))
FORWARD(cuDeviceCanAccessPeer, (int *can_access, CUdevice device, CUdevice peer),
        cushim_call_device_can_access_peer(can_access, device, peer))
FORWARD(cuDeviceGetP2PAttribute, (int *value, CUdevice_P2PAttribute attribute, CUdevice device, CUdevice peer),
        cushim_call_device_get_p2p_attribute(value, (enum cudaDeviceP2PAttr)attribute, device, peer))
FORWARD(cuDeviceGetExecAffinitySupport, (int *is_supported, CUexecAffinityType type, CUdevice device),
        IF_VALID(type == CU_EXEC_AFFINITY_TYPE_SM_COUNT,
                 AFTER(cushim_api_check_ordinal(device), answer(is_supported, false))))

cudaError_t cushim_cuDeviceComputeCapability(int *major, int *minor, CUdevice device)
{
    cudaError_t err = cushim_call_device_get_attribute(major, cudaDevAttrComputeCapabilityMajor, device);
    return err ? err : answer(minor, CUSHIM_H100(ComputeCapabilityMinor));
}

cudaError_t cushim_cuDeviceGetName(char *name, int length, CUdevice device)
{
    struct cudaDeviceProp properties;
    cudaError_t err = IF_VALID(name && length > 0, cushim_call_get_device_properties(&properties, device));
    if (!err)
        snprintf(name, (size_t)length, "%s", properties.name);
    return err;
}

cudaError_t cushim_cuDeviceGetUuid_v2(CUuuid *uuid, CUdevice device)
{
    struct cudaDeviceProp properties;
    cudaError_t err = IF_VALID(uuid, cushim_call_get_device_properties(&properties, device));
    if (!err)
        *uuid = properties.uuid;
    return err;
}
FIRST_AS_SECOND(cuDeviceGetUuid)

cudaError_t cushim_cuDeviceTotalMem_v2(size_t *bytes, CUdevice device)
{
    cudaError_t err = IF_VALID(bytes, cushim_api_check_ordinal(device));
    if (!err)
        *bytes = cushim_settings()->memory_bytes;
    return err;
}

cudaError_t cushim_cuDeviceGetProperties(CUdevprop *properties, CUdevice device)
{
    cudaError_t err = IF_VALID(properties, cushim_api_check_ordinal(device));
    if (err)
        return err;
    *properties = (CUdevprop){
        .maxThreadsPerBlock = CUSHIM_H100(MaxThreadsPerBlock),
        .maxThreadsDim = {CUSHIM_H100(MaxBlockDimX), CUSHIM_H100(MaxBlockDimY), CUSHIM_H100(MaxBlockDimZ)},
        .maxGridSize = {CUSHIM_H100(MaxGridDimX), CUSHIM_H100(MaxGridDimY), CUSHIM_H100(MaxGridDimZ)},
        .sharedMemPerBlock = CUSHIM_H100(MaxSharedMemoryPerBlock),
        .totalConstantMemory = CUSHIM_H100(TotalConstantMemory),
        .SIMDWidth = CUSHIM_H100(WarpSize),
        .memPitch = CUSHIM_H100(MaxPitch),
        .regsPerBlock = CUSHIM_H100(MaxRegistersPerBlock),
        .clockRate = CUSHIM_H100(ClockRate),
        .textureAlign = CUSHIM_H100(TextureAlignment),
    };
    return cudaSuccess;
}
