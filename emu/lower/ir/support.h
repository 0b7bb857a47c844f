/* support.h: memory, text and maps. The lowering tool is short-lived, so it frees only what is large or repeated. */
#ifndef CUSHIM_LOWER_SUPPORT_H
#define CUSHIM_LOWER_SUPPORT_H

#include "emu/support/arithmetic.h"
#include "emu/support/list.h"

/* Frees a local string, list or map at the end of its scope. Each of them starts with the pointer to its memory. */
#define SCOPED __attribute__((cleanup(free_scoped)))
void free_scoped(void *variable);

/* Zeroed memory. These exit when there is none. */
void *allocate(size_t count, size_t size);
char *format_string(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* A stream that writes to memory. Closing it leaves there the text, to be freed, and its size. */
FILE *open_text(char **text, size_t *size);
void close_text(FILE *stream);

typedef LIST(char) byte_list;
typedef LIST(const char *) name_list;

bool starts_with(const char *text, const char *prefix);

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
