/* occupancy.c: an H100's occupancy, as threads and shared memory limit it. Registers never do: see runtime/function.c.
 */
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

size_t cushim_api_available_shared_bytes(const struct cushim_function *found, int device, int blocks)
{
    size_t share = (size_t)SHARED_TOTAL / blocks / SHARED_UNIT * SHARED_UNIT;
    return smaller(share - found->kernel->static_shared_bytes,
                   cushim_api_function_attribute(found, device, cudaFuncAttributeMaxDynamicSharedMemorySize));
}
