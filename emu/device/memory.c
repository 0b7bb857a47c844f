/* memory.c: address spaces, the atomics that C lacks, and malloc for kernels. */
#include "emu/core/exec/runner.h"
#include "emu/core/memory/kernel_heap.h"
#include "emu/core/module/module.h"
#include "emu/core/os/image.h"
#include "emu/include/cushim/device_support.h"
#include "emu/support/arithmetic.h"

#include <float.h>
#include <math.h>
#include <string.h>

static bool is_shared(const void *address)
{
    return (uintptr_t)address - (uintptr_t)cushim_current_thread->block->shared < CUSHIM_SHARED_WINDOW_BYTES;
}

uint32_t cushim_space_of(const void *address)
{
    struct cushim_runner *runner = cushim_current_runner();
    if (is_shared(address))
        return CUSHIM_SPACE_SHARED;
    if (cushim_context_holds(runner->context, address))
        return CUSHIM_SPACE_LOCAL;
    cushim_runner_shield(runner, true);
    const struct cushim_variable *variable = cushim_variable_by_address(address);
    cushim_runner_shield(runner, false);
    return variable && variable->kind == CUSHIM_VARIABLE_CONSTANT ? CUSHIM_SPACE_CONSTANT : CUSHIM_SPACE_GLOBAL;
}

struct cushim_extent cushim_thread_storage(const void *member)
{
    size_t bytes;
    void *start = cushim_image_thread_storage(member, &bytes);
    return (struct cushim_extent){start, bytes};
}

static float flush(float value)
{
    return fabsf(value) < FLT_MIN ? copysignf(0, value) : value;
}

/* In global memory the GPU flushes, and makes its one NaN. */
static float add_floats(float old, float value, bool is_plain)
{
    if (is_plain)
        return old + value;
    float sum = flush(flush(old) + flush(value));
    return isnan(sum) ? __builtin_nanf("0x3fffff") : sum;
}

float cushim_atomic_add_float(float *address, float value)
{
    float old;
    __atomic_load(address, &old, __ATOMIC_RELAXED);
    /* Only this pthread touches the block's shared memory. */
    if (is_shared(address)) {
        *address = old + value;
        return old;
    }
    float sum;
    do
        sum = add_floats(old, value, false);
    while (!__atomic_compare_exchange(address, &old, &sum, true, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED));
    return old;
}

static double add_doubles(double old, double value, bool is_plain)
{
    (void)is_plain;
    return old + value;
}

/* Lanes that follow one another at one address make one swap between them. */
#define DEFINE_WARP_ADDITION(real)                                                                                     \
    typedef real real##_value;                                                                                         \
    void cushim_atomic_add_##real##s(real##_value *const *addresses, real##_value *values, uint32_t lanes)             \
    {                                                                                                                  \
        real olds[CUSHIM_WARP_SIZE];                                                                                   \
        for (uint32_t left = lanes, rest; left; left = rest) {                                                         \
            real##_value *address = addresses[lowest_bit(left)], old, sum;                                             \
            bool is_plain = is_shared(address);                                                                        \
            __atomic_load(address, &old, __ATOMIC_RELAXED);                                                            \
            do                                                                                                         \
                for (sum = old, rest = left; rest && addresses[lowest_bit(rest)] == address; rest &= rest - 1) {       \
                    olds[lowest_bit(rest)] = sum;                                                                      \
                    sum = add_##real##s(sum, values[lowest_bit(rest)], is_plain);                                      \
                }                                                                                                      \
            while (!is_plain &&                                                                                        \
                   !__atomic_compare_exchange(address, &old, &sum, true, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED));         \
            if (is_plain)                                                                                              \
                *address = sum;                                                                                        \
        }                                                                                                              \
        memcpy(values, olds, sizeof olds);                                                                             \
    }
DEFINE_WARP_ADDITION(float)
DEFINE_WARP_ADDITION(double)

static bool try_replace(uint32_t *address, uint32_t *old, uint32_t value)
{
    return __atomic_compare_exchange_n(address, old, value, true, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED);
}

uint32_t cushim_atomic_increment(uint32_t *address, uint32_t limit)
{
    uint32_t old = __atomic_load_n(address, __ATOMIC_RELAXED);
    while (!try_replace(address, &old, old >= limit ? 0 : old + 1))
        continue;
    return old;
}

uint32_t cushim_atomic_decrement(uint32_t *address, uint32_t limit)
{
    uint32_t old = __atomic_load_n(address, __ATOMIC_RELAXED);
    while (!try_replace(address, &old, old == 0 || old > limit ? limit : old - 1))
        continue;
    return old;
}

void cushim_set_condition(uint64_t handle, uint32_t value)
{
    __atomic_store_n((uint32_t *)handle, value, __ATOMIC_RELAXED);
}

void *cushim_device_malloc(size_t bytes)
{
    struct cushim_runner *runner = cushim_current_runner();
    cushim_runner_shield(runner, true);
    int device = runner->device;
    void *address = cushim_kernel_heap_allocate(device, cushim_gpu_limit(device, CUSHIM_LIMIT_HEAP_BYTES), bytes);
    cushim_runner_shield(runner, false);
    return address;
}

void cushim_device_free(void *address)
{
    if (!address)
        return;
    struct cushim_runner *runner = cushim_current_runner();
    cushim_runner_shield(runner, true);
    if (!cushim_kernel_heap_free(runner->device, address))
        cushim_runner_fail(runner, CUSHIM_FAULT_ADDRESS, NULL,
                           "free of %p, which malloc did not return, or was freed or overwritten", address);
    cushim_runner_shield(runner, false);
}
