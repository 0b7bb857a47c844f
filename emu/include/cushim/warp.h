/* warp.h: shuffles, votes, matches and reductions within a warp. */
#ifndef CUSHIM_WARP_H
#define CUSHIM_WARP_H

#include <cushim/abi.h>
#include <cushim/bits.h>
#include <cushim/device_support.h>

namespace cushim
{

CUSHIM_DEVICE_INLINE uint32_t lane()
{
    return cushim_read_register(CUSHIM_LANE);
}

CUSHIM_DEVICE_INLINE uint32_t rank_in_block()
{
    return cushim_read_register(CUSHIM_THREAD_RANK);
}

CUSHIM_DEVICE_INLINE cushim_warp_scratch &scratch_of_warp(uint32_t warp = rank_in_block() / CUSHIM_WARP_SIZE)
{
    return reinterpret_cast<cushim_warp_scratch *>(cushim_shared_window() + CUSHIM_SHARED_SCRATCH_START)[warp];
}

/* The lane that each kind of shuffle reads, by PTX's rules: five bits of an operand count, and a source beyond the
 * caller's segment of `width` lanes means the caller itself. It is all arithmetic on the lane's number, so that the
 * simd engine can fold a constant operand into a fixed permutation. */

CUSHIM_DEVICE_INLINE uint32_t segment_bits(int width)
{
    return (32 - static_cast<uint32_t>(width)) & 31;
}

CUSHIM_DEVICE_INLINE uint32_t lane_if_in_segment(uint32_t source, int width)
{
    uint32_t self = lane(), last = self | (31 ^ segment_bits(width));
    return source <= last ? source : self;
}

CUSHIM_DEVICE_INLINE uint32_t lane_at(int index, int width)
{
    return (lane() & segment_bits(width)) | (static_cast<uint32_t>(index) & (31 ^ segment_bits(width)));
}

CUSHIM_DEVICE_INLINE uint32_t lane_up(uint32_t delta, int width)
{
    uint32_t self = lane(), source = self - (delta & 31);
    return static_cast<int32_t>(source) >= static_cast<int32_t>(self & segment_bits(width)) ? source : self;
}

CUSHIM_DEVICE_INLINE uint32_t lane_down(uint32_t delta, int width)
{
    return lane_if_in_segment(lane() + (delta & 31), width);
}

CUSHIM_DEVICE_INLINE uint32_t lane_xor(int bits, int width)
{
    return lane_if_in_segment(lane() ^ (static_cast<uint32_t>(bits) & 31), width);
}

/* Not a loop, so that the words are in registers even before optimisation, where --check follows them. */
template <unsigned Index> struct word_index {
};

CUSHIM_DEVICE_INLINE void shuffle_words(uint32_t, uint32_t *, const uint32_t *, uint32_t, word_index<0>)
{
}

template <unsigned Count>
CUSHIM_DEVICE_INLINE void shuffle_words(uint32_t mask, uint32_t *taken, const uint32_t *given, uint32_t source,
                                        word_index<Count>)
{
    shuffle_words(mask, taken, given, source, word_index<Count - 1>());
    taken[Count - 1] = cushim_warp_shuffle(mask, given[Count - 1], source);
}

/* Moves any trivially copyable value, a word at a time. */
template <class T> CUSHIM_DEVICE_INLINE T shuffle(uint32_t mask, T value, uint32_t source)
{
    /* In one array, --check would take a word that is yet to be given for part of what was taken. */
    uint32_t given[(sizeof(T) + 3) / 4] = {}, taken[(sizeof(T) + 3) / 4] = {};
    __builtin_memcpy(given, &value, sizeof value);
    shuffle_words(mask, taken, given, source, word_index<(sizeof(T) + 3) / 4>());
    __builtin_memcpy(static_cast<void *>(&value), taken, sizeof value);
    return value;
}

/* The lanes of `mask` that have not exited if they all hold `bits`, else none. */
CUSHIM_DEVICE_INLINE uint32_t match_all(uint32_t mask, uint64_t bits, int *agreed)
{
    uint32_t equal = cushim_warp_match(mask, bits);
    *agreed = equal == cushim_warp_ballot(mask, 1);
    return *agreed ? equal : 0;
}

} // namespace cushim

CUSHIM_DEVICE_INLINE void __syncwarp(unsigned int mask = 0xffffffff)
{
    cushim_warp_sync(mask);
}

CUSHIM_DEVICE_INLINE unsigned int __activemask()
{
    return cushim_warp_active();
}

CUSHIM_DEVICE_INLINE unsigned int __ballot_sync(unsigned int mask, int predicate)
{
    return cushim_warp_ballot(mask, predicate != 0);
}

CUSHIM_DEVICE_INLINE int __any_sync(unsigned int mask, int predicate)
{
    return __ballot_sync(mask, predicate) != 0;
}

CUSHIM_DEVICE_INLINE int __all_sync(unsigned int mask, int predicate)
{
    return __ballot_sync(mask, !predicate) == 0;
}

CUSHIM_DEVICE_INLINE int __uni_sync(unsigned int mask, int predicate)
{
    return __all_sync(mask, predicate) | __all_sync(mask, !predicate);
}

/* Overloads rather than templates: narrower arguments are promoted, and programs add overloads of their own. */
#define CUSHIM_SHUFFLE_SYNC(name, T, Operand, source)                                                                  \
    CUSHIM_DEVICE_INLINE T name(unsigned int mask, T value, Operand operand, int width = CUSHIM_WARP_SIZE)             \
    {                                                                                                                  \
        return cushim::shuffle(mask, value, cushim::source(operand, width));                                           \
    }

#define CUSHIM_SHUFFLES(T)                                                                                             \
    CUSHIM_SHUFFLE_SYNC(__shfl_sync, T, int, lane_at)                                                                  \
    CUSHIM_SHUFFLE_SYNC(__shfl_up_sync, T, unsigned int, lane_up)                                                      \
    CUSHIM_SHUFFLE_SYNC(__shfl_down_sync, T, unsigned int, lane_down)                                                  \
    CUSHIM_SHUFFLE_SYNC(__shfl_xor_sync, T, int, lane_xor)

#define CUSHIM_WARP_EXCHANGES(T)                                                                                       \
    CUSHIM_SHUFFLES(T)                                                                                                 \
    CUSHIM_DEVICE_INLINE unsigned int __match_any_sync(unsigned int mask, T value)                                     \
    {                                                                                                                  \
        return cushim_warp_match(mask, cushim::bit_cast<cushim::word_for<T>>(value));                                  \
    }                                                                                                                  \
    CUSHIM_DEVICE_INLINE unsigned int __match_all_sync(unsigned int mask, T value, int *agreed)                        \
    {                                                                                                                  \
        return cushim::match_all(mask, cushim::bit_cast<cushim::word_for<T>>(value), agreed);                          \
    }

CUSHIM_WARP_EXCHANGES(int)
CUSHIM_WARP_EXCHANGES(unsigned int)
CUSHIM_WARP_EXCHANGES(long)
CUSHIM_WARP_EXCHANGES(unsigned long)
CUSHIM_WARP_EXCHANGES(long long)
CUSHIM_WARP_EXCHANGES(unsigned long long)
CUSHIM_WARP_EXCHANGES(float)
CUSHIM_WARP_EXCHANGES(double)
#undef CUSHIM_WARP_EXCHANGES

#define CUSHIM_WARP_REDUCTION(name, T, reduction)                                                                      \
    CUSHIM_DEVICE_INLINE T name(unsigned int mask, T value)                                                            \
    {                                                                                                                  \
        return static_cast<T>(cushim_warp_reduce(mask, static_cast<uint32_t>(value), reduction));                      \
    }

CUSHIM_WARP_REDUCTION(__reduce_add_sync, int, CUSHIM_REDUCE_ADD)
CUSHIM_WARP_REDUCTION(__reduce_min_sync, int, CUSHIM_REDUCE_MIN)
CUSHIM_WARP_REDUCTION(__reduce_max_sync, int, CUSHIM_REDUCE_MAX)
CUSHIM_WARP_REDUCTION(__reduce_add_sync, unsigned int, CUSHIM_REDUCE_ADD)
CUSHIM_WARP_REDUCTION(__reduce_min_sync, unsigned int, CUSHIM_REDUCE_UMIN)
CUSHIM_WARP_REDUCTION(__reduce_max_sync, unsigned int, CUSHIM_REDUCE_UMAX)
CUSHIM_WARP_REDUCTION(__reduce_and_sync, unsigned int, CUSHIM_REDUCE_AND)
CUSHIM_WARP_REDUCTION(__reduce_or_sync, unsigned int, CUSHIM_REDUCE_OR)
CUSHIM_WARP_REDUCTION(__reduce_xor_sync, unsigned int, CUSHIM_REDUCE_XOR)
#undef CUSHIM_WARP_REDUCTION

#endif
