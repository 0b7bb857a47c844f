/* memory_pool.h: stream-ordered memory, as the other allocators see it. */
#ifndef CUSHIM_API_MEMORY_POOL_H
#define CUSHIM_API_MEMORY_POOL_H

#include "emu/api/error.h"
#include "emu/core/memory/heap.h"

/* A GPU's pools, and its memory for graphs, grow and shrink by this much. */
enum { CUSHIM_API_RESERVATION_UNIT = 32 << 20 };

/* cushim_heap_allocate, but before it gives up it lets the frees that are still queued take effect. */
void *cushim_api_allocate_patiently(const struct cushim_allocation *request);

/* cudaFree of a pool's memory, which no work is using. */
cudaError_t cushim_api_pool_free(void *pointer);

/* Ends a call that synchronises: pools give back what they hold beyond their thresholds. Returns the fault's code. */
cudaError_t cushim_api_synchronized(enum cushim_fault fault);

void cushim_api_pools_reset(int device);

#endif
