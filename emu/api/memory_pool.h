/* memory_pool.h: allocation, at once or in a stream's order, and the pools that serve the latter. */
#ifndef CUSHIM_API_MEMORY_POOL_H
#define CUSHIM_API_MEMORY_POOL_H

#include "emu/api/context.h"
#include "emu/api/handle.h"
#include "emu/core/memory/heap.h"
#include "emu/core/memory/virtual.h"

#include <sys/queue.h>

struct CUmemPoolHandle_st {
    struct cushim_api_handle handle;
    int device;
    enum cushim_memory_kind kind;
    size_t most_bytes; /* or 0 */
    size_t held_bytes; /* on the heap, spares included */
    bool destroyed;    /* it lasts until it holds nothing */
    uint64_t attributes[cudaMemPoolAttrUsedMemHigh + 1];
    enum cudaMemAccessFlags access[CUSHIM_MAX_DEVICES];
    _Atomic unsigned sharers;  /* a bit for each of those that is not none */
    LIST_HEAD(, lease) spares; /* the latest first */
    /* Each allocation of a pool that can go to another process is whole granules of this. Others have no number. */
    struct cushim_page_file file;
    bool is_exported, is_imported;
};

/* Allocates at once, on the current device. Zero bytes and failure both give null. */
cudaError_t cushim_api_allocate(void **pointer, struct cushim_allocation request);

/* Frees an allocation of any kind, as soon as no work can be using it. */
cudaError_t cushim_api_free_when_idle(const struct cushim_allocation *allocation);

/* A null `pool` stands for the current one of the stream's device. */
cudaError_t cushim_api_allocate_in_order(void **pointer, size_t bytes, cudaMemPool_t pool, cudaStream_t stream);
cudaError_t cushim_api_free_in_order(void *pointer, cudaStream_t stream);

/* Ends a call that synchronises: pools give back what they hold beyond their thresholds. Returns the fault's code. */
cudaError_t cushim_api_synchronized(enum cushim_fault fault);

/* These two expect the API's lock held. */
cudaError_t cushim_api_pool_check(cudaMemPool_t pool);
/* Gives back what it has reserved beyond `bytes_to_keep`, as far as its allocations allow. */
void cushim_api_pool_trim(cudaMemPool_t pool, uint64_t bytes_to_keep);

/* Of an allocation that is CUSHIM_API_POOLED. */
cudaMemPool_t cushim_api_pool_of(const struct cushim_allocation *allocation);
/* Where such an allocation lies in its pool's file, if that has one. */
size_t cushim_api_pool_offset_of(const struct cushim_allocation *allocation);
/* Makes an allocation of what lies there in an imported pool's. */
cudaError_t cushim_api_pool_adopt(void **pointer, cudaMemPool_t pool, size_t offset, size_t bytes);

cudaError_t cushim_api_pool_create(cudaMemPool_t *out, int device, enum cushim_memory_kind kind, size_t most_bytes);
cudaError_t cushim_api_pool_destroy(cudaMemPool_t pool);
cudaError_t cushim_api_pool_of_device(cudaMemPool_t *pool, int device, bool wants_default);
cudaError_t cushim_api_pool_choose(int device, cudaMemPool_t pool);
void cushim_api_pools_reset(int device);

#endif
