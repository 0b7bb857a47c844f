/* cuda_pipeline_primitives.h: asynchronous copies into shared memory. Each is done at once, which a GPU may also do. */
#ifndef _CUDA_PIPELINE_PRIMITIVES_H_
#define _CUDA_PIPELINE_PRIMITIVES_H_

#include <cuda_awbarrier_primitives.h>

#ifdef __CUDACC__

/* The last `zeros` of the bytes are cleared instead of copied. */
CUSHIM_DEVICE_INLINE void __pipeline_memcpy_async(void *to, const void *from, size_t bytes, size_t zeros = 0)
{
    const void *suspect = reinterpret_cast<size_t>(to) & (bytes - 1) ? to : from;
    if (reinterpret_cast<size_t>(suspect) & (bytes - 1))
        cushim_guard_access(0, suspect, static_cast<uint32_t>(bytes - 1));
    __builtin_memcpy(to, from, bytes - zeros);
    __builtin_memset(static_cast<char *>(to) + bytes - zeros, 0, zeros);
}

CUSHIM_DEVICE_INLINE void __pipeline_commit()
{
}

CUSHIM_DEVICE_INLINE void __pipeline_wait_prior(size_t)
{
}

/* It would hold the barrier back until the copies are done. */
CUSHIM_DEVICE_INLINE void __pipeline_arrive_on(__mbarrier_t *)
{
}

#endif
#endif
