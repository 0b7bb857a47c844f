/* channel_descriptor.h: the channel format of a C++ type. */
#ifndef __CHANNEL_DESCRIPTOR_H__
#define __CHANNEL_DESCRIPTOR_H__

#include "cuda_runtime_api.h"
#include "vector_types.h"

#ifdef __cplusplus

namespace cushim
{
template <class Channel, int Count, cudaChannelFormatKind Kind> struct texel_layout {
    typedef Channel channel;
    static const int count = Count;

    static cudaChannelFormatDesc format()
    {
        const int bits = Count > 0 ? 8 * sizeof(Channel) : 0;
        const cudaChannelFormatDesc format = {bits, Count > 1 ? bits : 0, Count > 2 ? bits : 0, Count > 3 ? bits : 0,
                                              Kind};
        return format;
    }
};

/* A type that no texture holds has no channels. */
template <class T> struct texel : texel_layout<char, 0, cudaChannelFormatKindNone> {
};

#define CUSHIM_TEXEL(type, channel, count, kind)                                                                       \
    template <> struct texel<type> : texel_layout<channel, count, kind> {                                              \
    };
#define CUSHIM_TEXEL_TYPE(vector, channel, kind)                                                                       \
    CUSHIM_TEXEL(channel, channel, 1, cudaChannelFormatKind##kind)                                                     \
    CUSHIM_TEXEL(vector##1, channel, 1, cudaChannelFormatKind##kind)                                                   \
    CUSHIM_TEXEL(vector##2, channel, 2, cudaChannelFormatKind##kind)                                                   \
    CUSHIM_TEXEL(vector##4, channel, 4, cudaChannelFormatKind##kind)
#include <cushim/texel_types.def>
CUSHIM_TEXEL(char, char, 1, char(-1) < 0 ? cudaChannelFormatKindSigned : cudaChannelFormatKindUnsigned)
#undef CUSHIM_TEXEL_TYPE
#undef CUSHIM_TEXEL
} // namespace cushim

template <class T> inline cudaChannelFormatDesc cudaCreateChannelDesc()
{
    return cushim::texel<T>::format();
}

#define CUSHIM_HALF_FORMAT(name, count)                                                                                \
    inline cudaChannelFormatDesc name()                                                                                \
    {                                                                                                                  \
        return cushim::texel_layout<short, count, cudaChannelFormatKindFloat>::format();                               \
    }
CUSHIM_HALF_FORMAT(cudaCreateChannelDescHalf, 1)
CUSHIM_HALF_FORMAT(cudaCreateChannelDescHalf1, 1)
CUSHIM_HALF_FORMAT(cudaCreateChannelDescHalf2, 2)
CUSHIM_HALF_FORMAT(cudaCreateChannelDescHalf4, 4)
#undef CUSHIM_HALF_FORMAT

#endif
#endif
