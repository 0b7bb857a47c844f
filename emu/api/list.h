/* list.h: a growing array of pointers that keeps their order. All zeros is an empty list. */
#ifndef CUSHIM_API_LIST_H
#define CUSHIM_API_LIST_H

#include <stdbool.h>
#include <stddef.h>

struct cushim_api_list {
    void **items;
    size_t count, capacity;
};

/* These three fail only if the host is out of memory. */
bool cushim_api_list_append(struct cushim_api_list *list, void *item);
bool cushim_api_list_extend(struct cushim_api_list *list, void *const *items, size_t count);
bool cushim_api_list_assign(struct cushim_api_list *list, void *const *items, size_t count);

bool cushim_api_list_holds(const struct cushim_api_list *list, const void *item);
/* Does nothing if the item is absent. */
void cushim_api_list_remove(struct cushim_api_list *list, const void *item);
/* Frees the array, and leaves the list empty. */
void cushim_api_list_clear(struct cushim_api_list *list);

#endif
