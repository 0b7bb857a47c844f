/* memory.c: tells what a pointer points into. */
#include "emu/api/memory.h"

#include "emu/api/context.h"
#include "emu/core/memory/virtual.h"
#include "emu/core/module/module.h"

static enum cudaMemoryType type_of(enum cushim_memory_kind kind)
{
    if (kind == CUSHIM_MEMORY_PINNED || kind == CUSHIM_MEMORY_REGISTERED)
        return cudaMemoryTypeHost;
    return kind == CUSHIM_MEMORY_MANAGED ? cudaMemoryTypeManaged : cudaMemoryTypeDevice;
}

static struct cushim_api_place in_reservation(const void *pointer, const struct cushim_virtual *reserved)
{
    const struct cushim_backing *backing = reserved->backing;
    if (!backing)
        return (struct cushim_api_place){.type = cudaMemoryTypeUnregistered, .device = cudaInvalidDeviceId};
    return (struct cushim_api_place){backing->is_on_host ? cudaMemoryTypeHost : cudaMemoryTypeDevice, backing->device,
                                     reserved->mapping.start + reserved->mapping.bytes - (uintptr_t)pointer, pointer,
                                     NULL};
}

struct cushim_api_place cushim_api_place_of(const void *pointer)
{
    struct cushim_virtual reserved;
    if (cushim_virtual_find(pointer, &reserved))
        return in_reservation(pointer, &reserved);
    const char *byte = pointer;
    struct cushim_allocation allocation;
    if (cushim_heap_find(pointer, &allocation))
        return (struct cushim_api_place){type_of(allocation.kind), allocation.device,
                                         (char *)allocation.address + allocation.bytes - byte, NULL,
                                         allocation.context};
    const struct cushim_variable *variable = cushim_variable_by_address(pointer);
    if (variable)
        return (struct cushim_api_place){
            variable->kind == CUSHIM_VARIABLE_MANAGED ? cudaMemoryTypeManaged : cudaMemoryTypeDevice,
            cushim_api_thread.device, (char *)variable->address + variable->size - byte, NULL, NULL};
    return (struct cushim_api_place){cudaMemoryTypeUnregistered, cudaInvalidDeviceId,
                                     pointer ? UINTPTR_MAX - (uintptr_t)pointer : 0, NULL, NULL};
}

bool cushim_api_place_holds(const struct cushim_api_place *place, const struct cushim_box *box,
                            const struct cushim_pitch *pitch, bool writes)
{
    size_t last_row;
    size_t last_slice;
    size_t span;
    return !__builtin_mul_overflow(box->rows - 1, pitch->row, &last_row) &&
           !__builtin_mul_overflow(box->slices - 1, pitch->slice, &last_slice) &&
           !__builtin_add_overflow(last_row, last_slice, &span) &&
           !__builtin_add_overflow(span, box->row_bytes, &span) &&
           (place->in_mapping ? cushim_virtual_allows(place->in_mapping, span, writes) : span <= place->bytes_left);
}

bool cushim_api_find_start(const void *pointer, struct cushim_allocation *found)
{
    return cushim_heap_find(pointer, found) && found->address == pointer && (!found->is_virtual || found->owner);
}

void cushim_api_free_if_present(void *pointer, uint64_t serial)
{
    struct cushim_allocation allocation;
    if (cushim_api_find_start(pointer, &allocation) && allocation.serial == serial)
        cushim_heap_free(pointer);
}
