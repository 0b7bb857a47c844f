/* thread_group.h: the group whose kind is known only at run time, and the base of all others.
 *
 * Each derived group hides these members with direct ones. Once inlined, most calls here fold to the same code. */
#ifndef CUSHIM_GROUPS_THREAD_GROUP_H
#define CUSHIM_GROUPS_THREAD_GROUP_H

#include <cuda_runtime.h>

namespace cooperative_groups
{
namespace details
{

enum class kind : unsigned int { lanes, warps, block, grid };

struct group_state {
    details::kind kind;
    unsigned int lanes; /* the members of a group within a warp */
    unsigned int size;  /* of a tile or a coalesced group */
    unsigned int rank_among_peers, peers;
};

CUSHIM_DEVICE_INLINE unsigned int count_lanes(unsigned int lanes)
{
    return static_cast<unsigned int>(__builtin_popcount(lanes));
}

CUSHIM_DEVICE_INLINE unsigned int count_lanes_below(unsigned int lanes, unsigned int lane = cushim::lane())
{
    return count_lanes(lanes & ((1U << lane) - 1));
}

CUSHIM_DEVICE_INLINE unsigned int block_threads()
{
    return blockDim.x * blockDim.y * blockDim.z;
}

CUSHIM_DEVICE_INLINE unsigned long long grid_blocks()
{
    return static_cast<unsigned long long>(gridDim.x) * gridDim.y * gridDim.z;
}

CUSHIM_DEVICE_INLINE unsigned long long block_in_grid()
{
    return (static_cast<unsigned long long>(blockIdx.z) * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
}

CUSHIM_DEVICE_INLINE unsigned long long thread_in_grid()
{
    return block_in_grid() * block_threads() + cushim::rank_in_block();
}

CUSHIM_DEVICE_INLINE void sync_grid()
{
    cushim_barrier();
    if (cushim::rank_in_block() == 0)
        cushim_grid_barrier();
    cushim_barrier();
}

/* Every possible tile of 64 to 1024 threads has a barrier of its own, numbered as the nodes of a binary tree and above
 * the 16 that programs can name. */
CUSHIM_DEVICE_INLINE unsigned int sync_warps(unsigned int size, bool predicate = false)
{
    return cushim_named_barrier(16 + (CUSHIM_MAX_BLOCK_THREADS + cushim::rank_in_block()) / size, size, predicate);
}

} // namespace details

class thread_group
{
  public:
    CUSHIM_DEVICE_INLINE explicit thread_group(details::group_state state) : state_(state)
    {
    }

    CUSHIM_DEVICE_INLINE unsigned long long num_threads() const
    {
        if (state_.kind == details::kind::grid)
            return details::grid_blocks() * details::block_threads();
        return state_.kind == details::kind::block ? details::block_threads() : state_.size;
    }

    CUSHIM_DEVICE_INLINE unsigned long long size() const
    {
        return num_threads();
    }

    CUSHIM_DEVICE_INLINE unsigned long long thread_rank() const
    {
        if (state_.kind == details::kind::lanes)
            return details::count_lanes_below(state_.lanes);
        if (state_.kind == details::kind::warps)
            return cushim::rank_in_block() % state_.size;
        return state_.kind == details::kind::block ? cushim::rank_in_block() : details::thread_in_grid();
    }

    CUSHIM_DEVICE_INLINE void sync() const
    {
        if (state_.kind == details::kind::lanes)
            __syncwarp(state_.lanes);
        else if (state_.kind == details::kind::block)
            cushim_barrier();
        else if (state_.kind == details::kind::warps)
            details::sync_warps(state_.size);
        else
            details::sync_grid();
    }

    /* Not CUDA's: for the functions that divide a group. */
    CUSHIM_DEVICE_INLINE const details::group_state &cushim_state() const
    {
        return state_;
    }

  private:
    details::group_state state_;
};

} // namespace cooperative_groups

#endif
