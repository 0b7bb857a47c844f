/* common_shared.c: a next-fit allocator of offsets, which counts the modules that use each. */
#include "emu/core/module/common_shared.h"

#include "emu/support/arithmetic.h"
#include "emu/support/ranges.h"

#include <stdlib.h>

struct place {
    struct cushim_range offsets;
    size_t users;
};

static struct cushim_ranges places;
static uint64_t last_end = CUSHIM_SHARED_COMMON_START;

static struct place *place_at(uint64_t offset)
{
    return cushim_ranges_find(&places, (void *)(uintptr_t)offset);
}

/* Takes the first room from `start` on. */
static bool fit(struct place *place, const struct cushim_variable *variable, uint64_t start)
{
    uint64_t bytes = larger(variable->size, 1);
    while ((start = round_up(start, larger(variable->alignment, 1))) + bytes <= CUSHIM_SHARED_SCRATCH_START) {
        if (cushim_ranges_add(&places, &place->offsets, (void *)(uintptr_t)start, bytes))
            return true;
        const struct place *obstacle = place_at(start);
        start =
            (obstacle ? obstacle : (struct place *)cushim_ranges_next(&places, (void *)(uintptr_t)start))->offsets.end;
    }
    return false;
}

static enum cushim_load_status retain(const struct cushim_variable *variable)
{
    uint32_t *offset = variable->address;
    struct place *place = *offset ? place_at(*offset) : calloc(1, sizeof *place);
    if (!place)
        return *offset ? CUSHIM_LOADED : CUSHIM_LOAD_NO_MEMORY; /* another copy of the runtime may have placed it */
    if (!*offset) {
        if (!fit(place, variable, last_end) && !fit(place, variable, CUSHIM_SHARED_COMMON_START)) {
            free(place);
            return CUSHIM_LOAD_NO_SHARED_MEMORY;
        }
        *offset = (uint32_t)place->offsets.start;
        last_end = place->offsets.end;
    }
    place->users++;
    return CUSHIM_LOADED;
}

static void release_first(const struct cushim_module *module, uint32_t count)
{
    for (const struct cushim_variable *variable = module->variables; count--; variable++) {
        uint32_t *offset = variable->address;
        struct place *place = variable->kind == CUSHIM_VARIABLE_COMMON_SHARED ? place_at(*offset) : NULL;
        if (!place || --place->users)
            continue;
        cushim_ranges_remove(&places, &place->offsets);
        free(place);
        *offset = 0;
    }
}

enum cushim_load_status cushim_common_shared_place(const struct cushim_module *module)
{
    for (uint32_t i = 0; i < module->variable_count; i++) {
        const struct cushim_variable *variable = &module->variables[i];
        enum cushim_load_status status =
            variable->kind == CUSHIM_VARIABLE_COMMON_SHARED ? retain(variable) : CUSHIM_LOADED;
        if (status != CUSHIM_LOADED) {
            release_first(module, i);
            return status;
        }
    }
    return CUSHIM_LOADED;
}

void cushim_common_shared_release(const struct cushim_module *module)
{
    release_first(module, module->variable_count);
}
