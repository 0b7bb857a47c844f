/* stream.c: creates, waits for and describes streams, and gives them host functions. */
#include "emu/api/stream.h"
#include "emu/api/calls/calls.h"
#include "emu/api/context.h"
#include "emu/api/graph/capture.h"
#include "emu/api/memory_pool.h"
#include "emu/api/operation.h"

#include <string.h>

enum { LEAST_PRIORITY = 0, GREATEST_PRIORITY = -5 };

cudaError_t cushim_call_launch_host_func(cudaStream_t stream, cudaHostFn_t function, void *data)
{
    cudaError_t err = cushim_api_stream_enter(&stream);
    if (err)
        return err;
    if (!function)
        return cushim_api_result(cudaErrorInvalidValue);
    return cushim_api_submit(stream, &(struct cushim_api_operation){.type = cudaGraphNodeTypeHost,
                                                                    .device = stream->device,
                                                                    .host = {function, data}});
}

cudaError_t cushim_call_stream_add_callback(cudaStream_t stream, cudaStreamCallback_t callback, void *data,
                                            unsigned flags)
{
    struct cushim_api_host_call call = {.callback = callback, .stream = stream, .data = data};
    cudaError_t err =
        callback && flags == 0 ? cushim_api_stream_enter_uncaptured(&stream) : cushim_api_result(cudaErrorInvalidValue);
    return err ? err : cushim_api_enqueue_host_call(stream->queue, call);
}

static int clamp_priority(int priority)
{
    if (priority > LEAST_PRIORITY)
        return LEAST_PRIORITY;
    return priority < GREATEST_PRIORITY ? GREATEST_PRIORITY : priority;
}

cudaError_t cushim_call_stream_create_with_priority(cudaStream_t *stream, unsigned flags, int priority)
{
    cudaError_t err = cushim_api_enter(NULL);
    if (err)
        return err;
    if (!stream || (flags & ~cudaStreamNonBlocking))
        return cushim_api_result(cudaErrorInvalidValue);
    cudaStream_t created =
        cushim_api_stream_create(cushim_api_thread.context->tenant, CUSHIM_API_CREATED_STREAM, flags);
    if (!created)
        return cushim_api_result(cudaErrorMemoryAllocation);
    created->attributes[cudaLaunchAttributePriority].priority = clamp_priority(priority);
    *stream = created;
    return cudaSuccess;
}

cudaError_t cushim_call_stream_create_with_flags(cudaStream_t *stream, unsigned flags)
{
    return cushim_call_stream_create_with_priority(stream, flags, LEAST_PRIORITY);
}

cudaError_t cushim_call_stream_destroy(cudaStream_t stream)
{
    CUSHIM_API_LOCKED;
    if (!cushim_api_is_stream(stream))
        return cushim_api_result(cudaErrorInvalidResourceHandle);
    cudaError_t err = cushim_api_check_usable(stream->device);
    if (err)
        return err;
    cushim_api_stream_destroy(stream);
    return cudaSuccess;
}

static cudaError_t enter_to_watch(cudaStream_t *stream)
{
    cudaError_t err = cushim_api_stream_enter_uncaptured(stream);
    return err ? err : cushim_api_capture_check_unsafe();
}

cudaError_t cushim_call_stream_synchronize(cudaStream_t stream)
{
    cudaError_t err = enter_to_watch(&stream);
    return err ? err : cushim_api_synchronized(cushim_queue_wait(stream->queue));
}

cudaError_t cushim_call_stream_query(cudaStream_t stream)
{
    cudaError_t err = enter_to_watch(&stream);
    if (err)
        return err;
    bool idle = cushim_queue_is_idle(stream->queue);
    err = cushim_api_check_usable(stream->device);
    return err || idle ? err : cudaErrorNotReady; /* which is no failure, and is not recorded */
}

static cudaError_t find_to_describe(cudaStream_t *stream, const void *answer)
{
    return answer ? cushim_api_stream_find(stream) : cushim_api_result(cudaErrorInvalidValue);
}

cudaError_t cushim_call_stream_get_flags(cudaStream_t stream, unsigned *flags)
{
    cudaError_t err = find_to_describe(&stream, flags);
    if (!err)
        *flags = stream->flags;
    return err;
}

cudaError_t cushim_call_stream_get_id(cudaStream_t stream, unsigned long long *id)
{
    cudaError_t err = find_to_describe(&stream, id);
    if (!err)
        *id = stream->id;
    return err;
}

cudaError_t cushim_call_stream_get_device(cudaStream_t stream, int *device)
{
    cudaError_t err = find_to_describe(&stream, device);
    if (!err)
        *device = stream->device;
    return err;
}

cudaError_t cushim_call_stream_get_priority(cudaStream_t stream, int *priority)
{
    CUSHIM_API_LOCKED;
    cudaError_t err = find_to_describe(&stream, priority);
    if (!err)
        *priority = stream->attributes[cudaLaunchAttributePriority].priority;
    return err;
}

cudaError_t cushim_call_device_get_stream_priority_range(int *least, int *greatest)
{
    if (least)
        *least = LEAST_PRIORITY;
    if (greatest)
        *greatest = GREATEST_PRIORITY;
    return cushim_api_enter(NULL);
}

static cudaError_t find_for_attribute(cudaStream_t *stream, cudaLaunchAttributeID id, const void *value)
{
    bool of_streams = id == cudaLaunchAttributeAccessPolicyWindow || id == cudaLaunchAttributeSynchronizationPolicy ||
                      id == cudaLaunchAttributePriority || id == cudaLaunchAttributeMemSyncDomainMap ||
                      id == cudaLaunchAttributeMemSyncDomain;
    return of_streams ? find_to_describe(stream, value) : cushim_api_result(cudaErrorInvalidValue);
}

cudaError_t cushim_call_stream_get_attribute(cudaStream_t stream, cudaLaunchAttributeID id,
                                             cudaLaunchAttributeValue *value)
{
    CUSHIM_API_LOCKED;
    cudaError_t err = find_for_attribute(&stream, id, value);
    if (!err)
        *value = stream->attributes[id];
    return err;
}

cudaError_t cushim_call_stream_set_attribute(cudaStream_t stream, cudaLaunchAttributeID id,
                                             const cudaLaunchAttributeValue *value)
{
    CUSHIM_API_LOCKED;
    cudaError_t err = find_for_attribute(&stream, id, value);
    if (err)
        return err;
    stream->attributes[id] = *value;
    if (id == cudaLaunchAttributePriority)
        stream->attributes[id].priority = clamp_priority(value->priority);
    return cudaSuccess;
}

cudaError_t cushim_call_stream_copy_attributes(cudaStream_t to, cudaStream_t from)
{
    CUSHIM_API_LOCKED;
    cudaError_t err = cushim_api_stream_find(&to);
    if (!err)
        err = cushim_api_stream_find(&from);
    if (!err)
        memmove(to->attributes, from->attributes, sizeof to->attributes);
    return err;
}
