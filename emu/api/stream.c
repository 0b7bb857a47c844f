/* stream.c: creates, finds and destroys streams. */
#include "emu/api/stream.h"

#include "emu/api/context.h"
#include "emu/api/graph/capture.h"

#include <pthread.h>
#include <string.h>

static struct cushim_api_kind streams = {CUSHIM_API_ON_DEVICE(struct CUstream_st)};
static unsigned long long last_id; /* under the API's lock */

/* The default streams are made on first use, and outlive resets. */
static _Atomic(cudaStream_t) legacy_streams[CUSHIM_MAX_DEVICES];
static __thread cudaStream_t per_thread_streams[CUSHIM_MAX_DEVICES];
static pthread_key_t thread_exit_key;
static pthread_once_t thread_exit_once = PTHREAD_ONCE_INIT;

cudaStream_t cushim_api_stream_create(int device, enum cushim_api_stream_role role, unsigned flags)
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

void cushim_api_stream_destroy(cudaStream_t stream)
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
            cushim_api_stream_destroy(own[device]);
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
        per_thread_streams[device] = cushim_api_stream_create(device, CUSHIM_API_PER_THREAD_STREAM, cudaStreamDefault);
    }
    return per_thread_streams[device];
}

static cudaStream_t legacy_stream(int device)
{
    if (!legacy_streams[device]) {
        CUSHIM_API_LOCKED;
        if (!legacy_streams[device])
            legacy_streams[device] = cushim_api_stream_create(device, CUSHIM_API_LEGACY_STREAM, cudaStreamDefault);
    }
    return legacy_streams[device];
}

bool cushim_api_is_stream(cudaStream_t stream)
{
    return (uintptr_t)stream > (uintptr_t)cudaStreamFireAndForget && cushim_api_handle_is(stream, &streams);
}

cudaError_t cushim_api_stream_find(cudaStream_t *stream)
{
    cudaStream_t handle = *stream;
    if (handle && handle != cudaStreamLegacy && handle != cudaStreamPerThread)
        return cushim_api_is_stream(handle) ? cushim_api_check_usable(handle->device)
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

static void destroy_if_created(void *object)
{
    cudaStream_t stream = object;
    if (stream->role == CUSHIM_API_CREATED_STREAM)
        cushim_api_stream_destroy(stream);
}

static void end_capture_if_default(void *object)
{
    cudaStream_t stream = object;
    if (stream->role != CUSHIM_API_CREATED_STREAM)
        cushim_api_capture_leave(stream);
}

void cushim_api_streams_reset(const struct CUctx_st *context)
{
    cushim_api_handle_visit_own(&streams, destroy_if_created, context);
    if (!cushim_api_any_context(context->device))
        cushim_api_handle_visit(&streams, end_capture_if_default, context->device);
}
