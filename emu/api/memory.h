/* memory.h: what the families that allocate and reach memory share. */
#ifndef CUSHIM_API_MEMORY_H
#define CUSHIM_API_MEMORY_H

#include "emu/api/error.h"
#include "emu/core/memory/heap.h"
#include "emu/core/sched/work.h"

/* An allocation's flags are those of the call that made it, or one of these, which also say what its owner is. */
enum { CUSHIM_API_PLAIN = 0, CUSHIM_API_POOLED = 1 << 16, CUSHIM_API_IN_GRAPH = 1 << 17 };

/* What a pointer points into. */
struct cushim_api_place {
    enum cudaMemoryType type;
    int device;
    size_t bytes_left; /* to the end of its allocation or variable */
};

struct cushim_api_place cushim_api_place_of(const void *pointer);

/* Whether a box that starts at the pointer ends within the same allocation. */
bool cushim_api_place_holds(const struct cushim_api_place *place, const struct cushim_box *box,
                            const struct cushim_pitch *pitch);

/* Finds the allocation that starts exactly here. */
bool cushim_api_find_start(const void *pointer, struct cushim_allocation *found);

/* Allocates on the current device, for code at `site`. Zero bytes and failure both give null. */
cudaError_t cushim_api_allocate(void **pointer, size_t bytes, enum cushim_memory_kind kind, unsigned flags,
                                const void *site);

/* Enters a call that a capture forbids, as it does all that allocate or free at once. */
cudaError_t cushim_api_enter_unsafe(int *device);

/* Frees an allocation as soon as no work can be using it. */
cudaError_t cushim_api_free_when_idle(const struct cushim_allocation *allocation);

/* Frees an allocation now, unless it is gone already: its address may be another's by then. */
void cushim_api_free_if_present(void *pointer, uint64_t serial);

#endif
