/* peer.c: access and copies between devices, which are all joined as by NVLink. */
#include "emu/api/context.h"
#include "emu/api/runtime/copy.h"
#include "emu/core/memory/reach.h"

#include <stdatomic.h>

static cudaError_t check_pair(int device, int peer)
{
    cudaError_t err = cushim_api_check_ordinal(device);
    return err ? err : cushim_api_check_ordinal(peer);
}

cudaError_t cudaDeviceCanAccessPeer(int *can_access, int device, int peer)
{
    cudaError_t err = check_pair(device, peer);
    if (err)
        return err;
    if (!can_access)
        return cushim_api_result(cudaErrorInvalidValue);
    *can_access = device != peer;
    return cudaSuccess;
}

static cudaError_t enter_with_peer(int *device, int peer)
{
    cudaError_t err = cushim_api_enter(device);
    return err ? err : cushim_api_check_ordinal(peer);
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags)
{
    int device;
    cudaError_t err = enter_with_peer(&device, peer);
    if (err)
        return err;
    if (flags)
        return cushim_api_result(cudaErrorInvalidValue);
    if (peer == device)
        return cushim_api_result(cudaErrorPeerAccessUnsupported);
    unsigned before = atomic_fetch_or(&cushim_peers[device], 1U << peer);
    return before >> peer & 1 ? cushim_api_result(cudaErrorPeerAccessAlreadyEnabled) : cudaSuccess;
}

cudaError_t cudaDeviceDisablePeerAccess(int peer)
{
    int device;
    cudaError_t err = enter_with_peer(&device, peer);
    if (err)
        return err;
    unsigned before = atomic_fetch_and(&cushim_peers[device], ~(1U << peer));
    return before >> peer & 1 ? cudaSuccess : cushim_api_result(cudaErrorPeerAccessNotEnabled);
}

cudaError_t cudaDeviceGetP2PAttribute(int *value, enum cudaDeviceP2PAttr attribute, int device, int peer)
{
    cudaError_t err = check_pair(device, peer);
    if (err)
        return err;
    if (device == peer)
        return cushim_api_result(cudaErrorInvalidDevice);
    if (!value || attribute < cudaDevP2PAttrPerformanceRank ||
        attribute > cudaDevP2PAttrOnlyPartialNativeAtomicSupported)
        return cushim_api_result(cudaErrorInvalidValue);
    *value = attribute != cudaDevP2PAttrPerformanceRank && attribute != cudaDevP2PAttrOnlyPartialNativeAtomicSupported;
    return cudaSuccess;
}

/* Addresses are unified, so a copy between devices needs their numbers only to check them. */
static cudaError_t copy_between(const struct cudaMemcpy3DPeerParms *copy, enum cushim_api_manner manner,
                                cudaStream_t stream)
{
    cudaError_t err = copy ? check_pair(copy->dstDevice, copy->srcDevice) : cushim_api_result(cudaErrorInvalidValue);
    if (err)
        return err;
    struct cudaMemcpy3DParms request = {copy->srcArray, copy->srcPos, copy->srcPtr, copy->dstArray,
                                        copy->dstPos,   copy->dstPtr, copy->extent, cudaMemcpyDeviceToDevice};
    return cushim_api_copy(&request, manner, stream);
}

BLOCKING_AND_ASYNC(cudaMemcpy3DPeer, (const struct cudaMemcpy3DPeerParms *copy), copy_between, copy)

cudaError_t cudaMemcpyPeer(void *to, int to_device, const void *from, int from_device, size_t bytes)
{
    cudaError_t err = check_pair(to_device, from_device);
    return err ? err : cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToDevice);
}

cudaError_t cudaMemcpyPeerAsync(void *to, int to_device, const void *from, int from_device, size_t bytes,
                                cudaStream_t stream)
{
    cudaError_t err = check_pair(to_device, from_device);
    return err ? err : cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, stream);
}
