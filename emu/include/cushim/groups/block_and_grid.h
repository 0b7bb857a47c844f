/* block_and_grid.h: thread_block and grid_group. */
#ifndef CUSHIM_GROUPS_BLOCK_AND_GRID_H
#define CUSHIM_GROUPS_BLOCK_AND_GRID_H

#include <cushim/groups/thread_group.h>

#define CUSHIM_GROUP_FACT(T, name, value)                                                                              \
    static CUSHIM_DEVICE_INLINE T name()                                                                               \
    {                                                                                                                  \
        return value;                                                                                                  \
    }

namespace cooperative_groups
{

class thread_block : public thread_group
{
  public:
    struct arrival_token {
    };

    CUSHIM_DEVICE_INLINE thread_block() : thread_group({details::kind::block, 0, 0, 0, 1})
    {
    }

    CUSHIM_GROUP_FACT(unsigned int, num_threads, details::block_threads())
    CUSHIM_GROUP_FACT(unsigned int, size, num_threads())
    CUSHIM_GROUP_FACT(unsigned int, thread_rank, cushim::rank_in_block())
    CUSHIM_GROUP_FACT(dim3, thread_index, dim3(threadIdx.x, threadIdx.y, threadIdx.z))
    CUSHIM_GROUP_FACT(dim3, group_index, dim3(blockIdx.x, blockIdx.y, blockIdx.z))
    CUSHIM_GROUP_FACT(dim3, dim_threads, dim3(blockDim.x, blockDim.y, blockDim.z))
    CUSHIM_GROUP_FACT(dim3, group_dim, dim_threads())

    static CUSHIM_DEVICE_INLINE void sync()
    {
        cushim_barrier();
    }

    /* A split barrier may do all of its work when it is awaited. */
    CUSHIM_GROUP_FACT(arrival_token, barrier_arrive, {})

    static CUSHIM_DEVICE_INLINE void barrier_wait(arrival_token &&)
    {
        sync();
    }
};

class grid_group : public thread_group
{
  public:
    using arrival_token = unsigned int;

    CUSHIM_DEVICE_INLINE grid_group() : thread_group({details::kind::grid, 0, 0, 0, 1})
    {
    }

    CUSHIM_GROUP_FACT(bool, is_valid, cushim_grid_is_cooperative() != 0)
    CUSHIM_GROUP_FACT(unsigned long long, num_blocks, details::grid_blocks())
    CUSHIM_GROUP_FACT(unsigned long long, block_rank, details::block_in_grid())
    CUSHIM_GROUP_FACT(unsigned long long, num_threads, num_blocks() * details::block_threads())
    CUSHIM_GROUP_FACT(unsigned long long, size, num_threads())
    CUSHIM_GROUP_FACT(unsigned long long, thread_rank, details::thread_in_grid())
    CUSHIM_GROUP_FACT(dim3, block_index, thread_block::group_index())
    CUSHIM_GROUP_FACT(dim3, dim_blocks, dim3(gridDim.x, gridDim.y, gridDim.z))
    CUSHIM_GROUP_FACT(dim3, group_dim, dim_blocks())

    /* Without clusters, each block is one. */
    CUSHIM_GROUP_FACT(unsigned long long, num_clusters, num_blocks())
    CUSHIM_GROUP_FACT(unsigned long long, cluster_rank, block_rank())
    CUSHIM_GROUP_FACT(dim3, cluster_index, block_index())
    CUSHIM_GROUP_FACT(dim3, dim_clusters, dim_blocks())

    static CUSHIM_DEVICE_INLINE dim3 dim_threads()
    {
        return {gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z};
    }

    static CUSHIM_DEVICE_INLINE dim3 thread_index()
    {
        return {blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
                blockIdx.z * blockDim.z + threadIdx.z};
    }

    static CUSHIM_DEVICE_INLINE void sync()
    {
        details::sync_grid();
    }

    static CUSHIM_DEVICE_INLINE arrival_token barrier_arrive()
    {
        cushim_barrier();
        return 0;
    }

    static CUSHIM_DEVICE_INLINE void barrier_wait(arrival_token &&)
    {
        sync();
    }
};

/* Large tiles needed this memory before Ampere. */
template <unsigned int MaxBlockSize = CUSHIM_MAX_BLOCK_THREADS> struct block_tile_memory {
};

CUSHIM_DEVICE_INLINE thread_block this_thread_block()
{
    return {};
}

template <unsigned int MaxBlockSize>
CUSHIM_DEVICE_INLINE thread_block this_thread_block(block_tile_memory<MaxBlockSize> &)
{
    return {};
}

CUSHIM_DEVICE_INLINE grid_group this_grid()
{
    return {};
}

} // namespace cooperative_groups

#undef CUSHIM_GROUP_FACT

#endif
