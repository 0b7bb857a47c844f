/* gpu.c: the devices' limits, and resetting a device. */
#include "emu/core/gpu.h"

#include "emu/core/exec/fault.h"
#include "emu/core/memory/kernel_heap.h"
#include "emu/core/module/variables.h"
#include "emu/core/sched/observer.h"

static const size_t default_limits[CUSHIM_LIMIT_COUNT] = {
    [CUSHIM_LIMIT_STACK_BYTES] = 1024,
    [CUSHIM_LIMIT_PRINTF_BYTES] = 8650752,
    [CUSHIM_LIMIT_HEAP_BYTES] = 8388608,
    [CUSHIM_LIMIT_PENDING_LAUNCHES] = 2048,
};

/* Each is kept as its difference from the default, so that zeros stand for a fresh device. */
static atomic_size_t limit_changes[CUSHIM_MAX_DEVICES][CUSHIM_LIMIT_COUNT];

int cushim_gpu_count(void)
{
    return (int)cushim_settings()->devices;
}

size_t cushim_gpu_limit(int device, enum cushim_limit limit)
{
    return default_limits[limit] + limit_changes[device][limit];
}

bool cushim_gpu_set_limit(int device, enum cushim_limit limit, size_t value)
{
    if (limit == CUSHIM_LIMIT_HEAP_BYTES && cushim_kernel_heap_exists(device))
        return false;
    limit_changes[device][limit] = value - default_limits[limit];
    return true;
}

void cushim_gpu_reset(int device)
{
    if (cushim_gpu_wait(device) == CUSHIM_FAULT_FORKED)
        return;
    CUSHIM_NOTIFY(resetting, device);
    cushim_kernel_heap_reset(device);
    cushim_heap_reset(device);
    cushim_variables_reset(device);
    for (int limit = 0; limit < CUSHIM_LIMIT_COUNT; limit++)
        limit_changes[device][limit] = 0;
    cushim_fault_clear(device);
}
