/* names.c: open addressing, in a table that is at most half full. */
#include "emu/ptx/names.h"

#include "emu/support/arithmetic.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 32 };

static uint32_t hash_of(const char *text, size_t length)
{
    uint64_t hash = length, word = 0;
    for (; length >= sizeof word; text += sizeof word, length -= sizeof word) {
        memcpy(&word, text, sizeof word);
        hash = scramble(hash ^ word);
    }
    for (word = 0; length; length--)
        word = word << 8 | (unsigned char)*text++;
    return (uint32_t)scramble(hash ^ word);
}

static struct ptx_name **slot_for(const struct ptx_names *names, const char *text, size_t length, uint32_t hash)
{
    for (size_t i = hash;; i++) {
        struct ptx_name **slot = &names->slots[i & (names->capacity - 1)], *name = *slot;
        if (!name || (name->hash == hash && name->length == length && memcmp(name->text, text, length) == 0))
            return slot;
    }
}

static bool grow(struct ptx_names *names)
{
    struct ptx_names grown = *names;
    grown.capacity = larger(4 * names->capacity, FIRST_CAPACITY);
    grown.slots = cushim_ptx_allocate(names->memory, grown.capacity * sizeof(struct ptx_name *));
    if (!grown.slots)
        return false;
    for (size_t i = 0; i < names->capacity; i++) {
        struct ptx_name *name = names->slots[i];
        if (name)
            *slot_for(&grown, name->text, name->length, name->hash) = name;
    }
    *names = grown;
    return true;
}

void *cushim_ptx_value_of(const struct ptx_names *names, const char *text, size_t length)
{
    const struct ptx_name *name = names->count ? *slot_for(names, text, length, hash_of(text, length)) : NULL;
    return name ? name->value : NULL;
}

struct ptx_name *cushim_ptx_intern(struct ptx_names *names, const char *text, size_t length)
{
    if (2 * names->count >= names->capacity && !grow(names))
        return NULL;
    uint32_t hash = hash_of(text, length);
    struct ptx_name **slot = slot_for(names, text, length, hash);
    if (*slot)
        return *slot;
    struct ptx_name *name = cushim_ptx_allocate(names->memory, sizeof *name + length + 1);
    if (!name)
        return NULL;
    name->hash = hash;
    name->length = (uint32_t)length;
    memcpy(name->text, text, length);
    names->count++;
    return *slot = name;
}

struct ptx_name *cushim_ptx_claim(struct ptx_names *names, const char *text, size_t length, void *value)
{
    struct ptx_name *stem = cushim_ptx_intern(names, text, length), *name = stem;
    while (name && name->value) {
        char *variant = NULL;
        if (asprintf(&variant, "%s$%u", stem->text, ++stem->variants) < 0)
            return NULL;
        name = cushim_ptx_intern(names, variant, strlen(variant));
        free(variant);
    }
    if (name)
        name->value = value;
    return name;
}
