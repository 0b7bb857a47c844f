/* mbarrier.c: PTX's mbarrier object. */
#include "emu/abi/abi.h"

/* Only its own block touches one, and a block's threads share a pthread, so it needs no atomics. */
struct __attribute__((may_alias)) mbarrier {
    uint64_t parity : 1; /* of the phase under way */
    uint64_t expected : CUSHIM_MBARRIER_PENDING_SHIFT - 1, pending : 20;
    int64_t bytes : 23; /* expected and not yet copied */
};

_Static_assert(sizeof(struct mbarrier) == sizeof(uint64_t), "an mbarrier is a .b64");

static void finish_phase_if_complete(struct mbarrier *barrier)
{
    if (barrier->pending == 0 && barrier->bytes == 0) {
        barrier->parity ^= 1;
        barrier->pending = barrier->expected;
    }
}

static void arrive(struct mbarrier *barrier, uint32_t count, uint32_t drops)
{
    if (drops)
        barrier->expected -= count;
    barrier->pending -= count;
    finish_phase_if_complete(barrier);
}

void cushim_mbarrier_init(void *object, uint32_t count)
{
    *(struct mbarrier *)object = (struct mbarrier){.expected = count, .pending = count};
}

uint64_t cushim_mbarrier_arrive(void *object, uint32_t count, uint32_t drops)
{
    struct mbarrier *barrier = object;
    uint64_t state = (uint64_t)barrier->pending << 1 | barrier->parity;
    arrive(barrier, count, drops);
    return state;
}

void cushim_mbarrier_arrive_lanes(void *object, uint32_t count, uint32_t drops, uint32_t lane_count)
{
    struct mbarrier *barrier = object;
    if ((uint64_t)count * lane_count <= barrier->pending) {
        arrive(barrier, count * lane_count, drops);
        return;
    }
    while (lane_count--)
        arrive(barrier, count, drops);
}

void cushim_mbarrier_expect(void *object, int32_t bytes)
{
    struct mbarrier *barrier = object;
    barrier->bytes += bytes;
    finish_phase_if_complete(barrier);
}

uint32_t cushim_mbarrier_has_passed(const void *object, uint32_t parity)
{
    return ((const struct mbarrier *)object)->parity != (parity & 1);
}

uint32_t cushim_mbarrier_pending(uint64_t state)
{
    return (uint32_t)(state >> 1);
}
