/* limit.c: device limits, rounded and bounded as an H100 does it. */
#include "emu/api/limit.h"

#include "emu/api/context.h"
#include "emu/api/graph/capture.h"
#include "emu/support/arithmetic.h"

#define PERSISTING_L2_UNIT (3200 * KIB)

enum { NOT_IN_CORE = -1 };

static const struct rule {
    size_t least, most, unit; /* a unit of 0 marks a limit that an H100 does not have */
    bool refuses_excess;      /* rather than giving the most that it can */
    int in_core;              /* an enum cushim_limit */
    size_t initial;           /* of those that are not */
} rules[] = {
    [cudaLimitStackSize] = {0, 512 * KIB, 16, true, CUSHIM_LIMIT_STACK_BYTES, 0},
    [cudaLimitPrintfFifoSize] = {512 * KIB, 2048 * MIB, 256, false, CUSHIM_LIMIT_PRINTF_BYTES, 0},
    [cudaLimitMallocHeapSize] = {4 * MIB, 16384 * MIB, 64 * KIB, false, CUSHIM_LIMIT_HEAP_BYTES, 0},
    [cudaLimitDevRuntimePendingLaunchCount] = {32, 599186, 1, false, CUSHIM_LIMIT_PENDING_LAUNCHES, 0},
    [cudaLimitMaxL2FetchGranularity] = {0, 128, 1, true, NOT_IN_CORE, 64},
    [cudaLimitPersistingL2CacheSize] = {0, 10 * PERSISTING_L2_UNIT, PERSISTING_L2_UNIT, true, NOT_IN_CORE,
                                        3 * PERSISTING_L2_UNIT},
};

enum { RULE_COUNT = sizeof rules / sizeof *rules };

/* How far each limit that is not in the core lies from its initial value, modulo SIZE_MAX + 1. */
static _Atomic size_t changes[CUSHIM_MAX_DEVICES][RULE_COUNT];

static cudaError_t enter_for(enum cudaLimit limit, int *device)
{
    cudaError_t err = cushim_api_enter(device);
    if (err)
        return err;
    if ((unsigned)limit >= RULE_COUNT)
        return cushim_api_result(cudaErrorInvalidValue);
    return rules[limit].unit ? cudaSuccess : cushim_api_result(cudaErrorUnsupportedLimit);
}

cudaError_t cudaDeviceSetLimit(enum cudaLimit limit, size_t value)
{
    int device;
    cudaError_t err = enter_for(limit, &device);
    if (!err)
        err = cushim_api_capture_check_unsafe();
    if (err)
        return err;
    const struct rule *rule = &rules[limit];
    if (value > rule->most && rule->refuses_excess)
        return cushim_api_result(cudaErrorInvalidValue);
    if (value > rule->most)
        value = rule->most;
    value = round_up(value < rule->least ? rule->least : value, rule->unit);

    if (rule->in_core != NOT_IN_CORE)
        return cushim_api_require(cushim_gpu_set_limit(device, rule->in_core, value));
    changes[device][limit] = value - rule->initial;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetLimit(size_t *value, enum cudaLimit limit)
{
    int device;
    cudaError_t err = enter_for(limit, &device);
    if (err)
        return err;
    if (!value)
        return cushim_api_result(cudaErrorInvalidValue);
    const struct rule *rule = &rules[limit];
    *value =
        rule->in_core == NOT_IN_CORE ? rule->initial + changes[device][limit] : cushim_gpu_limit(device, rule->in_core);
    return cudaSuccess;
}

void cushim_api_limits_reset(int device)
{
    for (int limit = 0; limit < RULE_COUNT; limit++)
        changes[device][limit] = 0;
}
