/* user_object.h: the references that graphs hold to a program's objects. Both functions expect the API's lock held. */
#ifndef CUSHIM_API_GRAPH_USER_OBJECT_H
#define CUSHIM_API_GRAPH_USER_OBJECT_H

#include "emu/api/list.h"

/* Gives `to` a reference for each in `from`. Fails if the host is out of memory. */
bool cushim_api_user_objects_share(struct cushim_api_list *to, const struct cushim_api_list *from);

/* Releases each reference, and empties the list. */
void cushim_api_user_objects_release(struct cushim_api_list *objects);

#endif
