/* memory_pool.c: stream-ordered memory and its pools.
 *
 * An allocation is made at once, and is its own record on the heap. Once freed it is a spare, which a later allocation
 * may take with its contents, until the pool is trimmed at a synchronisation. The API's lock guards all that is here.
 */
#include "emu/api/memory_pool.h"

#include "emu/api/context.h"
#include "emu/api/graph/allocation.h"
#include "emu/api/graph/capture.h"
#include "emu/api/memory.h"
#include "emu/api/operation.h"
#include "emu/api/stream.h"
#include "emu/core/sched/observer.h"
#include "emu/support/arithmetic.h"

#include <unistd.h>

enum { SPARES_TRIED = 32 };

/* An allocation that came from a pool, or whose free is queued. */
struct lease {
    struct cushim_api_handle handle;
    cudaMemPool_t pool; /* null for memory from cudaMalloc */
    void *address;
    size_t bytes, capacity;
    uint64_t serial; /* set once its free has been asked for */
    int device;
    struct cushim_backing backing; /* in its pool's file; or zeros */
    /* Of a spare, which only the stream that freed it may take while a free is queued. */
    LIST_ENTRY(lease) link;
    cudaStream_t stream;
    size_t queued_frees;
};

static struct cushim_api_kind pools = {CUSHIM_API_ON_DEVICE(struct CUmemPoolHandle_st)};
static struct cushim_api_kind leases = {CUSHIM_API_ON_DEVICE(struct lease)};
static cudaMemPool_t default_pools[CUSHIM_MAX_DEVICES], chosen_pools[CUSHIM_MAX_DEVICES];
static _Atomic size_t queued_frees, spare_count;

/* Pools */

cudaError_t cushim_api_pool_check(cudaMemPool_t pool)
{
    return cushim_api_require(cushim_api_handle_is(pool, &pools) && !pool->destroyed);
}

cudaError_t cushim_api_pool_create(cudaMemPool_t *out, int device, enum cushim_memory_kind kind, size_t most_bytes)
{
    cudaMemPool_t pool = cushim_api_handle_create(&pools);
    if (!pool)
        return cushim_api_result(cudaErrorMemoryAllocation);
    pool->device = device;
    pool->kind = kind;
    pool->file.number = -1;
    pool->most_bytes = round_up(most_bytes, CUSHIM_API_RESERVATION_UNIT);
    pool->attributes[cudaMemPoolReuseFollowEventDependencies] = 1;
    pool->attributes[cudaMemPoolReuseAllowOpportunistic] = 1;
    pool->attributes[cudaMemPoolReuseAllowInternalDependencies] = 1;
    pool->access[device] = cudaMemAccessFlagsProtReadWrite;
    *out = pool;
    return cudaSuccess;
}

/* The heap frees all other memory itself. */
static void destroy_lease(struct lease *lease)
{
    if (lease->backing.bytes) {
        cushim_heap_free(lease->address);
        cushim_virtual_hide(lease->address, &lease->backing);
        cushim_backing_destroy(&lease->backing);
    }
    cushim_api_handle_destroy(lease);
}

static void withdraw_spare(struct lease *spare)
{
    LIST_REMOVE(spare, link);
    spare_count--;
}

static void free_spares(cudaMemPool_t pool, uint64_t bytes_to_keep)
{
    for (struct lease *spare = LIST_FIRST(&pool->spares), *next; spare && pool->held_bytes > bytes_to_keep;
         spare = next) {
        next = LIST_NEXT(spare, link);
        if (spare->queued_frees)
            continue;
        withdraw_spare(spare);
        cushim_api_free_if_present(spare->address, spare->serial);
        pool->held_bytes -= spare->capacity;
        destroy_lease(spare);
    }
}

void cushim_api_pool_trim(cudaMemPool_t pool, uint64_t bytes_to_keep)
{
    free_spares(pool, bytes_to_keep);
    uint64_t *reserved = &pool->attributes[cudaMemPoolAttrReservedMemCurrent];
    if (bytes_to_keep < *reserved)
        *reserved =
            round_up(pool->held_bytes > bytes_to_keep ? pool->held_bytes : bytes_to_keep, CUSHIM_API_RESERVATION_UNIT);
    if (!pool->destroyed || pool->held_bytes)
        return;
    if (pool->file.number >= 0)
        close(pool->file.number);
    cushim_api_handle_destroy(pool);
}

static void trim_to_threshold(void *object)
{
    cudaMemPool_t pool = object;
    cushim_api_pool_trim(pool, pool->destroyed ? 0 : pool->attributes[cudaMemPoolAttrReleaseThreshold]);
}

cudaError_t cushim_api_synchronized(enum cushim_fault fault)
{
    if (spare_count)
        cushim_api_handle_visit(&pools, trim_to_threshold, -1);
    return cushim_api_fault_result(fault);
}

static void empty(void *pool)
{
    cushim_api_pool_trim(pool, 0);
}

cudaError_t cushim_api_pool_destroy(cudaMemPool_t pool)
{
    CUSHIM_API_LOCKED;
    cudaError_t err = cushim_api_pool_check(pool);
    if (err)
        return err;
    if (pool == default_pools[pool->device])
        return cushim_api_result(cudaErrorInvalidValue);
    if (pool == chosen_pools[pool->device])
        chosen_pools[pool->device] = NULL;
    pool->destroyed = true;
    cushim_api_pool_trim(pool, 0);
    return cudaSuccess;
}

cudaError_t cushim_api_pool_of_device(cudaMemPool_t *pool, int device, bool wants_default)
{
    CUSHIM_API_LOCKED;
    cudaError_t err = pool ? cushim_api_check_ordinal(device) : cushim_api_result(cudaErrorInvalidValue);
    if (!err && !default_pools[device])
        err = cushim_api_pool_create(&default_pools[device], device, CUSHIM_MEMORY_DEVICE, 0);
    if (!err)
        *pool = wants_default || !chosen_pools[device] ? default_pools[device] : chosen_pools[device];
    return err;
}

cudaError_t cushim_api_pool_choose(int device, cudaMemPool_t pool)
{
    CUSHIM_API_LOCKED;
    cudaError_t err = cushim_api_check_ordinal(device);
    if (!err)
        err = cushim_api_pool_check(pool);
    if (!err)
        err = cushim_api_require(pool->device == device && pool->kind == CUSHIM_MEMORY_DEVICE && !pool->is_imported);
    if (!err)
        chosen_pools[device] = pool;
    return err;
}

/* Allocations */

cudaMemPool_t cushim_api_pool_of(const struct cushim_allocation *allocation)
{
    return ((const struct lease *)allocation->owner)->pool;
}

size_t cushim_api_pool_offset_of(const struct cushim_allocation *allocation)
{
    return ((const struct lease *)allocation->owner)->backing.offset;
}

/* Each high mark follows the counter that it watches. */
static void raise_counter(cudaMemPool_t pool, enum cudaMemPoolAttr counter, uint64_t value)
{
    for (int i = 0; i < 2; i++)
        if (pool->attributes[counter + i] < value)
            pool->attributes[counter + i] = value;
}

/* The smallest that fits, unless most of it would go to waste. */
static struct lease *find_spare(cudaMemPool_t pool, size_t bytes, cudaStream_t stream)
{
    struct lease *best = NULL, *spare = LIST_FIRST(&pool->spares);
    for (int i = 0; spare && i < SPARES_TRIED; i++, spare = LIST_NEXT(spare, link))
        if ((!spare->queued_frees || spare->stream == stream) && spare->capacity >= bytes &&
            spare->capacity / 4 <= bytes + MIB && (!best || spare->capacity < best->capacity))
            best = spare;
    return best;
}

/* The lease has an address already if it was a spare. */
static cudaError_t open_lease(struct lease **out, cudaMemPool_t pool, size_t bytes, cudaStream_t stream)
{
    CUSHIM_API_LOCKED;
    cudaError_t err = cushim_api_pool_check(pool);
    if (err)
        return err;
    uint64_t used = pool->attributes[cudaMemPoolAttrUsedMemCurrent];
    if (pool->most_bytes && (bytes > pool->most_bytes || used > pool->most_bytes - bytes))
        return cushim_api_result(cudaErrorMemoryAllocation);
    *out = find_spare(pool, bytes, stream);
    if (*out) {
        withdraw_spare(*out);
        (*out)->serial = 0;
        return cudaSuccess;
    }
    /* A GPU would have cut this allocation out of them, so they must not pile up. */
    if (pool->held_bytes > 2 * used + CUSHIM_API_RESERVATION_UNIT)
        free_spares(pool, used);
    *out = cushim_api_handle_create(&leases);
    if (!*out)
        return cushim_api_result(cudaErrorMemoryAllocation);
    (*out)->pool = pool;
    (*out)->device = pool->device;
    return cudaSuccess;
}

static cudaError_t enter_in_accounts(struct lease *lease, void *address, size_t bytes)
{
    CUSHIM_API_LOCKED;
    if (!address) {
        cushim_api_handle_destroy(lease);
        return cushim_api_result(cudaErrorMemoryAllocation);
    }
    cudaMemPool_t pool = lease->pool;
    if (!lease->address) {
        lease->address = address;
        lease->capacity = bytes;
        pool->held_bytes += bytes;
    }
    lease->bytes = bytes;
    raise_counter(pool, cudaMemPoolAttrUsedMemCurrent, pool->attributes[cudaMemPoolAttrUsedMemCurrent] + bytes);
    raise_counter(pool, cudaMemPoolAttrReservedMemCurrent,
                  round_up(pool->attributes[cudaMemPoolAttrUsedMemCurrent], CUSHIM_API_RESERVATION_UNIT));
    return cudaSuccess;
}

static void close_lease(struct lease *lease)
{
    CUSHIM_API_LOCKED;
    cudaMemPool_t pool = lease->pool;
    size_t capacity = lease->capacity;
    destroy_lease(lease);
    if (pool) {
        pool->held_bytes -= capacity;
        trim_to_threshold(pool);
    }
}

static bool create_backing(struct cushim_backing *backing, cudaMemPool_t pool)
{
    CUSHIM_API_LOCKED;
    return pool->is_imported || cushim_backing_create(backing, &pool->file);
}

static void *allocate_in_file(struct cushim_allocation request, struct lease *lease)
{
    cudaMemPool_t pool = lease->pool;
    struct cushim_backing *backing = &lease->backing;
    backing->bytes = round_up(request.bytes, CUSHIM_GRANULE_BYTES);
    backing->device = pool->device;
    backing->is_on_host = pool->kind != CUSHIM_MEMORY_DEVICE;
    if (backing->bytes < request.bytes || !create_backing(backing, pool))
        return NULL;
    request.is_virtual = true;
    request.address = cushim_virtual_show(backing);
    if (request.address && cushim_heap_allocate(&request))
        return request.address;
    if (request.address)
        cushim_virtual_hide(request.address, backing);
    cushim_backing_destroy(backing);
    return NULL;
}

static void *allocate(const struct cushim_allocation *request)
{
    struct lease *lease = request->flags == CUSHIM_API_POOLED ? request->owner : NULL;
    return lease && lease->pool->file.number >= 0 ? allocate_in_file(*request, lease) : cushim_heap_allocate(request);
}

static struct cushim_allocation request_for(struct lease *lease, size_t bytes)
{
    cudaMemPool_t pool = lease->pool;
    return (struct cushim_allocation){.bytes = bytes,
                                      .kind = pool->kind,
                                      .device = pool->device,
                                      .sharers = &pool->sharers,
                                      .flags = CUSHIM_API_POOLED,
                                      .owner = lease};
}

cudaError_t cushim_api_pool_adopt(void **pointer, cudaMemPool_t pool, size_t offset, size_t bytes)
{
    struct lease *lease = NULL;
    cudaError_t err = open_lease(&lease, pool, bytes, NULL);
    if (err)
        return err;
    lease->backing = (struct cushim_backing){.is_imported = true, .file = pool->file.number, .offset = offset};
    *pointer = allocate_in_file(request_for(lease, bytes), lease);
    return enter_in_accounts(lease, *pointer, bytes);
}

/* Before it gives up, it lets the frees that are still queued take effect. */
static void *allocate_patiently(const struct cushim_allocation *request)
{
    bool may_help = queued_frees || spare_count;
    void *address = allocate(request);
    if (address || !may_help || request->bytes > cushim_settings()->memory_bytes)
        return address;
    cushim_gpu_wait(request->device);
    cushim_api_handle_visit(&pools, empty, request->device);
    return allocate(request);
}

static cudaError_t capture_allocation(cudaStream_t stream, void **pointer, size_t bytes)
{
    struct cudaMemAllocNodeParams params = {
        .poolProps = {.allocType = cudaMemAllocationTypePinned,
                      .location = {cudaMemLocationTypeDevice, stream->device}},
        .bytesize = bytes,
    };
    struct cushim_api_operation operation;
    cudaError_t err = cushim_api_prepare_allocation(&operation, &params);
    if (err)
        return err;
    err = cushim_api_capture_operation(stream, &operation);
    if (!err)
        *pointer = operation.memory->params.dptr;
    cushim_api_graph_memory_release(operation.memory);
    return err;
}

static cudaError_t capture_free(cudaStream_t stream, void *pointer)
{
    CUSHIM_API_LOCKED;
    struct cushim_api_operation operation;
    cudaError_t err = cushim_api_prepare_free(&operation, pointer);
    return err ? err : cushim_api_capture_operation(stream, &operation);
}

/* Outside a capture, stream-ordered calls are among those that the capture modes govern. */
static cudaError_t enter_stream(cudaStream_t *stream)
{
    cudaError_t err = cushim_api_stream_enter(stream);
    return err || (*stream)->capture ? err : cushim_api_capture_check_unsafe();
}

cudaError_t cushim_api_allocate_in_order(void **pointer, size_t bytes, cudaMemPool_t pool, cudaStream_t stream)
{
    cudaError_t err = pointer ? enter_stream(&stream) : cushim_api_result(cudaErrorInvalidValue);
    if (err)
        return err;
    *pointer = NULL;
    if (bytes == 0)
        return cudaSuccess;
    if (stream->capture)
        return capture_allocation(stream, pointer, bytes);
    struct lease *lease = NULL;
    if (!pool)
        err = cushim_api_pool_of_device(&pool, stream->device, false);
    if (!err)
        err = cushim_api_require(!cushim_api_handle_is(pool, &pools) || !pool->is_imported);
    if (!err)
        err = open_lease(&lease, pool, bytes, stream);
    if (err)
        return err;
    struct cushim_allocation request = request_for(lease, bytes);
    if (lease->address)
        cushim_heap_reuse(lease->address, bytes);
    *pointer = lease->address ? lease->address : allocate_patiently(&request);
    return enter_in_accounts(lease, *pointer, bytes);
}

/* Takes on the freeing of an allocation, unless someone has already. */
static cudaError_t claim(struct lease **out, void *pointer, bool in_stream_order)
{
    CUSHIM_API_LOCKED;
    struct cushim_allocation allocation;
    if (!cushim_api_find_start(pointer, &allocation) || (!allocation.owner && allocation.kind != CUSHIM_MEMORY_DEVICE))
        return cushim_api_result(cudaErrorInvalidValue);
    struct lease *lease = allocation.owner ? allocation.owner : cushim_api_handle_create(&leases);
    if (!lease)
        return cushim_api_result(cudaErrorMemoryAllocation);
    if (lease->serial)
        return cushim_api_result(cudaErrorInvalidValue);
    lease->address = pointer;
    lease->serial = allocation.serial;
    lease->device = allocation.device;
    /* CUDA's count of used bytes does not hear of cudaFree. */
    if (lease->pool && in_stream_order)
        lease->pool->attributes[cudaMemPoolAttrUsedMemCurrent] -= lease->bytes;
    queued_frees++;
    *out = lease;
    return cudaSuccess;
}

static void finish_free(void *data, enum cushim_fault fault)
{
    (void)fault;
    struct lease *lease = data;
    cushim_api_free_if_present(lease->address, lease->serial);
    close_lease(lease);
    queued_frees--;
}

static void make_spare(struct lease *lease, cudaStream_t stream)
{
    CUSHIM_API_LOCKED;
    LIST_INSERT_HEAD(&lease->pool->spares, lease, link);
    spare_count++;
    lease->stream = stream;
    lease->queued_frees++;
}

static void finish_sparing(void *data, enum cushim_fault fault)
{
    (void)fault;
    CUSHIM_API_LOCKED;
    ((struct lease *)data)->queued_frees--;
    queued_frees--;
}

static cudaError_t free_now(void *pointer)
{
    struct lease *lease;
    cudaError_t err = claim(&lease, pointer, false);
    if (err)
        return err;
    finish_free(lease, CUSHIM_FAULT_NONE);
    return cudaSuccess;
}

cudaError_t cushim_api_allocate(void **pointer, struct cushim_allocation request)
{
    if (!pointer)
        return cushim_api_result(cudaErrorInvalidValue);
    *pointer = NULL;
    if (request.bytes == 0)
        return cudaSuccess;
    cudaError_t err = cushim_api_enter_unsafe(&request.device);
    if (err)
        return err;
    request.context = cushim_api_thread.context;
    *pointer = allocate_patiently(&request);
    return cushim_api_memory_result(*pointer);
}

cudaError_t cushim_api_free_when_idle(const struct cushim_allocation *allocation)
{
    cudaError_t err = cushim_api_drain(allocation->device, allocation->context);
    if (err)
        return err;
    void *pointer = allocation->address;
    if (allocation->flags == CUSHIM_API_IN_GRAPH)
        return cushim_api_graph_memory_free(pointer, NULL);
    return allocation->flags == CUSHIM_API_POOLED ? free_now(pointer) : cushim_api_require(cushim_heap_free(pointer));
}

cudaError_t cushim_api_free_in_order(void *pointer, cudaStream_t stream)
{
    cudaError_t err = enter_stream(&stream);
    if (err || !pointer)
        return err;
    if (stream->capture)
        return capture_free(stream, pointer);
    if (cushim_api_graph_memory_at(pointer))
        return cushim_api_graph_memory_free(pointer, stream->queue);
    struct lease *lease;
    err = claim(&lease, pointer, true);
    if (err)
        return err;
    /* An observer follows each allocation from its start to its end. */
    bool is_kept = lease->pool && !lease->pool->is_imported && lease->device == stream->device && !cushim_observers;
    if (is_kept)
        make_spare(lease, stream);
    return cushim_api_memory_result(cushim_queue_call(stream->queue, is_kept ? finish_sparing : finish_free, lease));
}

/* A lease whose free is queued on another device's stream is closed there. */
static void close_unless_queued(void *object)
{
    struct lease *lease = object;
    if (lease->serial)
        return;
    lease->pool->attributes[cudaMemPoolAttrUsedMemCurrent] -= lease->bytes;
    close_lease(lease);
}

void cushim_api_pools_reset(int device)
{
    cushim_api_handle_visit(&pools, empty, device);
    cushim_api_handle_visit(&leases, close_unless_queued, device);
}
