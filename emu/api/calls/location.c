/* location.c: the calls that name a place by a cudaMemLocation, as forms of those that name one device. */
#include "emu/api/calls/calls.h"
#include "emu/api/context.h"
#include "emu/core/os/report.h"

static cudaError_t check_pool_location(const struct cudaMemLocation *location, enum cudaMemAllocationType type)
{
    if (!location || !location->type || (type != cudaMemAllocationTypePinned && type != cudaMemAllocationTypeManaged))
        return cushim_api_result(cudaErrorInvalidValue);
    if (location->type == cudaMemLocationTypeDevice && type == cudaMemAllocationTypePinned)
        return cudaSuccess;
    cushim_report_error(NULL, "cushim lacks default and current pools of the host's memory and of managed memory");
    return cushim_api_result(cudaErrorNotSupported);
}

cudaError_t cushim_call_mem_get_default_mem_pool(cudaMemPool_t *pool, struct cudaMemLocation *location,
                                                 enum cudaMemAllocationType type)
{
    cudaError_t err = check_pool_location(location, type);
    return err ? err : cushim_call_device_get_default_mem_pool(pool, location->id);
}

cudaError_t cushim_call_mem_get_mem_pool(cudaMemPool_t *pool, struct cudaMemLocation *location,
                                         enum cudaMemAllocationType type)
{
    cudaError_t err = check_pool_location(location, type);
    return err ? err : cushim_call_device_get_mem_pool(pool, location->id);
}

cudaError_t cushim_call_mem_set_mem_pool(struct cudaMemLocation *location, enum cudaMemAllocationType type,
                                         cudaMemPool_t pool)
{
    cudaError_t err = check_pool_location(location, type);
    return err ? err : cushim_call_device_set_mem_pool(location->id, pool);
}

/* Each location serves the ranges from its start to the next one's. */
cudaError_t cushim_call_mem_prefetch_batch_async(void **pointers, size_t *bytes, size_t count,
                                                 struct cudaMemLocation *locations, size_t *location_starts,
                                                 size_t location_count, unsigned long long flags, cudaStream_t stream)
{
    cudaError_t err = cushim_api_require(pointers && bytes && locations && location_starts && location_count &&
                                         location_starts[0] == 0 && flags == 0);
    for (size_t i = 0; !err && i < location_count; i++) {
        size_t end = i + 1 < location_count ? location_starts[i + 1] : count;
        err = cushim_api_require(location_starts[i] < end && end <= count);
        for (size_t range = location_starts[i]; !err && range < end; range++)
            err = cushim_call_mem_prefetch_async(pointers[range], bytes[range], locations[i], 0, stream);
    }
    return err;
}
