/* limit.c: device limits, rounded and bounded as an H100 does it. */
#include "emu/api/calls/calls.h"
#include "emu/api/context.h"
#include "emu/api/graph/capture.h"
#include "emu/api/properties.h"
#include "emu/support/arithmetic.h"

#include <cuda.h>

#define PERSISTING_L2_UNIT (3200 * KIB)

static const struct rule {
    size_t least, most, unit; /* a unit of 0 marks a limit that an H100 does not have */
    bool refuses_excess;      /* rather than giving the most that it can */
    enum cushim_limit in_core;
    bool is_fixed; /* at the most */
} rules[] = {
    [cudaLimitStackSize] = {0, 512 * KIB, 16, true, .in_core = CUSHIM_LIMIT_STACK_BYTES},
    [cudaLimitPrintfFifoSize] = {512 * KIB, 2048 * MIB, 256, false, .in_core = CUSHIM_LIMIT_PRINTF_BYTES},
    [cudaLimitMallocHeapSize] = {4 * MIB, 16384 * MIB, 64 * KIB, false, .in_core = CUSHIM_LIMIT_HEAP_BYTES},
    [cudaLimitDevRuntimePendingLaunchCount] = {32, 599186, 1, false, .in_core = CUSHIM_LIMIT_PENDING_LAUNCHES},
    [cudaLimitMaxL2FetchGranularity] = {0, 128, 1, true, .in_core = CUSHIM_LIMIT_L2_FETCH_BYTES},
    [cudaLimitPersistingL2CacheSize] = {0, 10 * PERSISTING_L2_UNIT, PERSISTING_L2_UNIT, true,
                                        .in_core = CUSHIM_LIMIT_PERSISTING_L2_BYTES},
    [CU_LIMIT_SHMEM_SIZE] = {.most = CUSHIM_H100(MaxSharedMemoryPerBlockOptin), .unit = 1, .is_fixed = true},
    [CU_LIMIT_CIG_ENABLED] = {.most = 0, .unit = 1, .is_fixed = true},
    [CU_LIMIT_CIG_SHMEM_FALLBACK_ENABLED] = {.unit = 0},
};

static cudaError_t enter_for(enum cudaLimit limit, int *device)
{
    cudaError_t err = cushim_api_enter(device);
    if (err)
        return err;
    if ((unsigned)limit >= COUNT_OF(rules))
        return cushim_api_result(cudaErrorInvalidValue);
    return rules[limit].unit ? cudaSuccess : cushim_api_result(cudaErrorUnsupportedLimit);
}

/* The device has one limit, which must do for all its contexts. */
static size_t most_of_others(int device, enum cushim_limit limit)
{
    size_t most = 0;
    for (const struct CUctx_st *each = cushim_api_primary(device); each; each = each->next)
        if (each->is_active && each != cushim_api_thread.context)
            most = larger(most, each->limits[limit]);
    return most;
}

cudaError_t cushim_call_device_set_limit(enum cudaLimit limit, size_t value)
{
    int device;
    cudaError_t err = enter_for(limit, &device);
    if (!err)
        err = cushim_api_capture_check_unsafe();
    if (err)
        return err;
    const struct rule *rule = &rules[limit];
    if (rule->is_fixed)
        return cushim_api_result(cudaErrorNotPermitted);
    if (value > rule->most && rule->refuses_excess)
        return cushim_api_result(cudaErrorInvalidValue);
    value = round_up(larger(smaller(value, rule->most), rule->least), rule->unit);
    CUSHIM_API_LOCKED;
    if (!cushim_gpu_set_limit(device, rule->in_core, larger(value, most_of_others(device, rule->in_core))))
        return cushim_api_result(cudaErrorInvalidValue);
    cushim_api_thread.context->limits[rule->in_core] = value;
    return cudaSuccess;
}

cudaError_t cushim_call_device_get_limit(size_t *value, enum cudaLimit limit)
{
    int device;
    cudaError_t err = enter_for(limit, &device);
    if (err)
        return err;
    if (!value)
        return cushim_api_result(cudaErrorInvalidValue);
    CUSHIM_API_LOCKED;
    *value = rules[limit].is_fixed ? rules[limit].most : cushim_api_thread.context->limits[rules[limit].in_core];
    return cudaSuccess;
}
