/* stream.c: creates, finds, waits for and describes streams. */
#include "emu/api/stream.h"

#include "emu/api/context.h"
#include "emu/api/graph/capture.h"
#include "emu/api/memory_pool.h"

#include <pthread.h>
#include <string.h>

enum { LEAST_PRIORITY = 0, GREATEST_PRIORITY = -5 };

static struct cushim_api_kind streams = {.object_bytes = sizeof(struct CUstream_st)};
static unsigned long long last_id; /* under the API's lock */

/* The default streams are made on first use, and outlive resets. */
static _Atomic(cudaStream_t) legacy_streams[CUSHIM_MAX_DEVICES];
static __thread cudaStream_t per_thread_streams[CUSHIM_MAX_DEVICES];
static pthread_key_t thread_exit_key;
static pthread_once_t thread_exit_once = PTHREAD_ONCE_INIT;

static cudaStream_t create_stream(int device, enum cushim_api_stream_role role, unsigned flags)
{
    CUSHIM_API_LOCKED;
    cudaStream_t stream = cushim_api_handle_create(&streams);
    if (!stream)
        return NULL;
    stream->queue = role == CUSHIM_API_LEGACY_STREAM ? cushim_queue_primary(device)
                                                     : cushim_queue_create(device, !(flags & cudaStreamNonBlocking));
    if (!stream->queue) {
        cushim_api_handle_destroy(stream);
        return NULL;
    }
    stream->device = device;
    stream->role = role;
    stream->flags = flags;
    stream->id = ++last_id;
    /* Until a policy is set a GPU reports -1, which has no name. */
    memset(&stream->attributes[cudaLaunchAttributeSynchronizationPolicy], -1, sizeof(enum cudaSynchronizationPolicy));
    stream->attributes[cudaLaunchAttributeMemSyncDomainMap].memSyncDomainMap.remote = 1;
    return stream;
}

static void destroy_stream(cudaStream_t stream)
{
    CUSHIM_API_LOCKED;
    cushim_api_capture_leave(stream);
    cushim_queue_release(stream->queue);
    cushim_api_handle_destroy(stream);
}

static void destroy_per_thread_streams(void *array)
{
    cudaStream_t *own = array;
    for (int device = 0; device < CUSHIM_MAX_DEVICES; device++) {
        if (own[device])
            destroy_stream(own[device]);
        own[device] = NULL;
    }
}

static void create_thread_exit_key(void)
{
    pthread_key_create(&thread_exit_key, destroy_per_thread_streams);
}

static cudaStream_t per_thread_stream(int device)
{
    if (!per_thread_streams[device]) {
        pthread_once(&thread_exit_once, create_thread_exit_key);
        pthread_setspecific(thread_exit_key, per_thread_streams);
        per_thread_streams[device] = create_stream(device, CUSHIM_API_PER_THREAD_STREAM, cudaStreamDefault);
    }
    return per_thread_streams[device];
}

static cudaStream_t legacy_stream(int device)
{
    if (!legacy_streams[device]) {
        CUSHIM_API_LOCKED;
        if (!legacy_streams[device])
            legacy_streams[device] = create_stream(device, CUSHIM_API_LEGACY_STREAM, cudaStreamDefault);
    }
    return legacy_streams[device];
}

static bool is_created(cudaStream_t stream)
{
    return (uintptr_t)stream > (uintptr_t)cudaStreamFireAndForget && cushim_api_handle_is(stream, &streams);
}

cudaError_t cushim_api_stream_find(cudaStream_t *stream)
{
    cudaStream_t handle = *stream;
    if (handle && handle != cudaStreamLegacy && handle != cudaStreamPerThread)
        return is_created(handle) ? cushim_api_check_usable(handle->device)
                                  : cushim_api_result(cudaErrorInvalidResourceHandle);
    int device;
    cudaError_t err = cushim_api_enter(&device);
    if (err)
        return err;
    bool per_thread = handle ? handle == cudaStreamPerThread : cushim_api_thread.per_thread_default;
    *stream = per_thread ? per_thread_stream(device) : legacy_stream(device);
    return cushim_api_memory_result(*stream);
}

cudaError_t cushim_api_stream_enter(cudaStream_t *stream)
{
    cudaError_t err = cushim_api_stream_find(stream);
    return err || (*stream)->role != CUSHIM_API_LEGACY_STREAM ? err
                                                              : cushim_api_capture_check_legacy((*stream)->device);
}

cudaError_t cushim_api_stream_enter_uncaptured(cudaStream_t *stream)
{
    cudaError_t err = cushim_api_stream_enter(stream);
    return err ? err : cushim_api_capture_refuse(*stream);
}

static void destroy_if_on(void *object, int device)
{
    cudaStream_t stream = object;
    if (stream->device != device)
        return;
    if (stream->role == CUSHIM_API_CREATED_STREAM)
        destroy_stream(stream);
    else
        cushim_api_capture_leave(stream);
}

void cushim_api_streams_reset(int device)
{
    cushim_api_handle_visit(&streams, destroy_if_on, device);
}

static int clamp_priority(int priority)
{
    if (priority > LEAST_PRIORITY)
        return LEAST_PRIORITY;
    return priority < GREATEST_PRIORITY ? GREATEST_PRIORITY : priority;
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int priority)
{
    int device;
    cudaError_t err = cushim_api_enter(&device);
    if (err)
        return err;
    if (!stream || (flags & ~cudaStreamNonBlocking))
        return cushim_api_result(cudaErrorInvalidValue);
    cudaStream_t created = create_stream(device, CUSHIM_API_CREATED_STREAM, flags);
    if (!created)
        return cushim_api_result(cudaErrorMemoryAllocation);
    created->attributes[cudaLaunchAttributePriority].priority = clamp_priority(priority);
    *stream = created;
    return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags)
{
    return cudaStreamCreateWithPriority(stream, flags, LEAST_PRIORITY);
}

cudaError_t cudaStreamCreate(cudaStream_t *stream)
{
    return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream)
{
    CUSHIM_API_LOCKED;
    if (!is_created(stream))
        return cushim_api_result(cudaErrorInvalidResourceHandle);
    cudaError_t err = cushim_api_check_usable(stream->device);
    if (err)
        return err;
    destroy_stream(stream);
    return cudaSuccess;
}

static cudaError_t enter_to_watch(cudaStream_t *stream)
{
    cudaError_t err = cushim_api_stream_enter_uncaptured(stream);
    return err ? err : cushim_api_capture_check_unsafe();
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    cudaError_t err = enter_to_watch(&stream);
    return err ? err : cushim_api_synchronized(cushim_queue_wait(stream->queue));
}

cudaError_t cudaStreamQuery(cudaStream_t stream)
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

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned *flags)
{
    cudaError_t err = find_to_describe(&stream, flags);
    if (!err)
        *flags = stream->flags;
    return err;
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long *id)
{
    cudaError_t err = find_to_describe(&stream, id);
    if (!err)
        *id = stream->id;
    return err;
}

cudaError_t cudaStreamGetDevice(cudaStream_t stream, int *device)
{
    cudaError_t err = find_to_describe(&stream, device);
    if (!err)
        *device = stream->device;
    return err;
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int *priority)
{
    CUSHIM_API_LOCKED;
    cudaError_t err = find_to_describe(&stream, priority);
    if (!err)
        *priority = stream->attributes[cudaLaunchAttributePriority].priority;
    return err;
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest)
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

cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaLaunchAttributeID id, cudaLaunchAttributeValue *value)
{
    CUSHIM_API_LOCKED;
    cudaError_t err = find_for_attribute(&stream, id, value);
    if (!err)
        *value = stream->attributes[id];
    return err;
}

cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaLaunchAttributeID id, const cudaLaunchAttributeValue *value)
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

cudaError_t cudaStreamCopyAttributes(cudaStream_t to, cudaStream_t from)
{
    CUSHIM_API_LOCKED;
    cudaError_t err = cushim_api_stream_find(&to);
    if (!err)
        err = cushim_api_stream_find(&from);
    if (!err)
        memmove(to->attributes, from->attributes, sizeof to->attributes);
    return err;
}
