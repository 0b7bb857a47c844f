/* ptx_support.c: the mbarrier object, where the parameters lie, and which multiprocessor a block claims to run on. */
#include "emu/device/ptx_support.h"

#include "emu/abi/abi.h"
#include "emu/core/exec/gpu.h"
#include "emu/core/exec/runner.h"

/* Only its own block touches an mbarrier, and a block's threads share a pthread, so it needs no atomics. */
struct mbarrier {
    uint64_t parity : 1; /* of the phase under way */
    uint64_t expected : 20, pending : 20;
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

void cushim_mbarrier_init(struct mbarrier *barrier, uint32_t count)
{
    *barrier = (struct mbarrier){.expected = count, .pending = count};
}

uint64_t cushim_mbarrier_arrive(struct mbarrier *barrier, uint32_t count, uint32_t drops)
{
    uint64_t state = (uint64_t)barrier->pending << 1 | barrier->parity;
    if (drops)
        barrier->expected -= count;
    barrier->pending -= count;
    finish_phase_if_complete(barrier);
    return state;
}

void cushim_mbarrier_expect(struct mbarrier *barrier, int32_t bytes)
{
    barrier->bytes += bytes;
    finish_phase_if_complete(barrier);
}

uint32_t cushim_mbarrier_has_passed(const struct mbarrier *barrier, uint32_t parity)
{
    return barrier->parity != (parity & 1);
}

uint32_t cushim_mbarrier_pending(uint64_t state)
{
    return (uint32_t)(state >> 1);
}

uint32_t cushim_is_parameter(const void *address)
{
    const struct cushim_grid *grid = cushim_current_runner()->grid;
    return (uintptr_t)address - (uintptr_t)grid->parameters < grid->kernel->parameter_bytes;
}

uint32_t cushim_multiprocessor_count(void)
{
    return CUSHIM_MULTIPROCESSORS;
}

uint32_t cushim_multiprocessor_index(void)
{
    const struct cushim_block *block = cushim_current_thread->block;
    uint64_t row = (uint64_t)block->index.z * block->grid_size.y + block->index.y;
    return (uint32_t)((row * block->grid_size.x + block->index.x) % CUSHIM_MULTIPROCESSORS);
}
