/* memcpy_async.h: a copy that a group shares. Each thread does its part at once, so waiting is only meeting. */
#ifndef _COOPERATIVE_GROUPS_MEMCPY_ASYNC
#define _COOPERATIVE_GROUPS_MEMCPY_ASYNC

#include <cooperative_groups.h>
#include <cuda_pipeline.h>

#if defined(__cplusplus) && defined(__CUDACC__)

namespace cooperative_groups
{
namespace details
{

template <class Piece, class Group>
CUSHIM_DEVICE_INLINE void copy_pieces(const Group &group, void *to, const void *from, size_t bytes)
{
    typedef Piece __attribute__((may_alias)) piece;
    for (size_t i = group.thread_rank(); i < bytes / sizeof(piece); i += group.size())
        static_cast<piece *>(to)[i] = static_cast<const piece *>(from)[i];
}

} // namespace details

/* `size` is a number of bytes or a cuda::aligned_size_t. */
template <class Group, class T, class Size>
CUSHIM_DEVICE_INLINE void memcpy_async(const Group &group, T *to, const T *from, const Size &size)
{
    size_t bytes = static_cast<size_t>(size);
    if ((reinterpret_cast<uintptr_t>(to) | reinterpret_cast<uintptr_t>(from) | bytes) % sizeof(uint32_t) == 0)
        details::copy_pieces<uint32_t>(group, to, from, bytes);
    else
        details::copy_pieces<uint8_t>(group, to, from, bytes);
}

/* Copies the smaller number of elements. */
template <class Group, class T, class ToCount, class FromCount>
CUSHIM_DEVICE_INLINE void memcpy_async(const Group &group, T *to, const ToCount &to_count, const T *from,
                                       const FromCount &from_count)
{
    size_t room = static_cast<size_t>(to_count), available = static_cast<size_t>(from_count);
    cooperative_groups::memcpy_async(group, to, from, (room < available ? room : available) * sizeof(T));
}

template <class Group> CUSHIM_DEVICE_INLINE void wait(const Group &group)
{
    group.sync();
}

template <unsigned int Pending, class Group> CUSHIM_DEVICE_INLINE void wait_prior(const Group &group)
{
    group.sync();
}

} // namespace cooperative_groups

#endif
#endif
