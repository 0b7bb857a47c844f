/* handle.c: creates and recycles the objects behind CUDA's handles. */
#include "emu/api/handle.h"

#include "emu/api/context.h"
#include "emu/core/memory/storage.h"

#include <stdlib.h>
#include <string.h>

/* A stale handle is recognised until this many more of its kind have been destroyed. */
enum { QUARANTINE = 256 };

static struct cushim_api_handle *take_spare(struct cushim_api_kind *kind)
{
    struct cushim_api_handle *handle = kind->oldest_spare;
    kind->oldest_spare = handle->next;
    kind->spare_count--;
    memset(handle + 1, 0, kind->object_bytes - sizeof *handle);
    return handle;
}

static struct cushim_api_handle *allocate(const struct cushim_api_kind *kind)
{
    if (!kind->is_read_by_kernels)
        return calloc(1, kind->object_bytes);
    struct cushim_storage storage;
    bool has_room = cushim_storage_acquire(&storage, 0, CUSHIM_ZONE_SHARED_WITH_HOST, kind->object_bytes);
    return has_room ? memset(storage.address, 0, kind->object_bytes) : NULL;
}

void *cushim_api_handle_create(struct cushim_api_kind *kind)
{
    CUSHIM_API_LOCKED;
    struct cushim_api_handle *handle = kind->spare_count > QUARANTINE ? take_spare(kind) : allocate(kind);
    if (!handle)
        return NULL;
    handle->context = cushim_api_thread.context;
    handle->previous = NULL;
    handle->next = kind->live;
    if (kind->live)
        kind->live->previous = handle;
    kind->live = handle;
    handle->kind = kind;
    return handle;
}

void cushim_api_handle_destroy(void *object)
{
    CUSHIM_API_LOCKED;
    struct cushim_api_handle *handle = object;
    struct cushim_api_kind *kind = handle->kind;
    handle->kind = NULL;
    *(handle->previous ? &handle->previous->next : &kind->live) = handle->next;
    if (handle->next)
        handle->next->previous = handle->previous;

    handle->next = NULL;
    *(kind->spare_count++ ? &kind->newest_spare->next : &kind->oldest_spare) = handle;
    kind->newest_spare = handle;
}

static void visit_matching(struct cushim_api_kind *kind, void (*visit)(void *object), int device,
                           const struct CUctx_st *context)
{
    CUSHIM_API_LOCKED;
    struct cushim_api_handle *next;
    for (struct cushim_api_handle *handle = kind->live; handle; handle = next) {
        next = handle->next;
        if ((device < 0 || *(int *)((char *)handle + kind->device_offset) == device) &&
            (!context || handle->context == context))
            visit(handle);
    }
}

void cushim_api_handle_visit(struct cushim_api_kind *kind, void (*visit)(void *object), int device)
{
    visit_matching(kind, visit, device, NULL);
}

void cushim_api_handle_visit_own(struct cushim_api_kind *kind, void (*visit)(void *object),
                                 const struct CUctx_st *context)
{
    visit_matching(kind, visit, -1, context);
}
