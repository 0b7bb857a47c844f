/* memory.c: allocates, copies and fills a device's memory. Zero bytes are never an error. */
#include "runtime/backend.h"

cushim_status cushim_alloc(cushim_device *device, void **address, size_t bytes)
{
    if (!device || !address)
        return cushim_fail_on_null(__func__);
    void *memory = NULL;
    cushim_status status = bytes ? device->backend->alloc(device->number, &memory, bytes) : CUSHIM_OK;
    if (status == CUSHIM_OK)
        *address = memory;
    return status;
}

cushim_status cushim_free(cushim_device *device, void *address)
{
    if (!device)
        return cushim_fail_on_null(__func__);
    return address ? device->backend->free(device->number, address) : CUSHIM_OK;
}

static cushim_status finish(cushim_device *device, cushim_status status)
{
    return status == CUSHIM_OK ? device->backend->stream_synchronize(device->number, NULL) : status;
}

static cushim_status submit_copy(const char *caller, const cushim_stream *stream, void *to, const void *from,
                                 size_t bytes, enum cushim_direction way)
{
    if (!stream || !stream->device || (bytes && (!to || !from)))
        return cushim_fail_on_null(caller);
    const cushim_device *device = stream->device;
    return bytes ? device->backend->copy(device->number, stream->handle, to, from, bytes, way) : CUSHIM_OK;
}

static cushim_status copy_now(const char *caller, cushim_device *device, void *to, const void *from, size_t bytes,
                              enum cushim_direction way)
{
    return finish(device, submit_copy(caller, &(cushim_stream){.device = device}, to, from, bytes, way));
}

cushim_status cushim_upload(cushim_device *device, void *to, const void *host, size_t bytes)
{
    return copy_now(__func__, device, to, host, bytes, CUSHIM_TO_DEVICE);
}

cushim_status cushim_download(cushim_device *device, void *host, const void *from, size_t bytes)
{
    return copy_now(__func__, device, host, from, bytes, CUSHIM_TO_HOST);
}

cushim_status cushim_copy(cushim_device *device, void *to, const void *from, size_t bytes)
{
    return copy_now(__func__, device, to, from, bytes, CUSHIM_WITHIN_DEVICE);
}

cushim_status cushim_upload_async(cushim_stream *stream, void *to, const void *host, size_t bytes)
{
    return submit_copy(__func__, stream, to, host, bytes, CUSHIM_TO_DEVICE);
}

cushim_status cushim_download_async(cushim_stream *stream, void *host, const void *from, size_t bytes)
{
    return submit_copy(__func__, stream, host, from, bytes, CUSHIM_TO_HOST);
}

cushim_status cushim_memset(cushim_device *device, void *to, unsigned char value, size_t bytes)
{
    if (!device || (bytes && !to))
        return cushim_fail_on_null(__func__);
    return finish(device, bytes ? device->backend->fill(device->number, to, value, bytes) : CUSHIM_OK);
}
