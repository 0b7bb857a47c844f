/* scan.h: prefix sums over a tile or a coalesced group.
 *
 * Values are combined in the GPU's order, the later one on the left, so that sums round alike. The first result of an
 * exclusive scan is T() for every operator. */
#ifndef _COOPERATIVE_GROUPS_SCAN_H
#define _COOPERATIVE_GROUPS_SCAN_H

#include <cooperative_groups.h>

#if defined(__cplusplus) && defined(__CUDACC__)

namespace cooperative_groups
{
namespace details
{

template <class Group, class T> CUSHIM_DEVICE_INLINE T shifted_up(const Group &group, T value)
{
    T previous = group.shfl_up(value, 1);
    return group.thread_rank() == 0 ? T() : previous;
}

template <class Group, class T, class Operator>
CUSHIM_DEVICE_INLINE T scan(const lane_group<Group> &base, T value, Operator combine, bool inclusive)
{
    const Group &group = static_cast<const Group &>(base);
    unsigned int size = group.cushim_state().size;
    for (unsigned int distance = 1; distance < CUSHIM_WARP_SIZE && distance < size; distance *= 2) {
        T earlier = group.shfl_up(value, distance);
        if (distance <= group.thread_rank())
            value = combine(value, earlier);
    }
    return inclusive ? value : shifted_up(group, value);
}

/* Each warp scans its own values, and then, in its first lanes, the totals of all the warps. */
template <unsigned int Size, class T, class Operator>
CUSHIM_DEVICE_INLINE T scan(const warps_tile<Size> &tile, T value, Operator combine, bool inclusive)
{
    constexpr unsigned int warps = Size / CUSHIM_WARP_SIZE;
    lane_tile<CUSHIM_WARP_SIZE> warp(0, 1);
    lane_tile<warps> heads(0, 1);
    unsigned int warp_rank = tile.thread_rank() / CUSHIM_WARP_SIZE;
    T own = scan(warp, value, combine, true);
    T total = tile.exchange(own, CUSHIM_WARP_SIZE - 1, heads.thread_rank());
    T before = heads.shfl(scan(heads, total, combine, false), static_cast<int>(warp_rank));
    if (!inclusive)
        own = shifted_up(warp, own);
    if (warp_rank == 0)
        return own;
    return !inclusive && warp.thread_rank() == 0 ? before : combine(own, before);
}

template <class Group, class Atomic, class T, class Operator>
CUSHIM_DEVICE_INLINE T scan_from(const Group &group, Atomic &cell, T value, Operator combine, bool inclusive)
{
    T through = scan(group, value, combine, true), start = through;
    if (group.thread_rank() == group.size() - 1)
        start = update(cell, through, combine);
    start = group.shfl(start, group.size() - 1);
    return combine(start, inclusive ? through : scan(group, value, combine, false));
}

} // namespace details

#define CUSHIM_GROUP_SCAN(name, inclusive)                                                                             \
    template <class Group, class T, class Operator = plus<T>>                                                          \
    CUSHIM_DEVICE_INLINE T name(const Group &group, T value, Operator combine = Operator())                            \
    {                                                                                                                  \
        return details::scan(group, value, combine, inclusive);                                                        \
    }                                                                                                                  \
    template <class Group, class Atomic, class T, class Operator = plus<T>>                                            \
    CUSHIM_DEVICE_INLINE T name##_update(const Group &group, Atomic &&cell, T value, Operator combine = Operator())    \
    {                                                                                                                  \
        return details::scan_from(group, cell, value, combine, inclusive);                                             \
    }

CUSHIM_GROUP_SCAN(inclusive_scan, true)
CUSHIM_GROUP_SCAN(exclusive_scan, false)
#undef CUSHIM_GROUP_SCAN

} // namespace cooperative_groups

#endif
#endif
