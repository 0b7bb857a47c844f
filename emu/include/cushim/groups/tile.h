/* tile.h: thread_block_tile, a run of threads whose number is a constant power of two. */
#ifndef CUSHIM_GROUPS_TILE_H
#define CUSHIM_GROUPS_TILE_H

#include <cushim/groups/coalesced.h>

namespace cooperative_groups
{
namespace details
{

/* What a tile within one warp can do. */
template <unsigned int Size> class lane_tile : public lane_group<lane_tile<Size>>
{
  public:
    CUSHIM_DEVICE_INLINE lane_tile(unsigned int rank_among_peers, unsigned int peers)
        : lane_group<lane_tile>({kind::lanes, get_mask(), Size, rank_among_peers, peers})
    {
    }

    static CUSHIM_DEVICE_INLINE unsigned int get_mask()
    {
        return 0xffffffff >> (32 - Size) << first_lane();
    }

    static CUSHIM_DEVICE_INLINE unsigned int thread_rank()
    {
        return cushim::lane() % Size;
    }

    static CUSHIM_DEVICE_INLINE void sync()
    {
        __syncwarp(get_mask());
    }

    template <class T> CUSHIM_DEVICE_INLINE T shfl(T value, int rank) const
    {
        return cushim::shuffle(get_mask(), value, cushim::lane_at(rank, Size));
    }

    template <class T> CUSHIM_DEVICE_INLINE T shfl_up(T value, unsigned int delta) const
    {
        return cushim::shuffle(get_mask(), value, cushim::lane_up(delta, Size));
    }

    template <class T> CUSHIM_DEVICE_INLINE T shfl_down(T value, unsigned int delta) const
    {
        return cushim::shuffle(get_mask(), value, cushim::lane_down(delta, Size));
    }

    template <class T> CUSHIM_DEVICE_INLINE T shfl_xor(T value, unsigned int bits) const
    {
        return cushim::shuffle(get_mask(), value, cushim::lane_xor(static_cast<int>(bits), Size));
    }

  private:
    friend lane_group<lane_tile>;

    static CUSHIM_DEVICE_INLINE unsigned int first_lane()
    {
        return Size == CUSHIM_WARP_SIZE ? 0 : cushim::lane() & ~(Size - 1);
    }

    static CUSHIM_DEVICE_INLINE unsigned int ranks_of(unsigned int lanes)
    {
        return lanes >> first_lane();
    }
};

/* What a tile of several warps can do. */
template <unsigned int Size> class warps_tile : public subgroup
{
  public:
    CUSHIM_DEVICE_INLINE warps_tile(unsigned int rank_among_peers, unsigned int peers)
        : subgroup({kind::warps, 0, Size, rank_among_peers, peers})
    {
    }

    static CUSHIM_DEVICE_INLINE unsigned int thread_rank()
    {
        return cushim::rank_in_block() % Size;
    }

    static CUSHIM_DEVICE_INLINE void sync()
    {
        sync_warps(Size);
    }

    CUSHIM_DEVICE_INLINE int any(int predicate) const
    {
        return sync_warps(Size, predicate != 0) != 0;
    }

    CUSHIM_DEVICE_INLINE int all(int predicate) const
    {
        return sync_warps(Size, predicate == 0) == 0;
    }

    template <class T> CUSHIM_DEVICE_INLINE T shfl(T value, unsigned int rank) const
    {
        return exchange(value, rank % CUSHIM_WARP_SIZE, rank % Size / CUSHIM_WARP_SIZE);
    }

    /* Not CUDA's: each warp offers the value of its lane `speaker`, and the caller takes that of the tile's `warp`. */
    template <class T> static CUSHIM_DEVICE_INLINE T exchange(T value, unsigned int speaker, unsigned int warp)
    {
        static_assert(sizeof(T) <= sizeof cushim::scratch_of_warp().message, "too large a value for a tile of warps");
        unsigned int first_warp = (cushim::rank_in_block() - thread_rank()) / CUSHIM_WARP_SIZE;
        if (cushim::lane() == speaker)
            __builtin_memcpy(cushim::scratch_of_warp().message, &value, sizeof value);
        sync();
        __builtin_memcpy(static_cast<void *>(&value), cushim::scratch_of_warp(first_warp + warp).message, sizeof value);
        sync();
        return value;
    }
};

template <unsigned int Size>
using tile_base = typename std::conditional<Size <= CUSHIM_WARP_SIZE, lane_tile<Size>, warps_tile<Size>>::type;

} // namespace details

/* A tile's type may name the group that it was cut from; it converts to the type that does not. */
template <unsigned int Size, class Parent = void> class thread_block_tile : public thread_block_tile<Size>
{
  public:
    CUSHIM_DEVICE_INLINE explicit thread_block_tile(const Parent &parent)
        : thread_block_tile<Size>(parent.thread_rank() / Size, (parent.size() + Size - 1) / Size)
    {
    }
};

template <unsigned int Size> class thread_block_tile<Size, void> : public details::tile_base<Size>
{
    static_assert(Size > 0 && Size <= CUSHIM_MAX_BLOCK_THREADS && (Size & (Size - 1)) == 0,
                  "a tile's size is a power of two up to 1024");

  public:
    CUSHIM_DEVICE_INLINE thread_block_tile(unsigned int rank_among_peers, unsigned int peers)
        : details::tile_base<Size>(rank_among_peers, peers)
    {
    }

    static CUSHIM_DEVICE_INLINE constexpr unsigned int num_threads()
    {
        return Size;
    }

    static CUSHIM_DEVICE_INLINE constexpr unsigned int size()
    {
        return Size;
    }
};

template <unsigned int Size, class Parent>
CUSHIM_DEVICE_INLINE thread_block_tile<Size, Parent> tiled_partition(const Parent &parent)
{
    static_assert(!std::is_same<Parent, coalesced_group>::value, "a coalesced group takes its tiles' size at run time");
    return thread_block_tile<Size, Parent>(parent);
}

CUSHIM_DEVICE_INLINE thread_block_tile<1> this_thread()
{
    return {0, 1};
}

} // namespace cooperative_groups

#endif
