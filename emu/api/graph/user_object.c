/* user_object.c: a program's objects, destroyed when neither it nor any graph refers to them. */
#include "emu/api/graph/user_object.h"

#include "emu/api/context.h"

static struct cushim_api_kind user_objects = {.object_bytes = sizeof(struct CUuserObject_st)};

void cushim_api_user_object_release(cudaUserObject_t object, size_t count)
{
    object->references -= count;
    if (object->references > 0)
        return;
    cushim_api_call_host(object->destroy, object->data);
    cushim_api_handle_destroy(object);
}

bool cushim_api_user_object_hold(cushim_api_user_objects *objects, cudaUserObject_t object)
{
    if (!TRY_APPEND(objects, object))
        return false;
    object->references++;
    return true;
}

cudaError_t cushim_api_user_object_create(cudaUserObject_t *object, void *data, cudaHostFn_t destroy, size_t references)
{
    cudaUserObject_t created = cushim_api_handle_create(&user_objects);
    if (!created)
        return cushim_api_result(cudaErrorMemoryAllocation);
    created->destroy = destroy;
    created->data = data;
    created->references = references;
    *object = created;
    return cudaSuccess;
}

bool cushim_api_is_user_object(cudaUserObject_t object)
{
    return cushim_api_handle_is(object, &user_objects);
}
