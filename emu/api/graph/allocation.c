/* allocation.c: the memory of allocation nodes, and each device's account of it. */
#include "emu/api/graph/allocation.h"

#include "emu/api/context.h"
#include "emu/api/memory.h"
#include "emu/support/arithmetic.h"

#include <stdlib.h>

/* Under the API's lock. The marks are by attribute; only the high ones are used. */
static struct account {
    size_t bytes;
    size_t marks[cudaGraphMemAttrReservedMemHigh + 1];
} accounts[CUSHIM_MAX_DEVICES];

static void set_counted(struct cushim_api_graph_memory *memory, bool counted)
{
    if (memory->counted == counted)
        return;
    memory->counted = counted;
    struct account *account = &accounts[memory->params.poolProps.location.id];
    account->bytes += counted ? memory->params.bytesize : -memory->params.bytesize;
    for (size_t i = 0; i < sizeof account->marks / sizeof *account->marks; i++)
        if (account->marks[i] < account->bytes)
            account->marks[i] = account->bytes;
}

static struct cushim_api_graph_memory *memory_of(const struct cushim_allocation *allocation)
{
    return allocation->flags == CUSHIM_API_IN_GRAPH ? allocation->owner : NULL;
}

struct cushim_api_graph_memory *cushim_api_graph_memory_at(const void *pointer)
{
    struct cushim_allocation allocation;
    return cushim_api_find_start(pointer, &allocation) ? memory_of(&allocation) : NULL;
}

cudaError_t cushim_api_prepare_allocation(struct cushim_api_operation *operation,
                                          const struct cudaMemAllocNodeParams *params)
{
    struct cudaMemLocation location = params->poolProps.location;
    if (params->bytesize == 0 || params->poolProps.allocType != cudaMemAllocationTypePinned ||
        location.type != cudaMemLocationTypeDevice)
        return cushim_api_result(cudaErrorInvalidValue);
    cudaError_t err = cushim_api_check_ordinal(location.id);
    if (err)
        return err;
    unsigned sharers = 0;
    for (size_t i = 0; params->accessDescs && i < params->accessDescCount; i++) {
        const struct cudaMemAccessDesc *access = &params->accessDescs[i];
        if (access->flags && (unsigned)access->location.id < CUSHIM_MAX_DEVICES)
            sharers |= 1U << access->location.id;
    }
    struct cushim_api_graph_memory *memory = malloc(sizeof *memory);
    struct cushim_allocation allocation = {.bytes = params->bytesize,
                                           .device = location.id,
                                           .sharers = memory ? &memory->sharers : NULL,
                                           .flags = CUSHIM_API_IN_GRAPH,
                                           .owner = memory};
    if (!memory || !cushim_heap_find(cushim_heap_allocate(&allocation), &allocation)) {
        free(memory);
        return cushim_api_result(cudaErrorMemoryAllocation);
    }
    *memory = (struct cushim_api_graph_memory){
        .params = {.poolProps = params->poolProps, .bytesize = params->bytesize, .dptr = allocation.address},
        .serial = allocation.serial,
        .sharers = sharers,
        .references = 1,
    };
    *operation =
        (struct cushim_api_operation){.type = cudaGraphNodeTypeMemAlloc, .device = location.id, .memory = memory};
    return cudaSuccess;
}

cudaError_t cushim_api_prepare_free(struct cushim_api_operation *operation, void *pointer)
{
    *operation =
        (struct cushim_api_operation){.type = cudaGraphNodeTypeMemFree, .memory = cushim_api_graph_memory_at(pointer)};
    return cushim_api_require(operation->memory);
}

void cushim_api_graph_memory_release(struct cushim_api_graph_memory *memory)
{
    CUSHIM_API_LOCKED;
    if (--memory->references > 0)
        return;
    set_counted(memory, false);
    cushim_api_free_if_present(memory->params.dptr, memory->serial);
    free(memory);
}

void cushim_api_graph_memory_set_live(struct cushim_api_graph_memory *memory, bool live)
{
    CUSHIM_API_LOCKED;
    if (memory->live == live)
        return;
    memory->live = live;
    if (live) {
        memory->references++;
        set_counted(memory, true);
    } else {
        cushim_api_graph_memory_release(memory);
    }
}

/* Ends the memory's life, and hands the caller the reference that it had for it. */
static struct cushim_api_graph_memory *take_live(const void *pointer)
{
    CUSHIM_API_LOCKED;
    struct cushim_api_graph_memory *memory = cushim_api_graph_memory_at(pointer);
    if (!memory || !memory->live)
        return NULL;
    memory->live = false;
    return memory;
}

static void release_in_queue(void *memory, enum cushim_fault fault)
{
    (void)fault;
    cushim_api_graph_memory_release(memory);
}

cudaError_t cushim_api_graph_memory_free(void *pointer, struct cushim_queue *queue)
{
    struct cushim_api_graph_memory *memory = take_live(pointer);
    if (!memory)
        return cushim_api_result(cudaErrorInvalidValue);
    if (queue)
        return cushim_api_memory_result(cushim_queue_call(queue, release_in_queue, memory));
    cushim_api_graph_memory_release(memory);
    return cudaSuccess;
}

cudaError_t cushim_api_graph_memory_trim(int device)
{
    cudaError_t err = cushim_api_check_ordinal(device);
    if (err)
        return err;
    CUSHIM_API_LOCKED;
    struct cushim_allocation allocation = {0};
    while (cushim_heap_next(allocation.address, &allocation)) {
        struct cushim_api_graph_memory *memory = memory_of(&allocation);
        if (memory && allocation.device == device && !memory->live)
            set_counted(memory, false);
    }
    return cudaSuccess;
}

static bool is_high_mark(enum cudaGraphMemAttributeType attribute)
{
    return attribute == cudaGraphMemAttrUsedMemHigh || attribute == cudaGraphMemAttrReservedMemHigh;
}

cudaError_t cushim_api_graph_memory_attribute(int device, enum cudaGraphMemAttributeType attribute, void *value)
{
    cudaError_t err = cushim_api_check_ordinal(device);
    if (err)
        return err;
    if (!value || (unsigned)attribute > cudaGraphMemAttrReservedMemHigh)
        return cushim_api_result(cudaErrorInvalidValue);
    CUSHIM_API_LOCKED;
    const struct account *account = &accounts[device];
    *(uint64_t *)value =
        round_up(is_high_mark(attribute) ? account->marks[attribute] : account->bytes, CUSHIM_API_RESERVATION_UNIT);
    return cudaSuccess;
}

cudaError_t cushim_api_graph_memory_set_attribute(int device, enum cudaGraphMemAttributeType attribute, void *value)
{
    cudaError_t err = cushim_api_check_ordinal(device);
    if (err)
        return err;
    if (!value || !is_high_mark(attribute) || *(uint64_t *)value != 0)
        return cushim_api_result(cudaErrorInvalidValue);
    CUSHIM_API_LOCKED;
    accounts[device].marks[attribute] = 0;
    return cudaSuccess;
}
