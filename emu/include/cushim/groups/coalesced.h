/* coalesced.h: groups of any lanes of one warp, and the partitions that make them. */
#ifndef CUSHIM_GROUPS_COALESCED_H
#define CUSHIM_GROUPS_COALESCED_H

#include <cushim/groups/thread_group.h>

namespace cooperative_groups
{
namespace details
{

/* The lane of the member with this rank, which must exist. */
CUSHIM_DEVICE_INLINE unsigned int lane_of_rank(unsigned int lanes, unsigned int rank)
{
    unsigned int lane = 0;
    for (unsigned int step = 16; step > 0; step /= 2)
        lane += count_lanes_below(lanes, lane + step) <= rank ? step : 0;
    return lane;
}

/* Turns a bit for each lane into a bit for each rank. */
CUSHIM_DEVICE_INLINE unsigned int by_rank(unsigned int lanes, unsigned int bits)
{
    unsigned int ranks = 0;
    for (unsigned int lane = 0; lane < CUSHIM_WARP_SIZE; lane++)
        ranks |= ((lanes & bits) >> lane & 1) << count_lanes_below(lanes, lane);
    return ranks;
}

/* A group that is one of several. */
class subgroup : public thread_group
{
  public:
    using thread_group::thread_group;

    CUSHIM_DEVICE_INLINE unsigned int meta_group_rank() const
    {
        return cushim_state().rank_among_peers;
    }

    CUSHIM_DEVICE_INLINE unsigned int meta_group_size() const
    {
        return cushim_state().peers;
    }
};

/* The votes of a group within a warp. Group::ranks_of turns a set of lanes into a set of ranks. */
template <class Group> class lane_group : public subgroup
{
  public:
    using subgroup::subgroup;

    CUSHIM_DEVICE_INLINE int any(int predicate) const
    {
        return __any_sync(lanes(), predicate);
    }

    CUSHIM_DEVICE_INLINE int all(int predicate) const
    {
        return __ballot_sync(lanes(), predicate) == lanes();
    }

    CUSHIM_DEVICE_INLINE unsigned int ballot(int predicate) const
    {
        return self().ranks_of(__ballot_sync(lanes(), predicate));
    }

    template <class T> CUSHIM_DEVICE_INLINE unsigned int match_any(T value) const
    {
        return self().ranks_of(__match_any_sync(lanes(), value));
    }

    template <class T> CUSHIM_DEVICE_INLINE unsigned int match_all(T value, int &agreed) const
    {
        return self().ranks_of(__match_all_sync(lanes(), value, &agreed));
    }

  private:
    CUSHIM_DEVICE_INLINE const Group &self() const
    {
        return static_cast<const Group &>(*this);
    }

    CUSHIM_DEVICE_INLINE unsigned int lanes() const
    {
        return self().get_mask();
    }
};

} // namespace details

class coalesced_group : public details::lane_group<coalesced_group>
{
  public:
    CUSHIM_DEVICE_INLINE explicit coalesced_group(unsigned int lanes, unsigned int rank_among_peers = 0,
                                                  unsigned int peers = 1)
        : lane_group({details::kind::lanes, lanes, details::count_lanes(lanes), rank_among_peers, peers})
    {
    }

    CUSHIM_DEVICE_INLINE unsigned int get_mask() const
    {
        return cushim_state().lanes;
    }

    CUSHIM_DEVICE_INLINE unsigned int num_threads() const
    {
        return cushim_state().size;
    }

    CUSHIM_DEVICE_INLINE unsigned int size() const
    {
        return num_threads();
    }

    CUSHIM_DEVICE_INLINE unsigned int thread_rank() const
    {
        return details::count_lanes_below(get_mask());
    }

    CUSHIM_DEVICE_INLINE void sync() const
    {
        __syncwarp(get_mask());
    }

    template <class T> CUSHIM_DEVICE_INLINE T shfl(T value, int rank) const
    {
        return cushim::shuffle(get_mask(), value, details::lane_of_rank(get_mask(), rank & 31));
    }

    template <class T> CUSHIM_DEVICE_INLINE T shfl_up(T value, unsigned int delta) const
    {
        return shfl(value, delta <= thread_rank() ? thread_rank() - delta : thread_rank());
    }

    template <class T> CUSHIM_DEVICE_INLINE T shfl_down(T value, unsigned int delta) const
    {
        return shfl(value, delta < size() - thread_rank() ? thread_rank() + delta : thread_rank());
    }

  private:
    friend lane_group;

    CUSHIM_DEVICE_INLINE unsigned int ranks_of(unsigned int lanes) const
    {
        return details::by_rank(get_mask(), lanes);
    }
};

CUSHIM_DEVICE_INLINE coalesced_group coalesced_threads()
{
    return coalesced_group(__activemask());
}

/* Lanes with equal labels form a group. The groups are ranked by their lowest lanes. */
template <class Group, class Label>
CUSHIM_DEVICE_INLINE coalesced_group labeled_partition(const Group &parent, Label label)
{
    static_assert(std::is_integral<Label>::value || std::is_pointer<Label>::value,
                  "a label is an integer or a pointer");
    unsigned int lanes = cushim_warp_match(parent.get_mask(), cushim::bit_cast<cushim::word_for<Label>>(label));
    unsigned int leader = static_cast<unsigned int>(__builtin_ctz(lanes));
    unsigned int leaders = __ballot_sync(parent.get_mask(), leader == cushim::lane());
    return coalesced_group(lanes, details::count_lanes_below(leaders, leader), details::count_lanes(leaders));
}

template <class Group> CUSHIM_DEVICE_INLINE coalesced_group binary_partition(const Group &parent, bool side)
{
    unsigned int ayes = __ballot_sync(parent.get_mask(), side), lanes = side ? ayes : parent.get_mask() & ~ayes;
    bool divided = lanes != parent.get_mask();
    return coalesced_group(lanes, divided && side, divided ? 2 : 1);
}

template <class Group> CUSHIM_DEVICE_INLINE coalesced_group labeled_partition(const Group &parent, bool label)
{
    return binary_partition(parent, label);
}

namespace details
{

/* The caller's run of `size` ranks, which is a power of two up to 32. The last run may be short. */
CUSHIM_DEVICE_INLINE coalesced_group run_of_ranks(const thread_group &parent, unsigned int size)
{
    if (size == 0 || size > CUSHIM_WARP_SIZE || (size & (size - 1)) != 0)
        __trap();
    unsigned int rank = parent.thread_rank(), total = parent.size(), first = rank & ~(size - 1);
    unsigned int last = (first + size < total ? first + size : total) - 1;
    unsigned int lanes = parent.cushim_state().kind == kind::lanes ? parent.cushim_state().lanes : 0xffffffff;
    unsigned int low = lane_of_rank(lanes, first % 32), high = lane_of_rank(lanes, last % 32);
    return coalesced_group(lanes & (0xffffffff << low) & (0xffffffff >> (31 - high)), rank / size,
                           (total + size - 1) / size);
}

} // namespace details

CUSHIM_DEVICE_INLINE thread_group tiled_partition(const thread_group &parent, unsigned int size)
{
    return details::run_of_ranks(parent, size);
}

CUSHIM_DEVICE_INLINE coalesced_group tiled_partition(const coalesced_group &parent, unsigned int size)
{
    coalesced_group run = details::run_of_ranks(parent, size);
    return parent.size() <= size ? parent : run;
}

} // namespace cooperative_groups

#endif
