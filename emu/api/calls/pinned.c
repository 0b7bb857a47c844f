/* pinned.c: host memory that devices can reach. It is always mapped, at the address that the host uses. */
#include "emu/api/calls/calls.h"
#include "emu/api/graph/capture.h"
#include "emu/api/memory.h"
#include "emu/api/memory_pool.h"

enum {
    ALLOC_FLAGS = cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined,
    REGISTER_FLAGS =
        cudaHostRegisterPortable | cudaHostRegisterMapped | cudaHostRegisterIoMemory | cudaHostRegisterReadOnly,
};

cudaError_t cushim_call_host_alloc(void **pointer, size_t bytes, unsigned flags)
{
    if (flags & ~ALLOC_FLAGS)
        return cushim_api_result(cudaErrorInvalidValue);
    return cushim_api_allocate(
        pointer, (struct cushim_allocation){.bytes = bytes, .kind = CUSHIM_MEMORY_PINNED, .flags = flags});
}

static cudaError_t release(void *pointer, enum cushim_memory_kind kind)
{
    struct cushim_allocation allocation;
    if (!cushim_api_find_start(pointer, &allocation) || allocation.kind != kind)
        return cushim_api_result(cudaErrorInvalidValue);
    return cushim_api_free_when_idle(&allocation);
}

cudaError_t cushim_call_free_host(void *pointer)
{
    cudaError_t err = cushim_api_enter_to_free();
    return err || !pointer ? err : release(pointer, CUSHIM_MEMORY_PINNED);
}

cudaError_t cushim_call_host_register(void *pointer, size_t bytes, unsigned flags)
{
    struct cushim_allocation request = {.address = pointer,
                                        .bytes = bytes,
                                        .kind = CUSHIM_MEMORY_REGISTERED,
                                        .is_read_only = flags & cudaHostRegisterReadOnly,
                                        .flags = flags};
    cudaError_t err = cushim_api_enter_unsafe(&request.device);
    if (err)
        return err;
    if (!pointer || bytes == 0 || bytes > UINTPTR_MAX - (uintptr_t)pointer || (flags & ~REGISTER_FLAGS))
        return cushim_api_result(cudaErrorInvalidValue);
    request.context = cushim_api_thread.context;
    struct cushim_allocation existing;
    if (cushim_heap_find(pointer, &existing) && existing.kind != CUSHIM_MEMORY_REGISTERED)
        return cushim_api_result(cudaErrorInvalidValue);
    return cushim_heap_allocate(&request) ? cudaSuccess : cushim_api_result(cudaErrorHostMemoryAlreadyRegistered);
}

cudaError_t cushim_call_host_unregister(void *pointer)
{
    cudaError_t err = cushim_api_enter_to_free();
    if (err)
        return err;
    if (pointer && cushim_api_place_of(pointer).type == cudaMemoryTypeUnregistered)
        return cushim_api_result(cudaErrorHostMemoryNotRegistered);
    return release(pointer, CUSHIM_MEMORY_REGISTERED);
}

cudaError_t cushim_call_host_get_device_pointer(void **on_device, void *on_host, unsigned flags)
{
    if (!on_device || flags || cushim_api_place_of(on_host).type != cudaMemoryTypeHost)
        return cushim_api_result(cudaErrorInvalidValue);
    *on_device = on_host;
    return cudaSuccess;
}

cudaError_t cushim_call_host_get_flags(unsigned *flags, void *pointer)
{
    struct cushim_allocation allocation;
    if (!flags || cushim_api_place_of(pointer).type != cudaMemoryTypeHost || !cushim_heap_find(pointer, &allocation))
        return cushim_api_result(cudaErrorInvalidValue);
    *flags = (allocation.flags & ~(cudaHostAllocPortable | CUSHIM_API_POOLED)) | cudaHostAllocMapped;
    return cudaSuccess;
}
