/* in_kernel_by_name.c: the rest of the device runtime, with the parameters that PTX gives it; see emu/ptx/provided.def.
 */
#include "emu/api/runtime/in_kernel_by_name.h"

#include <stdbool.h>

cudaError_t cushim_in_kernel_take_error(void)
{
    return cushim_in_kernel_last_error(true);
}

cudaError_t cushim_in_kernel_peek_at_error(void)
{
    return cushim_in_kernel_last_error(false);
}

static cudaError_t answer(int *place, int value)
{
    if (!place)
        return cushim_in_kernel_result(cudaErrorInvalidValue);
    *place = value;
    return cudaSuccess;
}

cudaError_t cushim_in_kernel_get_version(int *version)
{
    return answer(version, CUDART_VERSION);
}

cudaError_t cushim_in_kernel_get_device(int *device)
{
    return answer(device, cushim_in_kernel_device());
}

cudaError_t cushim_in_kernel_get_device_count(int *count)
{
    return answer(count, cushim_in_kernel_device_count());
}

cudaError_t cushim_in_kernel_bank_size(int *config)
{
    return answer(config, cudaSharedMemBankSizeFourByte);
}

cudaError_t cushim_in_kernel_plain_occupancy(int *blocks, const void *kernel, int block_size, size_t shared_bytes)
{
    return cushim_in_kernel_occupancy(blocks, kernel, block_size, shared_bytes, cudaOccupancyDefault);
}

static cudaError_t create(void **handle, bool has_right_flags)
{
    if (!handle || !has_right_flags)
        return cushim_in_kernel_result(cudaErrorInvalidValue);
    *handle = cushim_in_kernel_handle();
    return cudaSuccess;
}

cudaError_t cushim_in_kernel_create_stream(void **stream, unsigned flags)
{
    return create(stream, flags <= cudaStreamNonBlocking);
}

cudaError_t cushim_in_kernel_create_event(void **event, unsigned flags)
{
    return create(event, flags == cudaEventDisableTiming);
}

cudaError_t cushim_in_kernel_destroy(void)
{
    return cudaSuccess;
}

cudaError_t cushim_in_kernel_allocate(void **pointer, size_t bytes)
{
    *pointer = cushim_device_malloc(bytes);
    return cushim_in_kernel_result(*pointer ? cudaSuccess : cudaErrorMemoryAllocation);
}

cudaError_t cushim_in_kernel_free(void *pointer)
{
    cushim_device_free(pointer);
    return cudaSuccess;
}

cudaError_t cushim_in_kernel_copy_row(void *to, const void *from, size_t bytes, cudaStream_t stream)
{
    return cushim_in_kernel_copy(to, bytes, from, bytes, bytes, 1, stream);
}

cudaError_t cushim_in_kernel_fill_row(void *to, int value, size_t bytes, cudaStream_t stream)
{
    return cushim_in_kernel_fill(to, bytes, value, bytes, 1, stream);
}

static char *start_of_slice(const struct cudaPitchedPtr *box, struct cudaPos corner, size_t slice)
{
    return box->ptr ? (char *)box->ptr + ((corner.z + slice) * box->ysize + corner.y) * box->pitch + corner.x : NULL;
}

cudaError_t cushim_in_kernel_copy_box(const struct cudaMemcpy3DParms *copy, cudaStream_t stream)
{
    cudaError_t err =
        cushim_in_kernel_result(copy && !copy->srcArray && !copy->dstArray ? cudaSuccess : cudaErrorInvalidValue);
    for (size_t slice = 0; !err && slice < copy->extent.depth; slice++)
        err = cushim_in_kernel_copy(start_of_slice(&copy->dstPtr, copy->dstPos, slice), copy->dstPtr.pitch,
                                    start_of_slice(&copy->srcPtr, copy->srcPos, slice), copy->srcPtr.pitch,
                                    copy->extent.width, copy->extent.height, stream);
    return err;
}

cudaError_t cushim_in_kernel_fill_box(const struct cudaPitchedPtr *box, int value, const struct cudaExtent *extent,
                                      cudaStream_t stream)
{
    cudaError_t err = cudaSuccess;
    for (size_t slice = 0; !err && slice < extent->depth; slice++)
        err = cushim_in_kernel_fill(start_of_slice(box, (struct cudaPos){0}, slice), box->pitch, value, extent->width,
                                    extent->height, stream);
    return err;
}
