/* kernel_heap.h: the heap of fixed size from which kernels allocate. Each device maps its own on first use. */
#ifndef CUSHIM_CORE_KERNEL_HEAP_H
#define CUSHIM_CORE_KERNEL_HEAP_H

#include <stdbool.h>
#include <stddef.h>

/* Aligned to 16 bytes; null if there is no room. `heap_bytes` counts only on first use. */
void *cushim_kernel_heap_allocate(int device, size_t heap_bytes, size_t bytes);
/* Fails unless a live allocation starts at `address`. */
bool cushim_kernel_heap_free(int device, void *address);

/* A kernel that has overwritten the heap's tags can crash inside these functions. Its pthread then calls this. */
void cushim_kernel_heap_unlock(void);

bool cushim_kernel_heap_exists(int device);
void cushim_kernel_heap_reset(int device);

#endif
