/* location.c: the calls that name a place by a cudaMemLocation, as forms of those that name one device. */
#include "emu/api/context.h"
#include "emu/core/os/report.h"

static cudaError_t check_pool_location(const char *call, const struct cudaMemLocation *location,
                                       enum cudaMemAllocationType type)
{
    if (!location || !location->type || (type != cudaMemAllocationTypePinned && type != cudaMemAllocationTypeManaged))
        return cushim_api_result(cudaErrorInvalidValue);
    if (location->type == cudaMemLocationTypeDevice && type == cudaMemAllocationTypePinned)
        return cudaSuccess;
    cushim_report_error(NULL, "cushim lacks %s for the host's memory and for managed memory", call);
    return cushim_api_result(cudaErrorNotSupported);
}

cudaError_t cudaMemGetDefaultMemPool(cudaMemPool_t *pool, struct cudaMemLocation *location,
                                     enum cudaMemAllocationType type)
{
    cudaError_t err = check_pool_location(__func__, location, type);
    return err ? err : cudaDeviceGetDefaultMemPool(pool, location->id);
}

cudaError_t cudaMemGetMemPool(cudaMemPool_t *pool, struct cudaMemLocation *location, enum cudaMemAllocationType type)
{
    cudaError_t err = check_pool_location(__func__, location, type);
    return err ? err : cudaDeviceGetMemPool(pool, location->id);
}

cudaError_t cudaMemSetMemPool(struct cudaMemLocation *location, enum cudaMemAllocationType type, cudaMemPool_t pool)
{
    cudaError_t err = check_pool_location(__func__, location, type);
    return err ? err : cudaDeviceSetMemPool(location->id, pool);
}

/* Each location serves the ranges from its start to the next one's. */
cudaError_t cudaMemPrefetchBatchAsync(void **pointers, size_t *bytes, size_t count, struct cudaMemLocation *locations,
                                      size_t *location_starts, size_t location_count, unsigned long long flags,
                                      cudaStream_t stream)
{
    cudaError_t err = cushim_api_require(pointers && bytes && locations && location_starts && location_count &&
                                         location_starts[0] == 0 && flags == 0);
    for (size_t i = 0; !err && i < location_count; i++) {
        size_t end = i + 1 < location_count ? location_starts[i + 1] : count;
        err = cushim_api_require(location_starts[i] < end && end <= count);
        for (size_t range = location_starts[i]; !err && range < end; range++)
            err = cudaMemPrefetchAsync(pointers[range], bytes[range], locations[i], 0, stream);
    }
    return err;
}
