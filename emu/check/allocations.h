/* allocations.h: the heap's memory as checked objects, and the leaks among them. */
#ifndef CUSHIM_CHECK_ALLOCATIONS_H
#define CUSHIM_CHECK_ALLOCATIONS_H

#include "emu/core/memory/heap.h"

/* The allocator's and the observer's hooks. */
void *cushim_allocations_acquire(const struct cushim_allocation *allocation);
void cushim_allocations_release(const struct cushim_allocation *allocation);
void cushim_allocations_freeing(const struct cushim_allocation *allocation);

/* Reports what is still allocated on a device as errors; or, for -1, on any as warnings. */
void cushim_allocations_report_leaks(int device);

#endif
