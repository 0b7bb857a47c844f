/* gpu.h: the emulated devices, numbered from 0: their shape, limits, sticky faults and printed text.
 *
 * Everything in the core may be called from any host thread. It trusts its arguments, device numbers included: the API
 * above it refuses what a GPU would refuse. */
#ifndef CUSHIM_CORE_GPU_H
#define CUSHIM_CORE_GPU_H

#include "emu/core/os/settings.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* An H100's figures. */
enum {
    CUSHIM_MULTIPROCESSORS = 132,
    CUSHIM_MULTIPROCESSOR_THREADS = 2048,
    CUSHIM_MULTIPROCESSOR_BLOCKS = 32,
    CUSHIM_CLOCK_KILOHERTZ = 1980000,
    CUSHIM_DEFAULT_SHARED_BYTES = 48 * 1024,
    CUSHIM_MAX_GRID_X = INT32_MAX,
    CUSHIM_MAX_GRID_YZ = 65535,
    CUSHIM_MAX_BLOCK_Z = 64,
};

/* What stopped a device. Work that is queued behind a fault, on any queue of the device, is dropped. */
enum cushim_fault {
    CUSHIM_FAULT_NONE,
    CUSHIM_FAULT_ASSERT,
    CUSHIM_FAULT_TRAP,
    CUSHIM_FAULT_ADDRESS, /* null or unmapped */
    CUSHIM_FAULT_MISALIGNED,
    CUSHIM_FAULT_INSTRUCTION, /* also code that this CPU cannot run */
    CUSHIM_FAULT_STACK_OVERFLOW,
    CUSHIM_FAULT_DEADLOCK,
    CUSHIM_FAULT_TIMEOUT,
    CUSHIM_FAULT_RESOURCES, /* the host had no memory or no thread for a launch */
    CUSHIM_FAULT_FORKED,    /* this process is the child of one that had used the device; a reset does not cure it */
};

enum cushim_limit {
    CUSHIM_LIMIT_STACK_BYTES,
    CUSHIM_LIMIT_PRINTF_BYTES,
    CUSHIM_LIMIT_HEAP_BYTES, /* for malloc in kernels */
    CUSHIM_LIMIT_PENDING_LAUNCHES,
    CUSHIM_LIMIT_L2_FETCH_BYTES, /* these two change nothing here */
    CUSHIM_LIMIT_PERSISTING_L2_BYTES,
    CUSHIM_LIMIT_COUNT
};

int cushim_gpu_count(void);

/* The sticky fault. As with a GPU, the host learns of it only when a wait or a query meets it. One atomic load. */
enum cushim_fault cushim_gpu_fault(int device);

/* A fault is first raised, which stops the device, and later noticed by the host. */
extern _Atomic enum cushim_fault cushim_raised_faults[CUSHIM_MAX_DEVICES];

static inline enum cushim_fault cushim_fault_raised(int device)
{
    return atomic_load_explicit(&cushim_raised_faults[device], memory_order_relaxed);
}

/* Returns whether it is the device's first, which is the one that sticks and the one worth a message. */
bool cushim_fault_raise(int device, enum cushim_fault fault);
/* Makes cushim_gpu_fault return what has been raised, and returns it too. */
enum cushim_fault cushim_fault_notice(int device);

/* In the child of a fork, which has none of the core's threads. */
void cushim_fault_all_forked(void);

extern const size_t cushim_default_limits[CUSHIM_LIMIT_COUNT];

size_t cushim_gpu_limit(int device, enum cushim_limit limit);
/* Fails for the heap's size once a kernel has allocated from it. */
bool cushim_gpu_set_limit(int device, enum cushim_limit limit, size_t value);

/* As on a GPU, what kernels print reaches stdout when the host waits for the device, or a while after the kernel has
 * finished. Where a GPU's full buffer would lose its oldest text, this one is written out early. */
void cushim_output_append(int device, const char *text, size_t bytes);
void cushim_output_flush(int device);

/* Restores its limits, and clears its fault. */
void cushim_gpu_clear(int device);

#endif
