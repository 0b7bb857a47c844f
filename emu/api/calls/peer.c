/* peer.c: access between devices, which are all joined as by NVLink. */
#include "emu/api/calls/calls.h"
#include "emu/api/context.h"
#include "emu/core/memory/reach.h"

#include <stdatomic.h>

cudaError_t cushim_call_device_can_access_peer(int *can_access, int device, int peer)
{
    cudaError_t err = cushim_api_check_pair(device, peer);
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

cudaError_t cushim_call_device_enable_peer_access(int peer, unsigned flags)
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

cudaError_t cushim_call_device_disable_peer_access(int peer)
{
    int device;
    cudaError_t err = enter_with_peer(&device, peer);
    if (err)
        return err;
    unsigned before = atomic_fetch_and(&cushim_peers[device], ~(1U << peer));
    return before >> peer & 1 ? cudaSuccess : cushim_api_result(cudaErrorPeerAccessNotEnabled);
}

cudaError_t cushim_call_device_get_p2p_attribute(int *value, enum cudaDeviceP2PAttr attribute, int device, int peer)
{
    cudaError_t err = cushim_api_check_pair(device, peer);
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
