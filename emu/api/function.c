/* function.c: finds kernels, sets their attributes, which last through a reset, and tells their occupancy. */
#include "emu/api/function.h"

#include "emu/api/properties.h"
#include "emu/core/os/report.h"
#include "emu/support/arithmetic.h"
#include "emu/support/list.h"

#include <stdatomic.h>

enum { NAME_BYTES = 256 };

_Static_assert((int)cudaFuncAttributeMax <= CUSHIM_FUNCTION_ATTRIBUTES, "a function must have room for each attribute");

cudaError_t cushim_api_refuse_image(const char *name)
{
    static atomic_flag has_explained = ATOMIC_FLAG_INIT;
    char spelled[NAME_BYTES];
    if (!atomic_flag_test_and_set(&has_explained))
        cushim_report_warning("%s was built for no architecture that the emulated H100 can run; add -arch=sm_90",
                              cushim_report_name(name, spelled, sizeof spelled));
    return cushim_api_result(cudaErrorNoKernelImageForDevice);
}

cudaError_t cushim_api_refuse_handle(const void *handle, cudaError_t otherwise)
{
    switch (cushim_load_owner(handle)) {
    case CUSHIM_LOAD_NO_IMAGE:
        return cushim_api_result(cudaErrorNoKernelImageForDevice);
    case CUSHIM_LOAD_INVALID:
        return cushim_api_result(cudaErrorInvalidPtx);
    case CUSHIM_LOAD_WRONG_VERSION:
        return cushim_api_result(cudaErrorUnsupportedPtxVersion);
    case CUSHIM_LOAD_NO_MEMORY:
        return cushim_api_result(cudaErrorMemoryAllocation);
    default:
        return cushim_api_result(otherwise);
    }
}

cudaError_t cushim_api_find_kernel(struct cushim_function **found, const void *function)
{
    if (!function)
        return cushim_api_result(cudaErrorInvalidDeviceFunction);
    *found = cushim_function_by_handle(function);
    if (!*found)
        return cushim_api_refuse_handle(function, cudaErrorInvalidResourceHandle);
    return (*found)->kernel->flags & CUSHIM_KERNEL_HAS_NO_IMAGE ? cushim_api_refuse_image((*found)->kernel->name)
                                                                : cudaSuccess;
}

static bool accepts(const struct cushim_kernel *kernel, enum cudaFuncAttribute attribute, int value)
{
    switch (attribute) {
    case cudaFuncAttributeMaxDynamicSharedMemorySize:
        return value >= 0 && value <= CUSHIM_H100(MaxSharedMemoryPerBlockOptin) - (int)kernel->static_shared_bytes;
    case cudaFuncAttributePreferredSharedMemoryCarveout:
        return value >= cudaSharedmemCarveoutDefault && value <= cudaSharedmemCarveoutMaxShared;
    default:
        return attribute > cudaFuncAttributeClusterDimMustBeSet && attribute < cudaFuncAttributeMax && value >= 0;
    }
}

cudaError_t cushim_api_function_set_attribute(struct cushim_function *found, int device,
                                              enum cudaFuncAttribute attribute, int value)
{
    if (!accepts(found->kernel, attribute, value))
        return cushim_api_result(cudaErrorInvalidValue);
    return cushim_api_memory_result(cushim_function_set_attribute(found, device, attribute, value));
}

/* Registers. Each quarter of a multiprocessor has its own, and gives a thread a multiple of 8. */

enum {
    QUARTERS = 4,
    REGISTER_UNIT = 8,
    MOST_REGISTERS = 255,
    REGISTERS_OF_LANE = CUSHIM_H100(MaxRegistersPerMultiprocessor) / QUARTERS / CUSHIM_WARP_SIZE,
    /* The most that lets a multiprocessor hold all its threads. It stands for a count that is unknown. */
    USUAL_REGISTERS = CUSHIM_H100(MaxRegistersPerMultiprocessor) / CUSHIM_MULTIPROCESSOR_THREADS,
};

static uint32_t count_registers(const struct cushim_kernel *kernel, uint32_t harmless)
{
    uint32_t count = kernel->late && harmless < MOST_REGISTERS ? kernel->late->count_registers(kernel, harmless) : 0;
    return count ? count : USUAL_REGISTERS;
}

/* What a multiprocessor holds. */
static uint32_t threads_with(uint32_t registers)
{
    return REGISTERS_OF_LANE / (uint32_t)round_up(registers, REGISTER_UNIT) * QUARTERS * CUSHIM_WARP_SIZE;
}

uint32_t cushim_api_registers(const struct cushim_kernel *kernel)
{
    return count_registers(kernel, 0);
}

uint32_t cushim_api_most_threads(const struct cushim_kernel *kernel)
{
    /* A GPU does not count a required shape as a bound. */
    bool is_required = kernel->late && kernel->late->required_block.x;
    uint32_t bound = is_required ? CUSHIM_MAX_BLOCK_THREADS : cushim_api_thread_bound(kernel);
    return cushim_api_has_registers_for(kernel, bound) ? bound : threads_with(cushim_api_registers(kernel));
}

bool cushim_api_has_registers_for(const struct cushim_kernel *kernel, uint32_t threads)
{
    /* ptxas keeps to launch bounds. */
    if (!kernel->late || kernel->max_threads)
        return true;
    uint32_t warps_of_quarter = (threads - 1) / (QUARTERS * CUSHIM_WARP_SIZE) + 1;
    uint32_t harmless = REGISTERS_OF_LANE / warps_of_quarter / REGISTER_UNIT * REGISTER_UNIT;
    return count_registers(kernel, harmless) <= harmless;
}

/* An H100's occupancy, as threads, registers and shared memory limit it. */

enum { SHARED_UNIT = 128, SHARED_TOTAL = CUSHIM_H100(MaxSharedMemoryPerMultiprocessor) };

/* The part of a multiprocessor's L1 that becomes shared memory: the first size on offer that has what is preferred and
 * holds a block. */
static size_t carved_bytes(int percent, size_t block_bytes)
{
    static const size_t sizes_kib[] = {8, 16, 32, 64, 100, 132, 164, 196};
    if (percent == cudaSharedmemCarveoutDefault)
        return SHARED_TOTAL;
    for (size_t i = 0; i < COUNT_OF(sizes_kib); i++) {
        size_t bytes = sizes_kib[i] * 1024;
        if (bytes >= block_bytes && bytes * 100 >= (size_t)SHARED_TOTAL * percent)
            return bytes;
    }
    return SHARED_TOTAL;
}

int cushim_api_resident_blocks(const struct cushim_function *found, int device, size_t threads, size_t dynamic_bytes)
{
    int most_dynamic = cushim_api_function_attribute(found, device, cudaFuncAttributeMaxDynamicSharedMemorySize);
    if (threads > CUSHIM_MAX_BLOCK_THREADS || most_dynamic < 0 || dynamic_bytes > (size_t)most_dynamic)
        return 0;
    size_t block_bytes = round_up(
        found->kernel->static_shared_bytes + dynamic_bytes + CUSHIM_H100(ReservedSharedMemoryPerBlock), SHARED_UNIT);
    int percent = cushim_api_function_attribute(found, device, cudaFuncAttributePreferredSharedMemoryCarveout);
    size_t by_memory = carved_bytes(percent, block_bytes) / block_bytes;
    uint32_t by_registers = threads_with(count_registers(found->kernel, USUAL_REGISTERS));
    size_t by_threads = smaller(CUSHIM_MULTIPROCESSOR_THREADS, by_registers) / round_up(threads, CUSHIM_WARP_SIZE);
    return (int)smaller(smaller(by_memory, by_threads), CUSHIM_MULTIPROCESSOR_BLOCKS);
}

size_t cushim_api_available_shared_bytes(const struct cushim_function *found, int device, int blocks)
{
    size_t share = (size_t)SHARED_TOTAL / blocks / SHARED_UNIT * SHARED_UNIT;
    return smaller(share - found->kernel->static_shared_bytes,
                   cushim_api_function_attribute(found, device, cudaFuncAttributeMaxDynamicSharedMemorySize));
}
