/* support.c: memory, text and maps. */
#include "emu/lower/ir/support.h"

#include <stdarg.h>
#include <string.h>

struct map_entry {
    const void *key;
    void *value;
};

static void *checked(void *memory)
{
    if (!memory) {
        fputs("cushim-lower: error: out of memory\n", stderr);
        _Exit(EXIT_FAILURE);
    }
    return memory;
}

void *allocate(size_t count, size_t size)
{
    return checked(calloc(count ? count : 1, size));
}

char *format_string(const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return checked(length < 0 ? NULL : text);
}

void free_scoped(void *variable)
{
    free(*(void **)variable);
}

FILE *open_text(char **text, size_t *size)
{
    return checked(open_memstream(text, size));
}

void close_text(FILE *stream)
{
    if (ferror(stream) || fclose(stream) != 0)
        checked(NULL);
}

bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static struct map_entry *find_entry(const struct map *map, const void *key)
{
    size_t index = (size_t)((uintptr_t)key * UINT64_C(0x9e3779b97f4a7c15) >> 32);
    for (;; index++) {
        struct map_entry *entry = &map->entries[index & (map->capacity - 1)];
        if (!entry->key || entry->key == key)
            return entry;
    }
}

static void grow(struct map *map)
{
    struct map old = *map;
    map->capacity = old.capacity ? 2 * old.capacity : 16;
    map->entries = allocate(map->capacity, sizeof *map->entries);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i].key)
            *find_entry(map, old.entries[i].key) = old.entries[i];
    free(old.entries);
}

void *map_get(const struct map *map, const void *key)
{
    return map->count ? find_entry(map, key)->value : NULL;
}

void map_put(struct map *map, const void *key, void *value)
{
    if (2 * map->count >= map->capacity)
        grow(map);
    struct map_entry *entry = find_entry(map, key);
    map->count += !entry->key;
    *entry = (struct map_entry){key, value};
}

void map_clear(struct map *map)
{
    free(map->entries);
    *map = (struct map){0};
}

bool set_add(struct map *set, const void *key)
{
    if (map_get(set, key))
        return false;
    map_put(set, key, set);
    return true;
}
