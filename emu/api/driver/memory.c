/* memory.c: allocates and frees memory of every kind, and takes advice on it. */
#include "emu/api/memory.h"
#include "emu/api/driver/driver.h"

FORWARD(cuMemGetInfo_v2, (size_t *free_bytes, size_t *total_bytes), cushim_call_mem_get_info(free_bytes, total_bytes))
FORWARD(cuMemAlloc_v2, (CUdeviceptr * address, size_t bytes),
        IN_CONTEXT(IF_VALID(bytes, cushim_call_malloc((void **)address, bytes))))
FORWARD(cuMemFree_v2, (CUdeviceptr address), cushim_call_free(as_pointer(address)))

cudaError_t cushim_cuMemAllocPitch_v2(CUdeviceptr *address, size_t *pitch, size_t width, size_t height,
                                      unsigned element_bytes)
{
    bool is_valid = width && height && (element_bytes == 4 || element_bytes == 8 || element_bytes == 16);
    return IN_CONTEXT(IF_VALID(is_valid, cushim_call_malloc_pitch((void **)address, pitch, width, height)));
}

/* The host's memory */

FORWARD(cuMemHostAlloc, (void **pointer, size_t bytes, unsigned flags),
        IN_CONTEXT(cushim_call_host_alloc(pointer, bytes, flags)))
FORWARD(cuMemAllocHost_v2, (void **pointer, size_t bytes), cushim_cuMemHostAlloc(pointer, bytes, 0))
FORWARD(cuMemFreeHost, (void *pointer), cushim_call_free_host(pointer))
FORWARD(cuMemHostRegister_v2, (void *pointer, size_t bytes, unsigned flags),
        cushim_call_host_register(pointer, bytes, flags))
FIRST_AS_SECOND(cuMemHostRegister)
FORWARD(cuMemHostUnregister, (void *pointer), cushim_call_host_unregister(pointer))
FORWARD(cuMemHostGetDevicePointer_v2, (CUdeviceptr * address, void *pointer, unsigned flags),
        IN_CONTEXT(cushim_call_host_get_device_pointer((void **)address, pointer, flags)))

/* Unlike the runtime, it tells whether the memory is portable. */
cudaError_t cushim_cuMemHostGetFlags(unsigned *flags, void *pointer)
{
    struct cushim_allocation allocation;
    cudaError_t err = cushim_call_host_get_flags(flags, pointer);
    if (!err && cushim_heap_find(pointer, &allocation))
        *flags |= allocation.flags & CU_MEMHOSTALLOC_PORTABLE;
    return err;
}

/* Managed memory */

static struct cudaMemLocation location_of(CUmemLocation location)
{
    return (struct cudaMemLocation){(enum cudaMemLocationType)location.type, location.id};
}

static CUmemLocation processor(CUdevice device)
{
    return (CUmemLocation){device == CU_DEVICE_CPU ? CU_MEM_LOCATION_TYPE_HOST : CU_MEM_LOCATION_TYPE_DEVICE, device};
}

FORWARD(cuMemAllocManaged, (CUdeviceptr * address, size_t bytes, unsigned flags),
        IF_VALID(bytes, cushim_call_malloc_managed((void **)address, bytes, flags)))
FORWARD(cuMemAdvise_v2, (CUdeviceptr address, size_t bytes, CUmem_advise advice, CUmemLocation location),
        cushim_call_mem_advise(as_pointer(address), bytes, (enum cudaMemoryAdvise)advice, location_of(location)))
FORWARD(cuMemAdvise, (CUdeviceptr address, size_t bytes, CUmem_advise advice, CUdevice device),
        cushim_cuMemAdvise_v2(address, bytes, advice, processor(device)))
FORWARD(cuMemPrefetchAsync_v2,
        (CUdeviceptr address, size_t bytes, CUmemLocation location, unsigned flags, CUstream stream),
        cushim_call_mem_prefetch_async(as_pointer(address), bytes, location_of(location), flags, stream))
FORWARD(cuMemPrefetchAsync, (CUdeviceptr address, size_t bytes, CUdevice device, CUstream stream),
        cushim_cuMemPrefetchAsync_v2(address, bytes, processor(device), 0, stream))
FORWARD(cuMemPrefetchBatchAsync,
        (CUdeviceptr * addresses, size_t *bytes, size_t count, CUmemLocation *locations, size_t *location_starts,
         size_t location_count, unsigned long long flags, CUstream stream),
        cushim_call_mem_prefetch_batch_async((void **)addresses, bytes, count, (struct cudaMemLocation *)locations,
                                             location_starts, location_count, flags, stream))
FORWARD(cuMemRangeGetAttribute,
        (void *value, size_t value_bytes, CUmem_range_attribute attribute, CUdeviceptr address, size_t bytes),
        cushim_call_mem_range_get_attribute(value, value_bytes, (enum cudaMemRangeAttribute)attribute,
                                            as_pointer(address), bytes))
FORWARD(cuMemRangeGetAttributes,
        (void **values, size_t *value_bytes, CUmem_range_attribute *attributes, size_t count, CUdeviceptr address,
         size_t bytes),
        cushim_call_mem_range_get_attributes(values, value_bytes, (enum cudaMemRangeAttribute *)attributes, count,
                                             as_pointer(address), bytes))
FORWARD(cuStreamAttachMemAsync, (CUstream stream, CUdeviceptr address, size_t bytes, unsigned flags),
        cushim_call_stream_attach_mem_async(stream, as_pointer(address), bytes, flags))
