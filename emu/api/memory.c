/* memory.c: allocates device memory, and tells what a pointer points into. */
#include "emu/api/memory.h"

#include "emu/api/context.h"
#include "emu/api/graph/allocation.h"
#include "emu/api/graph/capture.h"
#include "emu/api/managed.h"
#include "emu/api/memory_pool.h"
#include "emu/api/properties.h"
#include "emu/core/module/module.h"
#include "emu/support/arithmetic.h"

enum { PITCH_UNIT = CUSHIM_H100(TextureAlignment) };

static enum cudaMemoryType type_of(enum cushim_memory_kind kind)
{
    if (kind == CUSHIM_MEMORY_PINNED || kind == CUSHIM_MEMORY_REGISTERED)
        return cudaMemoryTypeHost;
    return kind == CUSHIM_MEMORY_MANAGED ? cudaMemoryTypeManaged : cudaMemoryTypeDevice;
}

struct cushim_api_place cushim_api_place_of(const void *pointer)
{
    const char *byte = pointer;
    struct cushim_allocation allocation;
    if (cushim_heap_find(pointer, &allocation))
        return (struct cushim_api_place){type_of(allocation.kind), allocation.device,
                                         (char *)allocation.address + allocation.bytes - byte};
    const struct cushim_variable *variable = cushim_variable_by_address(pointer);
    if (variable)
        return (struct cushim_api_place){variable->kind == CUSHIM_VARIABLE_MANAGED ? cudaMemoryTypeManaged
                                                                                   : cudaMemoryTypeDevice,
                                         cushim_api_thread.device, (char *)variable->address + variable->size - byte};
    return (struct cushim_api_place){cudaMemoryTypeUnregistered, cudaInvalidDeviceId,
                                     pointer ? UINTPTR_MAX - (uintptr_t)pointer : 0};
}

bool cushim_api_place_holds(const struct cushim_api_place *place, const struct cushim_box *box,
                            const struct cushim_pitch *pitch)
{
    size_t last_row;
    size_t last_slice;
    size_t span;
    return !__builtin_mul_overflow(box->rows - 1, pitch->row, &last_row) &&
           !__builtin_mul_overflow(box->slices - 1, pitch->slice, &last_slice) &&
           !__builtin_add_overflow(last_row, last_slice, &span) &&
           !__builtin_add_overflow(span, box->row_bytes, &span) && span <= place->bytes_left;
}

bool cushim_api_find_start(const void *pointer, struct cushim_allocation *found)
{
    return cushim_heap_find(pointer, found) && found->address == pointer;
}

cudaError_t cushim_api_enter_unsafe(int *device)
{
    cudaError_t err = cushim_api_enter(device);
    return err ? err : cushim_api_capture_check_unsafe();
}

static cudaError_t allocate(void **pointer, struct cushim_allocation request)
{
    if (!pointer)
        return cushim_api_result(cudaErrorInvalidValue);
    *pointer = NULL;
    if (request.bytes == 0)
        return cudaSuccess;
    cudaError_t err = cushim_api_enter_unsafe(&request.device);
    if (err)
        return err;
    *pointer = cushim_api_allocate_patiently(&request);
    return cushim_api_memory_result(*pointer);
}

cudaError_t cushim_api_allocate(void **pointer, size_t bytes, enum cushim_memory_kind kind, unsigned flags,
                                const void *site)
{
    return allocate(pointer, (struct cushim_allocation){.bytes = bytes, .kind = kind, .flags = flags, .site = site});
}

cudaError_t cushim_api_free_when_idle(const struct cushim_allocation *allocation)
{
    cudaError_t err = cushim_api_drain(allocation->device);
    if (err)
        return err;
    void *pointer = allocation->address;
    if (allocation->flags == CUSHIM_API_IN_GRAPH)
        return cushim_api_graph_memory_free(pointer, NULL);
    return allocation->flags == CUSHIM_API_POOLED ? cushim_api_pool_free(pointer)
                                                  : cushim_api_require(cushim_heap_free(pointer));
}

void cushim_api_free_if_present(void *pointer, uint64_t serial)
{
    struct cushim_allocation allocation;
    if (cushim_api_find_start(pointer, &allocation) && allocation.serial == serial)
        cushim_heap_free(pointer);
}

cudaError_t cudaMalloc(void **pointer, size_t bytes)
{
    return cushim_api_allocate(pointer, bytes, CUSHIM_MEMORY_DEVICE, CUSHIM_API_PLAIN, __builtin_return_address(0));
}

static cudaError_t allocate_pitched(void **pointer, size_t *pitch, struct cudaExtent extent, const void *site)
{
    size_t row = round_up(extent.width, PITCH_UNIT);
    size_t bytes;
    if (row < extent.width || __builtin_mul_overflow(row, extent.height, &bytes) ||
        __builtin_mul_overflow(bytes, extent.depth, &bytes))
        bytes = SIZE_MAX;
    struct cushim_allocation request = {
        .bytes = bytes, .pitch = row, .kind = CUSHIM_MEMORY_DEVICE, .flags = CUSHIM_API_PLAIN, .site = site};
    cudaError_t err = allocate(pointer, request);
    if (err)
        return err;
    *pitch = bytes ? row : 0;
    return cudaSuccess;
}

cudaError_t cudaMallocPitch(void **pointer, size_t *pitch, size_t width, size_t height)
{
    if (!pitch)
        return cushim_api_result(cudaErrorInvalidValue);
    return allocate_pitched(pointer, pitch, (struct cudaExtent){width, height, 1}, __builtin_return_address(0));
}

cudaError_t cudaMalloc3D(struct cudaPitchedPtr *pointer, struct cudaExtent extent)
{
    if (!pointer)
        return cushim_api_result(cudaErrorInvalidValue);
    pointer->xsize = extent.width;
    pointer->ysize = extent.height;
    return allocate_pitched(&pointer->ptr, &pointer->pitch, extent, __builtin_return_address(0));
}

cudaError_t cudaFree(void *pointer)
{
    cudaError_t err = cushim_api_enter_unsafe(NULL);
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

cudaError_t cudaMemGetInfo(size_t *free_bytes, size_t *total_bytes)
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

cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes, const void *pointer)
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
