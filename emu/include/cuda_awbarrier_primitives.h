/* cuda_awbarrier_primitives.h: barriers in shared memory, at which a thread arrives first and waits later. */
#ifndef _CUDA_AWBARRIER_PRIMITIVES_H_
#define _CUDA_AWBARRIER_PRIMITIVES_H_

#include <cuda_runtime.h>
#include <stdint.h>

typedef uint64_t __mbarrier_t;
typedef uint64_t __mbarrier_token_t;

#ifdef __CUDACC__

CUSHIM_HOST_DEVICE_INLINE uint32_t __mbarrier_maximum_count()
{
    return CUSHIM_MBARRIER_MOST_ARRIVALS;
}

CUSHIM_DEVICE_INLINE void __mbarrier_init(__mbarrier_t *barrier, uint32_t expected)
{
    cushim_mbarrier_init(barrier, expected);
}

CUSHIM_DEVICE_INLINE void __mbarrier_inval(__mbarrier_t *)
{
}

CUSHIM_DEVICE_INLINE __mbarrier_token_t __mbarrier_arrive(__mbarrier_t *barrier)
{
    __threadfence_block();
    return cushim_mbarrier_arrive(barrier, 1, false);
}

CUSHIM_DEVICE_INLINE __mbarrier_token_t __mbarrier_arrive_and_drop(__mbarrier_t *barrier)
{
    __threadfence_block();
    return cushim_mbarrier_arrive(barrier, 1, true);
}

CUSHIM_DEVICE_INLINE uint32_t __mbarrier_token_pending_count(__mbarrier_token_t token)
{
    return cushim_mbarrier_pending(token);
}

CUSHIM_DEVICE_INLINE bool __mbarrier_test_wait_parity(__mbarrier_t *barrier, bool parity)
{
    return cushim_mbarrier_has_passed(barrier, parity);
}

CUSHIM_DEVICE_INLINE bool __mbarrier_test_wait(__mbarrier_t *barrier, __mbarrier_token_t token)
{
    return __mbarrier_test_wait_parity(barrier, token & 1);
}

CUSHIM_DEVICE_INLINE bool __mbarrier_try_wait_parity(__mbarrier_t *barrier, bool parity, uint32_t)
{
    return __mbarrier_test_wait_parity(barrier, parity);
}

CUSHIM_DEVICE_INLINE bool __mbarrier_try_wait(__mbarrier_t *barrier, __mbarrier_token_t token, uint32_t)
{
    return __mbarrier_test_wait(barrier, token);
}

#endif
#endif
