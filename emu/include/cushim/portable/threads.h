/* threads.h: how the portable engine's threads know who they are, and when they let others run. */
#ifndef CUSHIM_PORTABLE_THREADS_H
#define CUSHIM_PORTABLE_THREADS_H

#include <cushim/abi.h>
#include <cushim/device_support.h>
#include <device_launch_parameters.h>

namespace cushim
{
namespace portable
{

CUSHIM_INLINE uint3 to_uint3(cushim_xyz value)
{
    return {value.x, value.y, value.z};
}

CUSHIM_INLINE void start_thread()
{
    const cushim_block *block = cushim_current_thread->block;
    threadIdx = to_uint3(cushim_current_thread->index);
    blockIdx = to_uint3(block->index);
    blockDim = to_uint3(block->size);
    gridDim = to_uint3(block->grid_size);
}

/* The headers ask for these two all the time. */
CUSHIM_INLINE uint32_t read_register(uint32_t which)
{
    if (which == CUSHIM_LANE)
        return cushim_current_thread->rank % CUSHIM_WARP_SIZE;
    return which == CUSHIM_THREAD_RANK ? cushim_current_thread->rank : cushim_read_register(which);
}

/* A block's threads share one pthread, and so one threadIdx, which each puts back after the others have run. */
struct resumption {
    CUSHIM_INLINE ~resumption()
    {
        threadIdx = to_uint3(cushim_current_thread->index);
    }
};

} // namespace portable
} // namespace cushim

#define cushim_read_register cushim::portable::read_register

#define CUSHIM_MAY_SWITCH(call) (cushim::portable::resumption(), call)
#define cushim_barrier() CUSHIM_MAY_SWITCH(cushim_barrier())
#define cushim_barrier_count(...) CUSHIM_MAY_SWITCH(cushim_barrier_count(__VA_ARGS__))
#define cushim_named_barrier(...) CUSHIM_MAY_SWITCH(cushim_named_barrier(__VA_ARGS__))
#define cushim_grid_barrier() CUSHIM_MAY_SWITCH(cushim_grid_barrier())
#define cushim_warp_sync(...) CUSHIM_MAY_SWITCH(cushim_warp_sync(__VA_ARGS__))
#define cushim_warp_shuffle(...) CUSHIM_MAY_SWITCH(cushim_warp_shuffle(__VA_ARGS__))
#define cushim_warp_ballot(...) CUSHIM_MAY_SWITCH(cushim_warp_ballot(__VA_ARGS__))
#define cushim_warp_match(...) CUSHIM_MAY_SWITCH(cushim_warp_match(__VA_ARGS__))
#define cushim_warp_reduce(...) CUSHIM_MAY_SWITCH(cushim_warp_reduce(__VA_ARGS__))
#define cushim_take_turns() CUSHIM_MAY_SWITCH(cushim_take_turns())
#define cushim_spin() CUSHIM_MAY_SWITCH(cushim_spin())
#define cushim_warp_active() CUSHIM_MAY_SWITCH(cushim_warp_active())

namespace cushim
{
namespace portable
{

/* cushim-cc puts the calls below into device functions. Those that are also __host__ may run outside any kernel. */

CUSHIM_INLINE void spin()
{
    if (cushim_current_thread)
        cushim_spin();
}

/* In each round of every loop, with a count of that loop's own. The period is a power of two. */
constexpr CUSHIM_INLINE bool poll(unsigned int rounds, unsigned int period)
{
    return __builtin_expect(rounds % period == 0, 0) && !__builtin_is_constant_evaluated() && (spin(), false);
}

/* On entry to a recursive function. */
CUSHIM_INLINE void poll_call(unsigned int period)
{
    static __thread unsigned int calls;
    poll(++calls, period);
}

/* Around an assignment to volatile memory, and between its reads and its write, so that a warp does each in step. */
CUSHIM_INLINE void take_turns()
{
    if (cushim_current_thread)
        cushim_take_turns();
}

template <class T> CUSHIM_INLINE T after_all_have_read(T value)
{
    take_turns();
    return value;
}

} // namespace portable
} // namespace cushim

#endif
