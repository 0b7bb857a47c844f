/* peer.c: copies between devices. */
#include "emu/api/context.h"
#include "emu/api/runtime/copy.h"

/* Addresses are unified, so a copy between devices needs their numbers only to check them. */
static cudaError_t copy_between(const struct cudaMemcpy3DPeerParms *copy, enum cushim_api_manner manner,
                                cudaStream_t stream)
{
    cudaError_t err =
        copy ? cushim_api_check_pair(copy->dstDevice, copy->srcDevice) : cushim_api_result(cudaErrorInvalidValue);
    if (err)
        return err;
    struct cudaMemcpy3DParms request = {copy->srcArray, copy->srcPos, copy->srcPtr, copy->dstArray,
                                        copy->dstPos,   copy->dstPtr, copy->extent, cudaMemcpyDeviceToDevice};
    return cushim_api_copy(&request, manner, stream);
}

BLOCKING_AND_ASYNC(cudaMemcpy3DPeer, (const struct cudaMemcpy3DPeerParms *copy), copy_between, copy)

cudaError_t cudaMemcpyPeer(void *to, int to_device, const void *from, int from_device, size_t bytes)
{
    cudaError_t err = cushim_api_check_pair(to_device, from_device);
    return err ? err : cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToDevice);
}

cudaError_t cudaMemcpyPeerAsync(void *to, int to_device, const void *from, int from_device, size_t bytes,
                                cudaStream_t stream)
{
    cudaError_t err = cushim_api_check_pair(to_device, from_device);
    return err ? err : cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, stream);
}
