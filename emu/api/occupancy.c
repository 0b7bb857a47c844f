/* occupancy.c: an H100's occupancy, as threads and shared memory limit it. Registers never do: see function.c. */
#include "emu/api/occupancy.h"

#include "emu/api/context.h"
#include "emu/api/function.h"
#include "emu/api/properties.h"
#include "emu/support/arithmetic.h"

enum { SHARED_UNIT = 128, SHARED_TOTAL = CUSHIM_H100(MaxSharedMemoryPerMultiprocessor) };

/* The part of a multiprocessor's L1 that becomes shared memory: the first size on offer that has what is preferred and
 * holds a block. */
static size_t carved_bytes(int percent, size_t block_bytes)
{
    static const size_t sizes_kib[] = {8, 16, 32, 64, 100, 132, 164, 196};
    if (percent == cudaSharedmemCarveoutDefault)
        return SHARED_TOTAL;
    for (size_t i = 0; i < sizeof sizes_kib / sizeof *sizes_kib; i++) {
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
    size_t by_threads = CUSHIM_MULTIPROCESSOR_THREADS / round_up(threads, CUSHIM_WARP_SIZE);
    return (int)smaller(smaller(by_memory, by_threads), CUSHIM_MULTIPROCESSOR_BLOCKS);
}

static cudaError_t enter_with_kernel(struct cushim_function **found, int *device, const void *function, unsigned flags)
{
    cudaError_t err = cushim_api_enter(device);
    if (!err)
        err = cushim_api_require(flags <= cudaOccupancyDisableCachingOverride);
    return err ? err : cushim_api_find_kernel(found, function);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, const void *function, int block_size,
                                                                   size_t shared_bytes, unsigned flags)
{
    struct cushim_function *found;
    int device;
    cudaError_t err = enter_with_kernel(&found, &device, function, flags);
    if (err)
        return err;
    if (!blocks || block_size <= 0)
        return cushim_api_result(cudaErrorInvalidValue);
    *blocks = cushim_api_resident_blocks(found, device, block_size, shared_bytes);
    return cudaSuccess;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *function, int block_size,
                                                          size_t shared_bytes)
{
    return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, function, block_size, shared_bytes,
                                                                  cudaOccupancyDefault);
}

/* Like a GPU, this leaves out the bytes that are reserved for each block. */
cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t *shared_bytes, const void *function, int blocks,
                                                      int block_size)
{
    struct cushim_function *found;
    int device;
    cudaError_t err = enter_with_kernel(&found, &device, function, cudaOccupancyDefault);
    if (err)
        return err;
    if (!shared_bytes || blocks <= 0 || block_size <= 0 ||
        blocks > cushim_api_resident_blocks(found, device, block_size, 0))
        return cushim_api_result(cudaErrorInvalidValue);
    size_t share = (size_t)SHARED_TOTAL / blocks / SHARED_UNIT * SHARED_UNIT;
    *shared_bytes = smaller(share - found->kernel->static_shared_bytes,
                            cushim_api_function_attribute(found, device, cudaFuncAttributeMaxDynamicSharedMemorySize));
    return cudaSuccess;
}

/* Of the sizes that keep the most threads resident, the largest wins. */
cudaError_t cushim_api_best_block_size(int *grid_size, int *block_size, const void *function,
                                       size_t (*shared_bytes)(void *context, int block_size), void *context,
                                       int block_size_limit, unsigned flags)
{
    struct cushim_function *found;
    int device;
    cudaError_t err = enter_with_kernel(&found, &device, function, flags);
    if (err)
        return err;
    if (!grid_size || !block_size || block_size_limit < 0)
        return cushim_api_result(cudaErrorInvalidValue);
    int largest = (int)smaller(block_size_limit ? block_size_limit : CUSHIM_MAX_BLOCK_THREADS,
                               cushim_api_most_threads(found->kernel));
    int best_size = 0;
    int best_blocks = 0;
    for (int size = largest; size > 0; size = (size - 1) / CUSHIM_WARP_SIZE * CUSHIM_WARP_SIZE) {
        int blocks = cushim_api_resident_blocks(found, device, size, shared_bytes(context, size));
        if (blocks * size > best_blocks * best_size) {
            best_size = size;
            best_blocks = blocks;
        }
    }
    *grid_size = best_blocks * CUSHIM_MULTIPROCESSORS;
    *block_size = best_size;
    return cudaSuccess;
}
