/* list.c: a growing array of pointers. */
#include "emu/api/list.h"

#include <stdlib.h>
#include <string.h>

bool cushim_api_list_append(struct cushim_api_list *list, void *item)
{
    if (list->count == list->capacity) {
        size_t capacity = list->capacity ? 2 * list->capacity : 4;
        void **items = realloc(list->items, capacity * sizeof *items);
        if (!items)
            return false;
        list->items = items;
        list->capacity = capacity;
    }
    list->items[list->count++] = item;
    return true;
}

bool cushim_api_list_extend(struct cushim_api_list *list, void *const *items, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!cushim_api_list_append(list, items[i]))
            return false;
    return true;
}

bool cushim_api_list_assign(struct cushim_api_list *list, void *const *items, size_t count)
{
    list->count = 0;
    return cushim_api_list_extend(list, items, count);
}

static size_t position_of(const struct cushim_api_list *list, const void *item)
{
    size_t i = 0;
    while (i < list->count && list->items[i] != item)
        i++;
    return i;
}

bool cushim_api_list_holds(const struct cushim_api_list *list, const void *item)
{
    return position_of(list, item) < list->count;
}

void cushim_api_list_remove(struct cushim_api_list *list, const void *item)
{
    size_t i = position_of(list, item);
    if (i == list->count)
        return;
    list->count--;
    memmove(list->items + i, list->items + i + 1, (list->count - i) * sizeof *list->items);
}

void cushim_api_list_clear(struct cushim_api_list *list)
{
    free(list->items);
    *list = (struct cushim_api_list){0};
}
