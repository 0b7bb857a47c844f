/* stream.c: streams and events, each of which remembers its device. */
#include "runtime/backend.h"

#include <stdlib.h>

struct cushim_event {
    cushim_device *device;
    void *handle; /* null until it is recorded */
};

/* One device may have been opened twice. */
static bool same_device(const cushim_device *one, const cushim_device *other)
{
    return one->backend == other->backend && one->number == other->number;
}

cushim_status cushim_stream_handle(const cushim_device *device, const cushim_stream *stream, void **handle)
{
    *handle = stream ? stream->handle : NULL;
    if (stream && !same_device(device, stream->device))
        return cushim_fail(CUSHIM_ERROR_ARGUMENT, "a stream of %s:%d was used on %s:%d", stream->device->backend->name,
                           stream->device->number, device->backend->name, device->number);
    return CUSHIM_OK;
}

cushim_status cushim_stream_create(cushim_device *device, cushim_stream **stream)
{
    if (!device || !stream)
        return cushim_fail_on_null(__func__);
    cushim_stream *created = malloc(sizeof *created);
    if (!created)
        return cushim_fail_on_host_memory();
    created->device = device;
    cushim_status status = device->backend->stream_create(device->number, &created->handle);
    if (status == CUSHIM_OK)
        *stream = created;
    else
        free(created);
    return status;
}

void cushim_stream_destroy(cushim_stream *stream)
{
    if (stream)
        stream->device->backend->stream_destroy(stream->device->number, stream->handle);
    free(stream);
}

cushim_status cushim_stream_synchronize(cushim_stream *stream)
{
    if (!stream)
        return cushim_fail_on_null(__func__);
    return stream->device->backend->stream_synchronize(stream->device->number, stream->handle);
}

cushim_status cushim_event_create(cushim_device *device, cushim_event **event)
{
    if (!device || !event)
        return cushim_fail_on_null(__func__);
    cushim_event *created = calloc(1, sizeof *created);
    if (!created)
        return cushim_fail_on_host_memory();
    created->device = device;
    *event = created;
    return CUSHIM_OK;
}

void cushim_event_destroy(cushim_event *event)
{
    if (event && event->handle)
        event->device->backend->event_destroy(event->device->number, event->handle);
    free(event);
}

cushim_status cushim_event_record(cushim_event *event, cushim_stream *stream)
{
    if (!event)
        return cushim_fail_on_null(__func__);
    const cushim_device *device = event->device;
    void *handle;
    cushim_status status = cushim_stream_handle(device, stream, &handle);
    return status == CUSHIM_OK ? device->backend->event_record(device->number, &event->handle, handle) : status;
}

cushim_status cushim_event_synchronize(cushim_event *event)
{
    if (!event)
        return cushim_fail_on_null(__func__);
    return event->handle ? event->device->backend->event_synchronize(event->device->number, event->handle) : CUSHIM_OK;
}

cushim_status cushim_event_elapsed(cushim_event *start, cushim_event *end, float *milliseconds)
{
    if (!start || !end || !milliseconds)
        return cushim_fail_on_null(__func__);
    if (!start->handle || !end->handle || !same_device(start->device, end->device))
        return cushim_fail(CUSHIM_ERROR_ARGUMENT, "%s: both events must have been recorded, on one device", __func__);
    cushim_status status = cushim_event_synchronize(start);
    if (status == CUSHIM_OK)
        status = cushim_event_synchronize(end);
    return status == CUSHIM_OK ? end->device->backend->event_elapsed(start->handle, end->handle, milliseconds) : status;
}

cushim_status cushim_stream_wait(cushim_stream *stream, cushim_event *event)
{
    if (!stream || !event)
        return cushim_fail_on_null(__func__);
    const cushim_device *device = event->device;
    void *handle;
    cushim_status status = cushim_stream_handle(device, stream, &handle);
    if (status != CUSHIM_OK || !event->handle)
        return status;
    return device->backend->stream_wait(device->number, handle, event->handle);
}
