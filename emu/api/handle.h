/* handle.h: the objects behind CUDA's handles.
 *
 * A destroyed object's memory is kept for a later object of its kind. So a stale handle can be examined, and gets an
 * error code where a GPU's driver would crash. */
#ifndef CUSHIM_API_HANDLE_H
#define CUSHIM_API_HANDLE_H

#include "emu/support/list.h"

#include <cuda_runtime_api.h>

typedef LIST(cudaGraphNode_t) cushim_api_nodes;

/* The first member of each object. */
struct cushim_api_handle {
    _Atomic(struct cushim_api_kind *) kind; /* null once destroyed */
    struct cushim_api_handle *previous, *next;
    struct CUctx_st *context; /* that was current when it was made */
};

/* One for each type of object; initialise the first three fields alone. The API's lock guards the lists. */
struct cushim_api_kind {
    size_t object_bytes;
    size_t device_offset; /* of the int that says whose it is; 0 if it has none */
    bool is_read_by_kernels;
    struct cushim_api_handle *live;
    struct cushim_api_handle *oldest_spare, *newest_spare;
    size_t spare_count;
};

#define CUSHIM_API_ON_DEVICE(type) .object_bytes = sizeof(type), .device_offset = offsetof(type, device)

/* A zeroed object, or null if the host is out of memory. */
void *cushim_api_handle_create(struct cushim_api_kind *kind);
void cushim_api_handle_destroy(void *object);

/* Calls `visit` on a device's live objects of a kind, or on all for -1, under the API's lock. It may destroy the one
 * that it is given. */
void cushim_api_handle_visit(struct cushim_api_kind *kind, void (*visit)(void *object), int device);
/* The same for those of a context. */
void cushim_api_handle_visit_own(struct cushim_api_kind *kind, void (*visit)(void *object),
                                 const struct CUctx_st *context);

static inline bool cushim_api_handle_is(const void *object, const struct cushim_api_kind *kind)
{
    return object && ((const struct cushim_api_handle *)object)->kind == kind;
}

#endif
