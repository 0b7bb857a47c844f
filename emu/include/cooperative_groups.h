/* cooperative_groups.h: groups of threads, the ways to divide them, and what any group can do. */
#ifndef _COOPERATIVE_GROUPS_H_
#define _COOPERATIVE_GROUPS_H_

#if defined(__cplusplus) && defined(__CUDACC__)

#include <cushim/groups/block_and_grid.h>
#include <cushim/groups/coalesced.h>
#include <cushim/groups/operators.h>
#include <cushim/groups/tile.h>

namespace cooperative_groups
{

template <class Group> CUSHIM_DEVICE_INLINE void sync(const Group &group)
{
    group.sync();
}

template <class Group> CUSHIM_DEVICE_INLINE auto thread_rank(const Group &group) -> decltype(group.thread_rank())
{
    return group.thread_rank();
}

template <class Group> CUSHIM_DEVICE_INLINE auto group_size(const Group &group) -> decltype(group.num_threads())
{
    return group.num_threads();
}

template <class Group, class Function, class... Arguments>
CUSHIM_DEVICE_INLINE void invoke_one(const Group &group, Function &&function, Arguments &&...arguments)
{
    if (group.thread_rank() == 0)
        function(static_cast<Arguments &&>(arguments)...);
}

template <class Group, class Function, class... Arguments>
CUSHIM_DEVICE_INLINE auto invoke_one_broadcast(const Group &group, Function &&function, Arguments &&...arguments) ->
    typename std::decay<decltype(function(static_cast<Arguments &&>(arguments)...))>::type
{
    using Result = typename std::decay<decltype(function(static_cast<Arguments &&>(arguments)...))>::type;
    cushim::uninitialized<Result> result;
    __builtin_memset(static_cast<void *>(&result), 0, sizeof result);
    if (group.thread_rank() == 0)
        result.value = function(static_cast<Arguments &&>(arguments)...);
    return group.shfl(result.value, 0);
}

class cluster_group;
__device__ cluster_group this_cluster() __attribute__((unavailable("cushim lacks thread block clusters")));

} // namespace cooperative_groups

#endif
#endif
