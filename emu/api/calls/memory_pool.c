/* memory_pool.c: stream-ordered allocation, and the settings of pools and of graphs' memory. */
#include "emu/api/memory_pool.h"
#include "emu/api/calls/calls.h"
#include "emu/api/calls/shared_pool.h"
#include "emu/api/context.h"
#include "emu/api/graph/allocation.h"

cudaError_t cushim_call_mem_pool_create(cudaMemPool_t *pool, const struct cudaMemPoolProps *properties)
{
    if (!pool || !properties)
        return cushim_api_result(cudaErrorInvalidValue);
    struct cudaMemLocation location = properties->location;
    bool on_device = location.type == cudaMemLocationTypeDevice;
    if (on_device && (location.id < 0 || location.id >= cushim_gpu_count()))
        return cushim_api_result(cudaErrorInvalidValue);
    bool is_managed = properties->allocType == cudaMemAllocationTypeManaged;
    if (properties->handleTypes & ~(cudaMemHandleTypePosixFileDescriptor | cudaMemHandleTypeFabric) ||
        (!is_managed && (properties->allocType != cudaMemAllocationTypePinned || !location.type)))
        return cushim_api_result(cudaErrorInvalidValue);
    int device = on_device ? location.id : cushim_api_thread.device;
    if (is_managed)
        return cushim_api_pool_create(pool, device, CUSHIM_MEMORY_MANAGED, properties->maxSize);
    cudaError_t err = cushim_api_pool_create(pool, device, on_device ? CUSHIM_MEMORY_DEVICE : CUSHIM_MEMORY_PINNED,
                                             properties->maxSize);
    return err || !(properties->handleTypes & cudaMemHandleTypePosixFileDescriptor) ? err
                                                                                    : cushim_api_pool_open_file(*pool);
}

cudaError_t cushim_call_mem_pool_trim_to(cudaMemPool_t pool, size_t bytes_to_keep)
{
    CUSHIM_API_LOCKED;
    cudaError_t err = cushim_api_pool_check(pool);
    if (err)
        return err;
    cushim_api_pool_trim(pool, bytes_to_keep);
    return cudaSuccess;
}

cudaError_t cushim_call_mem_pool_destroy(cudaMemPool_t pool)
{
    return cushim_api_pool_destroy(pool);
}

cudaError_t cushim_call_device_get_default_mem_pool(cudaMemPool_t *pool, int device)
{
    return cushim_api_pool_of_device(pool, device, true);
}

cudaError_t cushim_call_device_get_mem_pool(cudaMemPool_t *pool, int device)
{
    return cushim_api_pool_of_device(pool, device, false);
}

cudaError_t cushim_call_device_set_mem_pool(int device, cudaMemPool_t pool)
{
    return cushim_api_pool_choose(device, pool);
}

static cudaError_t check_attribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute, const void *value)
{
    cudaError_t err = cushim_api_pool_check(pool);
    return err ? err : cushim_api_require(value && attribute > 0 && attribute <= cudaMemPoolAttrUsedMemHigh);
}

cudaError_t cushim_call_mem_pool_get_attribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute, void *value)
{
    CUSHIM_API_LOCKED;
    cudaError_t err = check_attribute(pool, attribute, value);
    if (err)
        return err;
    if (attribute < cudaMemPoolAttrReleaseThreshold)
        *(int *)value = (int)pool->attributes[attribute];
    else
        *(uint64_t *)value = pool->attributes[attribute];
    return cudaSuccess;
}

cudaError_t cushim_call_mem_pool_set_attribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute, void *value)
{
    CUSHIM_API_LOCKED;
    cudaError_t err = check_attribute(pool, attribute, value);
    if (err)
        return err;
    uint64_t number = attribute < cudaMemPoolAttrReleaseThreshold ? *(int *)value != 0 : *(uint64_t *)value;
    bool is_high_mark = attribute == cudaMemPoolAttrReservedMemHigh || attribute == cudaMemPoolAttrUsedMemHigh;
    if (attribute > cudaMemPoolAttrReleaseThreshold && !(is_high_mark && number == 0))
        return cushim_api_result(cudaErrorInvalidValue);
    pool->attributes[attribute] = number;
    return cudaSuccess;
}

static cudaError_t check_access(cudaMemPool_t pool, const struct cudaMemLocation *location)
{
    cudaError_t err = cushim_api_pool_check(pool);
    if (err)
        return err;
    return location && location->type == cudaMemLocationTypeDevice ? cushim_api_check_ordinal(location->id)
                                                                   : cushim_api_result(cudaErrorInvalidValue);
}

/* A pool's own device always reads and writes. */
static cudaError_t check_grant(cudaMemPool_t pool, const struct cudaMemAccessDesc *access)
{
    cudaError_t err = check_access(pool, &access->location);
    if (err || access->flags == cudaMemAccessFlagsProtReadWrite)
        return err;
    if ((unsigned)access->flags > cudaMemAccessFlagsProtRead)
        return cushim_api_result(cudaErrorInvalidValue);
    if (access->location.id != pool->device || pool->kind != CUSHIM_MEMORY_DEVICE)
        return cudaSuccess;
    return cushim_api_result(access->flags ? cudaErrorNotSupported : cudaErrorInvalidDevice);
}

cudaError_t cushim_call_mem_pool_set_access(cudaMemPool_t pool, const struct cudaMemAccessDesc *accesses, size_t count)
{
    CUSHIM_API_LOCKED;
    cudaError_t err = cushim_api_require(accesses || count == 0);
    for (size_t i = 0; !err && i < count; i++)
        err = check_grant(pool, &accesses[i]);
    for (size_t i = 0; !err && i < count; i++) {
        int device = accesses[i].location.id;
        pool->access[device] = accesses[i].flags;
        pool->sharers = (pool->sharers & ~(1U << device)) | (accesses[i].flags ? 1U << device : 0);
    }
    return err;
}

cudaError_t cushim_call_mem_pool_get_access(enum cudaMemAccessFlags *flags, cudaMemPool_t pool,
                                            struct cudaMemLocation *location)
{
    CUSHIM_API_LOCKED;
    cudaError_t err = flags ? check_access(pool, location) : cushim_api_result(cudaErrorInvalidValue);
    if (!err)
        *flags = pool->access[location->id];
    return err;
}

cudaError_t cushim_call_malloc_async(void **pointer, size_t bytes, cudaStream_t stream)
{
    return cushim_api_allocate_in_order(pointer, bytes, NULL, stream);
}

cudaError_t cushim_call_malloc_from_pool_async(void **pointer, size_t bytes, cudaMemPool_t pool, cudaStream_t stream)
{
    return pool ? cushim_api_allocate_in_order(pointer, bytes, pool, stream) : cushim_api_result(cudaErrorInvalidValue);
}

cudaError_t cushim_call_free_async(void *pointer, cudaStream_t stream)
{
    return cushim_api_free_in_order(pointer, stream);
}

cudaError_t cushim_call_device_graph_mem_trim(int device)
{
    return cushim_api_graph_memory_trim(device);
}

cudaError_t cushim_call_device_get_graph_mem_attribute(int device, enum cudaGraphMemAttributeType attribute,
                                                       void *value)
{
    return cushim_api_graph_memory_attribute(device, attribute, value);
}

cudaError_t cushim_call_device_set_graph_mem_attribute(int device, enum cudaGraphMemAttributeType attribute,
                                                       void *value)
{
    return cushim_api_graph_memory_set_attribute(device, attribute, value);
}
