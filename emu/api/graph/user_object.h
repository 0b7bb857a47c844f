/* user_object.h: the references that graphs hold to a program's objects. Both functions expect the API's lock held. */
#ifndef CUSHIM_API_GRAPH_USER_OBJECT_H
#define CUSHIM_API_GRAPH_USER_OBJECT_H

#include "emu/api/handle.h"

typedef LIST(cudaUserObject_t) cushim_api_user_objects;

/* Gives `to` a reference for each in `from`. Fails if the host is out of memory. */
bool cushim_api_user_objects_share(cushim_api_user_objects *to, const cushim_api_user_objects *from);

/* Releases each reference, and empties the list. */
void cushim_api_user_objects_release(cushim_api_user_objects *objects);

#endif
