/* memory.c: allocates and frees device memory at once, and describes pointers. */
#include "emu/api/memory.h"
#include "emu/api/calls/calls.h"
#include "emu/api/context.h"
#include "emu/api/graph/capture.h"
#include "emu/api/managed.h"
#include "emu/api/memory_pool.h"
#include "emu/api/properties.h"
#include "emu/support/arithmetic.h"

enum { PITCH_UNIT = CUSHIM_H100(TextureAlignment) };

cudaError_t cushim_call_malloc(void **pointer, size_t bytes)
{
    return cushim_api_allocate(
        pointer, (struct cushim_allocation){.bytes = bytes, .kind = CUSHIM_MEMORY_DEVICE, .flags = CUSHIM_API_PLAIN});
}

static cudaError_t allocate_pitched(void **pointer, size_t *pitch, struct cudaExtent extent)
{
    size_t row = round_up(extent.width, PITCH_UNIT);
    size_t bytes;
    if (row < extent.width || __builtin_mul_overflow(row, extent.height, &bytes) ||
        __builtin_mul_overflow(bytes, extent.depth, &bytes))
        bytes = SIZE_MAX;
    struct cushim_allocation request = {
        .bytes = bytes, .pitch = row, .kind = CUSHIM_MEMORY_DEVICE, .flags = CUSHIM_API_PLAIN};
    cudaError_t err = cushim_api_allocate(pointer, request);
    if (err)
        return err;
    *pitch = bytes ? row : 0;
    return cudaSuccess;
}

cudaError_t cushim_call_malloc_pitch(void **pointer, size_t *pitch, size_t width, size_t height)
{
    if (!pitch)
        return cushim_api_result(cudaErrorInvalidValue);
    return allocate_pitched(pointer, pitch, (struct cudaExtent){width, height, 1});
}

cudaError_t cushim_call_malloc_3d(struct cudaPitchedPtr *pointer, struct cudaExtent extent)
{
    if (!pointer)
        return cushim_api_result(cudaErrorInvalidValue);
    pointer->xsize = extent.width;
    pointer->ysize = extent.height;
    return allocate_pitched(&pointer->ptr, &pointer->pitch, extent);
}

cudaError_t cushim_call_free(void *pointer)
{
    cudaError_t err = cushim_api_enter_to_free();
    if (err || !pointer)
        return err;
    struct cushim_allocation allocation;
    if (!cushim_api_find_start(pointer, &allocation))
        return cushim_api_result(cudaErrorInvalidValue);
    if (allocation.kind == CUSHIM_MEMORY_MANAGED)
        cushim_api_advice_forget(pointer);
    else if (allocation.kind != CUSHIM_MEMORY_DEVICE && allocation.flags != CUSHIM_API_POOLED)
        return cushim_api_result(cudaErrorInvalidValue);
    return cushim_api_free_when_idle(&allocation);
}

cudaError_t cushim_call_mem_get_info(size_t *free_bytes, size_t *total_bytes)
{
    int device;
    cudaError_t err = cushim_api_enter(&device);
    if (err)
        return err;
    size_t total = cushim_settings()->memory_bytes;
    size_t used = cushim_heap_used_bytes(device);
    if (free_bytes)
        *free_bytes = used < total ? total - used : 0;
    if (total_bytes)
        *total_bytes = total;
    return cudaSuccess;
}

cudaError_t cushim_call_pointer_get_attributes(struct cudaPointerAttributes *attributes, const void *pointer)
{
    if (!attributes)
        return cushim_api_result(cudaErrorInvalidValue);
    struct cushim_api_place place = cushim_api_place_of(pointer);
    *attributes = (struct cudaPointerAttributes){
        .type = place.type,
        .device = place.device,
        .devicePointer = place.type == cudaMemoryTypeUnregistered && !cushim_settings()->hmm ? NULL : (void *)pointer,
        .hostPointer = place.type == cudaMemoryTypeDevice ? NULL : (void *)pointer,
    };
    return cudaSuccess;
}
