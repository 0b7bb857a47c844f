/* user_object.h: a program's objects, and references to them. Changing those needs the API's lock. */
#ifndef CUSHIM_API_GRAPH_USER_OBJECT_H
#define CUSHIM_API_GRAPH_USER_OBJECT_H

#include "emu/api/context.h"
#include "emu/api/handle.h"

struct CUuserObject_st {
    struct cushim_api_handle handle;
    cudaHostFn_t destroy;
    void *data;
    size_t references;
};

typedef LIST(cudaUserObject_t) cushim_api_user_objects;

cudaError_t cushim_api_user_object_create(cudaUserObject_t *object, void *data, cudaHostFn_t destroy,
                                          size_t references);
bool cushim_api_is_user_object(cudaUserObject_t object);
bool cushim_api_user_object_hold(cushim_api_user_objects *objects, cudaUserObject_t object);
void cushim_api_user_object_release(cudaUserObject_t object, size_t count);

#endif
