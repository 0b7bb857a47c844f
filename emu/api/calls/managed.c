/* managed.c: allocates managed memory, and takes and recalls advice on it. */
#include "emu/api/managed.h"
#include "emu/api/calls/calls.h"
#include "emu/api/context.h"
#include "emu/api/memory.h"
#include "emu/api/memory_pool.h"
#include "emu/api/stream.h"

cudaError_t cushim_call_malloc_managed(void **pointer, size_t bytes, unsigned flags)
{
    if (flags != cudaMemAttachGlobal && flags != cudaMemAttachHost)
        return cushim_api_result(cudaErrorInvalidValue);
    return cushim_api_allocate(
        pointer, (struct cushim_allocation){.bytes = bytes, .kind = CUSHIM_MEMORY_MANAGED, .flags = flags});
}

/* A device's number, or cudaCpuDeviceId. */
static cudaError_t find_processor(int *processor, struct cudaMemLocation location)
{
    *processor = location.type == cudaMemLocationTypeDevice ? location.id : cudaCpuDeviceId;
    if (location.type == cudaMemLocationTypeDevice)
        return cushim_api_check_ordinal(location.id);
    return cushim_api_require(location.type >= cudaMemLocationTypeHost &&
                              location.type <= cudaMemLocationTypeHostNumaCurrent);
}

cudaError_t cushim_call_mem_advise(const void *pointer, size_t bytes, enum cudaMemoryAdvise advice,
                                   struct cudaMemLocation location)
{
    struct cushim_api_advice note = {.value = 1};
    cudaError_t err = cushim_api_advice_find_pages(&note, pointer, bytes);
    if (err)
        return err;
    switch (advice) {
    case cudaMemAdviseSetReadMostly:
    case cudaMemAdviseUnsetReadMostly:
        note.topic = READ_MOSTLY;
        return cushim_api_advice_remember(&note, advice == cudaMemAdviseSetReadMostly);
    case cudaMemAdviseSetPreferredLocation:
        note.topic = PREFERRED_LOCATION;
        err = find_processor(&note.value, location);
        return err ? err : cushim_api_advice_remember(&note, true);
    case cudaMemAdviseUnsetPreferredLocation:
        note.topic = PREFERRED_LOCATION;
        return cushim_api_advice_remember(&note, false);
    case cudaMemAdviseSetAccessedBy:
    case cudaMemAdviseUnsetAccessedBy:
        err = find_processor(&note.value, location);
        if (err)
            return err;
        note.topic = ACCESSED_BY_DEVICE + note.value;
        return cushim_api_advice_remember(&note, advice == cudaMemAdviseSetAccessedBy);
    }
    return cushim_api_result(cudaErrorInvalidValue);
}

cudaError_t cushim_call_mem_prefetch_async(const void *pointer, size_t bytes, struct cudaMemLocation location,
                                           unsigned flags, cudaStream_t stream)
{
    struct cushim_api_advice note = {.topic = LAST_PREFETCH};
    cudaError_t err = cushim_api_stream_enter_uncaptured(&stream);
    if (!err)
        err = cushim_api_require(flags == 0);
    if (!err)
        err = cushim_api_advice_find_pages(&note, pointer, bytes);
    if (!err)
        err = find_processor(&note.value, location);
    return err ? err : cushim_api_advice_remember(&note, true);
}

static void list_accessors(int *processors, size_t capacity, const struct cushim_api_advice *range)
{
    size_t count = 0;
    for (int topic = ACCESSED_BY_HOST; topic < ACCESSED_BY_DEVICE + cushim_gpu_count() && count < capacity; topic++) {
        processors[count] = cushim_api_advice_recall(range, topic, cudaInvalidDeviceId);
        count += processors[count] != cudaInvalidDeviceId;
    }
    while (count < capacity)
        processors[count++] = cudaInvalidDeviceId;
}

static int location_type(int processor)
{
    if (processor == cudaInvalidDeviceId)
        return cudaMemLocationTypeInvalid;
    return processor == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice;
}

cudaError_t cushim_call_mem_range_get_attribute(void *value, size_t value_bytes, enum cudaMemRangeAttribute attribute,
                                                const void *pointer, size_t bytes)
{
    struct cushim_api_advice range = {0};
    cudaError_t err = cushim_api_advice_find_pages(&range, pointer, bytes);
    if (err)
        return err;
    int *answer = value;
    size_t count = value_bytes / sizeof *answer;
    if (!answer || count == 0 || value_bytes % sizeof *answer ||
        (count > 1 && attribute != cudaMemRangeAttributeAccessedBy))
        return cushim_api_result(cudaErrorInvalidValue);
    switch (attribute) {
    case cudaMemRangeAttributeReadMostly:
        *answer = cushim_api_advice_recall(&range, READ_MOSTLY, 0);
        return cudaSuccess;
    case cudaMemRangeAttributeAccessedBy:
        list_accessors(answer, count, &range);
        return cudaSuccess;
    case cudaMemRangeAttributePreferredLocation:
    case cudaMemRangeAttributePreferredLocationId:
        *answer = cushim_api_advice_recall(&range, PREFERRED_LOCATION, cudaInvalidDeviceId);
        return cudaSuccess;
    case cudaMemRangeAttributePreferredLocationType:
        *answer = location_type(cushim_api_advice_recall(&range, PREFERRED_LOCATION, cudaInvalidDeviceId));
        return cudaSuccess;
    case cudaMemRangeAttributeLastPrefetchLocation:
    case cudaMemRangeAttributeLastPrefetchLocationId:
        *answer = cushim_api_advice_recall(&range, LAST_PREFETCH, cudaInvalidDeviceId);
        return cudaSuccess;
    case cudaMemRangeAttributeLastPrefetchLocationType:
        *answer = location_type(cushim_api_advice_recall(&range, LAST_PREFETCH, cudaInvalidDeviceId));
        return cudaSuccess;
    }
    return cushim_api_result(cudaErrorInvalidValue);
}

cudaError_t cushim_call_mem_range_get_attributes(void **values, size_t *value_bytes,
                                                 enum cudaMemRangeAttribute *attributes, size_t count,
                                                 const void *pointer, size_t bytes)
{
    cudaError_t err = cushim_api_require(values && value_bytes && attributes && count > 0);
    for (size_t i = 0; !err && i < count; i++)
        err = cushim_call_mem_range_get_attribute(values[i], value_bytes[i], attributes[i], pointer, bytes);
    return err;
}

cudaError_t cushim_call_stream_attach_mem_async(cudaStream_t stream, void *pointer, size_t bytes, unsigned flags)
{
    cudaError_t err = cushim_api_stream_enter_uncaptured(&stream);
    if (err)
        return err;
    struct cushim_api_place place = cushim_api_place_of(pointer);
    bool valid_flags = flags == cudaMemAttachGlobal || flags == cudaMemAttachHost ||
                       (flags == cudaMemAttachSingle && stream->role != CUSHIM_API_LEGACY_STREAM);
    return cushim_api_require(valid_flags && place.type == cudaMemoryTypeManaged &&
                              (bytes == 0 || bytes == place.bytes_left));
}
