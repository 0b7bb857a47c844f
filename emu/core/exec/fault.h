/* fault.h: a device's sticky fault, which is first raised, to stop the device, and later noticed by the host. */
#ifndef CUSHIM_CORE_FAULT_H
#define CUSHIM_CORE_FAULT_H

#include "emu/core/gpu.h"
#include "emu/core/settings.h"

#include <stdatomic.h>

extern _Atomic enum cushim_fault cushim_raised_faults[CUSHIM_MAX_DEVICES];

static inline enum cushim_fault cushim_fault_raised(int device)
{
    return atomic_load_explicit(&cushim_raised_faults[device], memory_order_relaxed);
}

/* Returns whether it is the device's first, which is the one that sticks and the one worth a message. */
bool cushim_fault_raise(int device, enum cushim_fault fault);
/* Makes cushim_gpu_fault return what has been raised, and returns it too. */
enum cushim_fault cushim_fault_notice(int device);
void cushim_fault_clear(int device);

/* In the child of a fork, which has none of the core's threads. */
void cushim_fault_all_forked(void);

#endif
