/* cuda_awbarrier_primitives.h: barriers in shared memory, at which a thread arrives first and waits later.
 *
 * A barrier's word holds the arrivals that are pending in its low bits, those that each phase expects above them, and
 * the phase's parity on top. A token is the word as an arrival found it. */
#ifndef _CUDA_AWBARRIER_PRIMITIVES_H_
#define _CUDA_AWBARRIER_PRIMITIVES_H_

#include <cuda_runtime.h>
#include <stdint.h>

typedef uint64_t __mbarrier_t;
typedef uint64_t __mbarrier_token_t;

#ifdef __CUDACC__

namespace cushim
{

enum { MBARRIER_COUNT_BITS = 20, MBARRIER_COUNT_MASK = (1 << MBARRIER_COUNT_BITS) - 1, MBARRIER_PARITY_BIT = 63 };

CUSHIM_DEVICE_INLINE __mbarrier_token_t arrive(__mbarrier_t *barrier, uint64_t leaving)
{
    return atomic_update(barrier, [leaving](uint64_t word) {
        word -= 1 + (leaving << MBARRIER_COUNT_BITS);
        if ((word & MBARRIER_COUNT_MASK) != 0)
            return word;
        return (word ^ uint64_t{1} << MBARRIER_PARITY_BIT) | (word >> MBARRIER_COUNT_BITS & MBARRIER_COUNT_MASK);
    });
}

} // namespace cushim

CUSHIM_HOST_DEVICE_INLINE uint32_t __mbarrier_maximum_count()
{
    return cushim::MBARRIER_COUNT_MASK;
}

CUSHIM_DEVICE_INLINE void __mbarrier_init(__mbarrier_t *barrier, uint32_t expected)
{
    *barrier = static_cast<uint64_t>(expected) << cushim::MBARRIER_COUNT_BITS | expected;
}

CUSHIM_DEVICE_INLINE void __mbarrier_inval(__mbarrier_t *)
{
}

CUSHIM_DEVICE_INLINE __mbarrier_token_t __mbarrier_arrive(__mbarrier_t *barrier)
{
    __threadfence_block();
    return cushim::arrive(barrier, 0);
}

CUSHIM_DEVICE_INLINE __mbarrier_token_t __mbarrier_arrive_and_drop(__mbarrier_t *barrier)
{
    __threadfence_block();
    return cushim::arrive(barrier, 1);
}

CUSHIM_DEVICE_INLINE uint32_t __mbarrier_token_pending_count(__mbarrier_token_t token)
{
    return token & cushim::MBARRIER_COUNT_MASK;
}

CUSHIM_DEVICE_INLINE bool __mbarrier_test_wait_parity(__mbarrier_t *barrier, bool parity)
{
    return __atomic_load_n(barrier, __ATOMIC_ACQUIRE) >> cushim::MBARRIER_PARITY_BIT != parity;
}

CUSHIM_DEVICE_INLINE bool __mbarrier_test_wait(__mbarrier_t *barrier, __mbarrier_token_t token)
{
    return __mbarrier_test_wait_parity(barrier, token >> cushim::MBARRIER_PARITY_BIT);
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
