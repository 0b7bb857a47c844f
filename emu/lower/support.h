/* support.h: memory, lists and maps. The lowering tool is short-lived, so it frees only what is large or repeated. */
#ifndef CUSHIM_LOWER_SUPPORT_H
#define CUSHIM_LOWER_SUPPORT_H

#include <stdbool.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Zeroed memory. These exit when there is none. */
void *allocate(size_t count, size_t size);
char *format_string(const char *format, ...) __attribute__((format(printf, 1, 2)));

bool starts_with(const char *text, const char *prefix);

/* A growable array; all zeros is the empty one. */
#define LIST(type)                                                                                                     \
    struct {                                                                                                           \
        type *items;                                                                                                   \
        size_t count, capacity;                                                                                        \
    }

#define APPEND(list, ...)                                                                                              \
    do {                                                                                                               \
        __typeof__(*(list)->items) appended = __VA_ARGS__;                                                             \
        (list)->items = make_room((list)->items, (list)->count, &(list)->capacity, sizeof(__typeof__(appended)));      \
        (list)->items[(list)->count++] = appended;                                                                     \
    } while (0)

/* Declares `item` and gives it each element in turn, including those appended meanwhile. `break` ends only a turn. */
#define FOR_EACH(item, list)                                                                                           \
    for (size_t item##_index = 0, item##_turn = 0; item##_index < (list).count; item##_index++, item##_turn = 0)       \
        for (__typeof__(*(list).items) item = (list).items[item##_index]; !item##_turn; item##_turn = 1)

void *make_room(void *items, size_t count, size_t *capacity, size_t item_size);

/* A map from pointers to pointers; all zeros is the empty one, and an absent key maps to null. */
struct map {
    struct map_entry *entries;
    size_t count, capacity;
};

void *map_get(const struct map *map, const void *key);
void map_put(struct map *map, const void *key, void *value);
void map_clear(struct map *map);

/* Uses a map as a set. Returns whether the key is new. */
bool set_add(struct map *set, const void *key);

#endif
