/* reduce.h: reductions over a tile or a coalesced group, combined in the GPU's order so that sums round alike. */
#ifndef _COOPERATIVE_GROUPS_REDUCE_H
#define _COOPERATIVE_GROUPS_REDUCE_H

#include <cooperative_groups/scan.h>

#if defined(__cplusplus) && defined(__CUDACC__)

namespace cooperative_groups
{
namespace details
{

template <unsigned int Size, class T, class Operator>
CUSHIM_DEVICE_INLINE T reduce_over(const lane_tile<Size> &tile, T value, Operator combine)
{
    for (unsigned int distance = Size / 2; distance > 0; distance /= 2)
        value = combine(value, tile.shfl_xor(value, distance));
    return value;
}

/* A whole warp reduces as a tile does, and fewer lanes take the last result of a scan. One loop does either, since
 * shuffles in two branches would keep the kernel from running in lockstep. */
template <class T, class Operator>
CUSHIM_DEVICE_INLINE T reduce_over(const coalesced_group &group, T value, Operator combine)
{
    unsigned int rank = group.thread_rank();
    bool whole = group.size() == CUSHIM_WARP_SIZE;
    for (unsigned int distance = 1; distance < CUSHIM_WARP_SIZE; distance *= 2) {
        bool combines = whole || distance <= rank;
        unsigned int source = whole ? rank ^ (CUSHIM_WARP_SIZE / 2 / distance) : rank - distance;
        T other = group.shfl(value, combines ? source : rank);
        if (combines)
            value = combine(value, other);
    }
    return group.shfl(value, whole ? rank : group.size() - 1);
}

template <unsigned int Size, class T, class Operator>
CUSHIM_DEVICE_INLINE T reduce_over(const warps_tile<Size> &tile, T value, Operator combine)
{
    lane_tile<Size / CUSHIM_WARP_SIZE> heads(0, 1);
    T own = reduce_over(lane_tile<CUSHIM_WARP_SIZE>(0, 1), value, combine);
    return reduce_over(heads, tile.exchange(own, 0, heads.thread_rank()), combine);
}

} // namespace details

template <class Group, class T, class Operator>
CUSHIM_DEVICE_INLINE T reduce(const Group &group, T value, Operator combine)
{
    return details::reduce_over(group, value, combine);
}

template <class Group, class Atomic, class T, class Operator>
CUSHIM_DEVICE_INLINE void reduce_update_async(const Group &group, Atomic &&cell, T value, Operator combine)
{
    T result = details::reduce_over(group, value, combine);
    if (group.thread_rank() == 0)
        details::update(cell, result, combine);
}

template <class Group, class Atomic, class T, class Operator>
CUSHIM_DEVICE_INLINE void reduce_store_async(const Group &group, Atomic &&cell, T value, Operator combine)
{
    T result = details::reduce_over(group, value, combine);
    if (group.thread_rank() == 0)
        cell.store(result);
}

template <class Group, class T, class Operator>
CUSHIM_DEVICE_INLINE void reduce_store_async(const Group &group, T *cell, T value, Operator combine)
{
    T result = details::reduce_over(group, value, combine);
    if (group.thread_rank() == 0)
        *cell = result;
}

} // namespace cooperative_groups

#endif
#endif
