/* memory.h: what the families that allocate and reach memory share. */
#ifndef CUSHIM_API_MEMORY_H
#define CUSHIM_API_MEMORY_H

#include "emu/api/context.h"
#include "emu/core/memory/heap.h"
#include "emu/core/sched/queue.h"

/* An allocation's flags are those of the call that made it, or one of these, which also say what its owner is. */
enum { CUSHIM_API_PLAIN = 0, CUSHIM_API_POOLED = 1 << 16, CUSHIM_API_IN_GRAPH = 1 << 17 };

/* A GPU's pools, and its memory for graphs, grow and shrink by this much. */
enum { CUSHIM_API_RESERVATION_UNIT = 32 << 20 };

/* What a pointer points into. */
struct cushim_api_place {
    enum cudaMemoryType type;
    int device;
    size_t bytes_left;              /* to the end of its allocation, variable or mapping */
    const void *in_mapping;         /* the pointer, if it is to virtual memory, where rights decide */
    const struct CUctx_st *context; /* that owns it, or null */
};

struct cushim_api_place cushim_api_place_of(const void *pointer);

/* Whether a box that starts at the pointer ends within the same allocation, or has the rights all along. */
bool cushim_api_place_holds(const struct cushim_api_place *place, const struct cushim_box *box,
                            const struct cushim_pitch *pitch, bool writes);

/* Finds the allocation that starts exactly here. */
bool cushim_api_find_start(const void *pointer, struct cushim_allocation *found);

/* Frees an allocation now, unless it is gone already: its address may be another's by then. */
void cushim_api_free_if_present(void *pointer, uint64_t serial);

#endif
