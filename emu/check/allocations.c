/* allocations.c: the heap's memory as checked objects, the leaks among them, and the host's stray accesses. */
#include "emu/check/block.h"
#include "emu/check/describe.h"
#include "emu/check/hooks.h"
#include "emu/check/places.h"

#include <inttypes.h>

__thread const struct cushim_place *cushim_check_host_place;

void *cushim_allocations_acquire(const struct cushim_allocation *allocation)
{
    bool is_device_only = allocation->kind == CUSHIM_MEMORY_DEVICE || allocation->kind == CUSHIM_MEMORY_ARRAY;
    struct cushim_object *object =
        cushim_object_create(allocation->bytes, is_device_only, allocation->kind == CUSHIM_MEMORY_DEVICE);
    if (!object)
        return NULL;
    object->allocated_at = cushim_place_of_host();
    return object->start;
}

void cushim_allocations_release(const struct cushim_allocation *allocation)
{
    cushim_object_free(cushim_arena_find(allocation->address), cushim_place_of_host());
}

void cushim_allocations_freeing(const struct cushim_allocation *allocation)
{
    struct cushim_object *object = cushim_heap_owns(allocation) ? NULL : cushim_object_find(allocation->address);
    if (object)
        cushim_object_free(object, cushim_place_of_host());
}

void *cushim_check_malloc(uint64_t bytes, const struct cushim_place *place)
{
    void *token = cushim_device_malloc(bytes);
    struct cushim_object *object = token ? cushim_object_create(bytes, true, true) : NULL;
    if (!object) {
        cushim_device_free(token);
        return NULL;
    }
    object->kind = CUSHIM_OBJECT_KERNEL_ALLOCATION;
    object->allocated_at = cushim_place_keep(place);
    object->token = token;
    return object->start;
}

void cushim_check_free(void *address, const struct cushim_place *place)
{
    struct cushim_object *object = cushim_arena_find(address);
    if (!object || object->kind != CUSHIM_OBJECT_KERNEL_ALLOCATION || object->start != address) {
        cushim_device_free(address);
        return;
    }
    if (!object->is_freed) {
        cushim_object_free(object, cushim_place_keep(place));
        cushim_device_free(object->token);
        return;
    }
    cushim_checked_block->rank = cushim_current_thread->rank;
    struct cushim_finding *finding = cushim_finding_begin_at(CUSHIM_KIND_USE_AFTER_FREE, place, false);
    if (!finding)
        return;
    cushim_finding_state(finding, "a %" PRIu64 "-byte allocation is freed twice", object->bytes);
    cushim_relate_object(finding, object);
    cushim_finding_advise(finding, "let one thread free it, after a barrier");
}

void cushim_allocations_report_leaks(int device)
{
    for (struct cushim_allocation each = {.address = NULL}; cushim_heap_next(each.address, &each);) {
        const struct cushim_object *object = cushim_arena_find(each.address);
        if (!object || (device >= 0 && each.device != device))
            continue;
        struct cushim_finding *finding = cushim_finding_begin_at(CUSHIM_KIND_LEAK, object->allocated_at, device < 0);
        if (!finding)
            continue;
        cushim_finding_state(finding, "a %" PRIu64 "-byte allocation from here is not freed before %s", object->bytes,
                             device < 0 ? "the program ends" : "the device is reset");
        cushim_finding_advise(finding, "free it, also before its pointer is overwritten");
    }
}

void cushim_check_host_access(struct cushim_site *site, const void *address)
{
    const struct cushim_object *object = cushim_arena_find(address);
    struct cushim_finding *finding = object ? cushim_finding_begin(CUSHIM_KIND_DEVICE_POINTER, site) : NULL;
    if (!finding)
        return;
    cushim_finding_state(finding, "the host %s a %" PRIu64 "-byte allocation of device memory",
                         site->flags & CUSHIM_SITE_WRITES ? "writes" : "reads", object->bytes);
    cushim_relate_object(finding, object);
    cushim_finding_advise(finding, "go through cudaMemcpy, or allocate with cudaMallocManaged");
}
