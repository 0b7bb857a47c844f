/* reach.c: a device reaches its own memory, a peer's if it was let in, what the host has pinned, and device variables.
 */
#include "emu/core/memory/reach.h"

#include "emu/core/memory/heap.h"
#include "emu/core/memory/storage.h"
#include "emu/core/memory/virtual.h"
#include "emu/core/module/module.h"
#include "emu/core/os/pages.h"
#include "emu/core/os/settings.h"
#include "emu/support/arithmetic.h"

_Atomic unsigned cushim_peers[CUSHIM_MAX_DEVICES];

static const struct cushim_reach nothing = {0, 0}, everything = {0, UINT64_MAX};

struct cushim_reach cushim_reach_by_default(int device)
{
    const struct cushim_settings *settings = cushim_settings();
    return cushim_heap_allocator || (settings->hmm && settings->devices == 1) ? everything : cushim_arena_of(device);
}

static struct cushim_reach reach_of(const struct cushim_allocation *allocation)
{
    return (struct cushim_reach){(uintptr_t)allocation->address, allocation->bytes};
}

static struct cushim_reach in_mapping(int device, const void *address, const struct cushim_mapped *mapped)
{
    if (mapped->device == device || mapped->zone == CUSHIM_ZONE_SHARED_WITH_HOST)
        return mapped->reach;
    bool is_peer = cushim_peers[device] >> mapped->device & 1;
    struct cushim_allocation allocation;
    if (!cushim_heap_find(address, &allocation))
        return is_peer ? (struct cushim_reach){(uintptr_t)address, 1} : nothing;
    return (allocation.sharers ? *allocation.sharers >> device & 1 : is_peer) ? reach_of(&allocation) : nothing;
}

/* The host's memory is pinned by whole pages. */
static bool find_registered(const char *address, struct cushim_allocation *found)
{
    uintptr_t page_bytes = cushim_page_bytes();
    const char *page = address - (uintptr_t)address % page_bytes;
    if (!cushim_heap_find(address, found) && !cushim_heap_find(page, found) &&
        !(cushim_heap_next(page, found) && (char *)found->address < page + page_bytes))
        return false;
    uintptr_t before = (uintptr_t)found->address % page_bytes;
    found->address = (char *)found->address - before;
    found->bytes = round_up(before + found->bytes, page_bytes);
    return true;
}

static struct cushim_reach in_device_code(const void *address)
{
    const struct cushim_variable *variable = cushim_variable_by_address(address);
    if (variable)
        return (struct cushim_reach){(uintptr_t)variable->address, variable->size};
    const struct cushim_module *module;
    for (size_t i = 0; (module = cushim_module_at(i)); i++) {
        struct cushim_reach constants = {(uintptr_t)module->constants, module->constants_end - module->constants};
        if (cushim_reach_holds(constants, address))
            return constants;
    }
    return nothing;
}

struct cushim_reach cushim_reach_around(int device, const void *address, bool writes)
{
    struct cushim_mapped mapped;
    if (cushim_storage_find(address, &mapped))
        return in_mapping(device, address, &mapped);
    struct cushim_virtual reserved;
    if (cushim_virtual_find(address, &reserved))
        return (writes ? reserved.rights.writers : reserved.rights.readers) >> device & 1 ? reserved.mapping : nothing;
    if (cushim_settings()->hmm)
        return (struct cushim_reach){(uintptr_t)address / (4 * KIB) * (4 * KIB), 4 * KIB};
    /* Another allocator's memory is found this way too. */
    struct cushim_allocation registered;
    if (find_registered(address, &registered))
        return writes && registered.is_read_only ? nothing : reach_of(&registered);
    return in_device_code(address);
}

static bool is_host_symbol(const void *address)
{
    const struct cushim_module *module;
    for (size_t i = 0; (module = cushim_module_at(i)); i++)
        for (uint32_t j = 0; j < module->variable_count; j++) {
            const struct cushim_variable *variable = &module->variables[j];
            if (variable->handle && (uintptr_t)address - (uintptr_t)variable->handle < variable->size)
                return true;
        }
    return false;
}

const char *cushim_reach_explain(const void *address)
{
    struct cushim_mapped mapped;
    struct cushim_allocation registered;
    if (cushim_storage_find(address, &mapped))
        return "is another device's, without peer access";
    struct cushim_virtual reserved;
    if (cushim_virtual_find(address, &reserved))
        return reserved.backing ? "is mapped without that right; see cuMemSetAccess" : "is reserved, but not mapped";
    for (int device = 0; device < (int)cushim_settings()->devices; device++)
        if (cushim_reach_holds(cushim_arena_of(device), address))
            return "is freed or was never allocated";
    if (find_registered(address, &registered))
        return "is registered as read-only";
    if (is_host_symbol(address))
        return "is the host's name for a device variable; cudaGetSymbolAddress gives the device's";
    return "is not device, managed or pinned memory";
}
