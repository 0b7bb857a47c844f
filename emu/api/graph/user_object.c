/* user_object.c: a program's objects, destroyed when neither it nor any graph refers to them. */
#include "emu/api/graph/user_object.h"

#include "emu/api/context.h"
#include "emu/api/graph/graph.h"

struct CUuserObject_st {
    struct cushim_api_handle handle;
    cudaHostFn_t destroy;
    void *data;
    size_t references;
};

static struct cushim_api_kind user_objects = {.object_bytes = sizeof(struct CUuserObject_st)};

static void release(cudaUserObject_t object, size_t count)
{
    object->references -= count;
    if (object->references > 0)
        return;
    cushim_api_call_host(object->destroy, object->data);
    cushim_api_handle_destroy(object);
}

static bool hold(cushim_api_user_objects *objects, cudaUserObject_t object)
{
    if (!TRY_APPEND(objects, object))
        return false;
    object->references++;
    return true;
}

bool cushim_api_user_objects_share(cushim_api_user_objects *to, const cushim_api_user_objects *from)
{
    for (size_t i = 0; i < from->count; i++)
        if (!hold(to, from->items[i]))
            return false;
    return true;
}

void cushim_api_user_objects_release(cushim_api_user_objects *objects)
{
    for (size_t i = 0; i < objects->count; i++)
        release(objects->items[i], 1);
    CLEAR(objects);
}

static bool is_count(unsigned count)
{
    return count > 0 && count <= INT_MAX;
}

cudaError_t cudaUserObjectCreate(cudaUserObject_t *object, void *data, cudaHostFn_t destroy, unsigned references,
                                 unsigned flags)
{
    if (!object || !destroy || !is_count(references) || flags != cudaUserObjectNoDestructorSync)
        return cushim_api_result(cudaErrorInvalidValue);
    cudaUserObject_t created = cushim_api_handle_create(&user_objects);
    if (!created)
        return cushim_api_result(cudaErrorMemoryAllocation);
    created->destroy = destroy;
    created->data = data;
    created->references = references;
    *object = created;
    return cudaSuccess;
}

cudaError_t cudaUserObjectRetain(cudaUserObject_t object, unsigned count)
{
    CUSHIM_API_LOCKED;
    if (!cushim_api_handle_is(object, &user_objects) || !is_count(count))
        return cushim_api_result(cudaErrorInvalidValue);
    object->references += count;
    return cudaSuccess;
}

cudaError_t cudaUserObjectRelease(cudaUserObject_t object, unsigned count)
{
    CUSHIM_API_LOCKED;
    if (!cushim_api_handle_is(object, &user_objects) || !is_count(count) || count > object->references)
        return cushim_api_result(cudaErrorInvalidValue);
    release(object, count);
    return cudaSuccess;
}

cudaError_t cudaGraphRetainUserObject(cudaGraph_t graph, cudaUserObject_t object, unsigned count, unsigned flags)
{
    CUSHIM_API_LOCKED;
    if (!cushim_api_is_graph(graph) || !cushim_api_handle_is(object, &user_objects) || !is_count(count) ||
        (flags & ~cudaGraphUserObjectMove) || (flags && count > object->references))
        return cushim_api_result(cudaErrorInvalidValue);
    for (unsigned i = 0; i < count; i++)
        if (!hold(&graph->user_objects, object))
            return cushim_api_result(cudaErrorMemoryAllocation);
    if (flags == cudaGraphUserObjectMove)
        release(object, count);
    return cudaSuccess;
}

cudaError_t cudaGraphReleaseUserObject(cudaGraph_t graph, cudaUserObject_t object, unsigned count)
{
    CUSHIM_API_LOCKED;
    if (!cushim_api_is_graph(graph) || !is_count(count))
        return cushim_api_result(cudaErrorInvalidValue);
    for (unsigned i = 0; i < count; i++) {
        if (!REMOVE(&graph->user_objects, object))
            return cushim_api_result(cudaErrorInvalidValue);
        release(object, 1);
    }
    return cudaSuccess;
}
