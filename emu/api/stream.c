/* stream.c: creates, finds and destroys streams. */
#include "emu/api/stream.h"

#include "emu/api/context.h"
#include "emu/api/graph/capture.h"
#include "emu/core/module/tenant.h"

#include <pthread.h>
#include <string.h>

static struct cushim_api_kind streams = {CUSHIM_API_ON_DEVICE(struct CUstream_st)};
static unsigned long long last_id; /* under the API's lock */

/* The default streams are made on first use, and outlive resets. */
static _Atomic(cudaStream_t) legacy_streams[CUSHIM_MAX_TENANTS];
static __thread LIST(cudaStream_t) per_thread_streams;
static pthread_key_t thread_exit_key;
static pthread_once_t thread_exit_once = PTHREAD_ONCE_INIT;

cudaStream_t cushim_api_stream_create(int tenant, enum cushim_api_stream_role role, unsigned flags)
{
    CUSHIM_API_LOCKED;
    cudaStream_t stream = cushim_api_handle_create(&streams);
    if (!stream)
        return NULL;
    stream->queue = role == CUSHIM_API_LEGACY_STREAM ? cushim_queue_primary(tenant)
                                                     : cushim_queue_create(tenant, !(flags & cudaStreamNonBlocking));
    if (!stream->queue) {
        cushim_api_handle_destroy(stream);
        return NULL;
    }
    stream->tenant = tenant;
    stream->device = cushim_tenant_device(tenant);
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

static void destroy_per_thread_streams(void *unused)
{
    (void)unused;
    FOR_EACH (stream, per_thread_streams)
        cushim_api_stream_destroy(stream);
    CLEAR(&per_thread_streams);
}

static void create_thread_exit_key(void)
{
    pthread_key_create(&thread_exit_key, destroy_per_thread_streams);
}

static cudaStream_t per_thread_stream(int tenant)
{
    FOR_EACH (stream, per_thread_streams)
        if (stream->tenant == tenant)
            return stream;
    if (!RESERVE(&per_thread_streams, 1))
        return NULL;
    pthread_once(&thread_exit_once, create_thread_exit_key);
    pthread_setspecific(thread_exit_key, &per_thread_streams);
    cudaStream_t stream = cushim_api_stream_create(tenant, CUSHIM_API_PER_THREAD_STREAM, cudaStreamDefault);
    if (stream)
        per_thread_streams.items[per_thread_streams.count++] = stream;
    return stream;
}

static cudaStream_t legacy_stream(int tenant)
{
    if (!legacy_streams[tenant]) {
        CUSHIM_API_LOCKED;
        if (!legacy_streams[tenant])
            legacy_streams[tenant] = cushim_api_stream_create(tenant, CUSHIM_API_LEGACY_STREAM, cudaStreamDefault);
    }
    return legacy_streams[tenant];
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
    cudaError_t err = cushim_api_enter(NULL);
    if (err)
        return err;
    int tenant = cushim_api_thread.context->tenant;
    bool per_thread = handle ? handle == cudaStreamPerThread : cushim_api_thread.per_thread_default;
    *stream = per_thread ? per_thread_stream(tenant) : legacy_stream(tenant);
    return cushim_api_memory_result(*stream);
}

cudaError_t cushim_api_stream_enter(cudaStream_t *stream)
{
    cudaError_t err = cushim_api_stream_find(stream);
    return err || (*stream)->role != CUSHIM_API_LEGACY_STREAM ? err
                                                              : cushim_api_capture_check_legacy((*stream)->tenant);
}

cudaError_t cushim_api_stream_enter_uncaptured(cudaStream_t *stream)
{
    cudaError_t err = cushim_api_stream_enter(stream);
    return err ? err : cushim_api_capture_refuse(*stream);
}

void cushim_api_streams_reset(const struct CUctx_st *context)
{
    CUSHIM_API_LOCKED;
    for (struct cushim_api_handle *each = streams.live, *next; each; each = next) {
        next = each->next;
        cudaStream_t stream = (cudaStream_t)each;
        if (stream->tenant != context->tenant)
            continue;
        if (stream->role == CUSHIM_API_CREATED_STREAM)
            cushim_api_stream_destroy(stream);
        else
            cushim_api_capture_leave(stream);
    }
}
