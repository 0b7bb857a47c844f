/* bits.h: type helpers for the device headers. */
#ifndef CUSHIM_BITS_H
#define CUSHIM_BITS_H

#include <host_defines.h>

#include <stddef.h>
#include <stdint.h>

namespace cushim
{

/* Keeps a parameter out of template deduction, so that its argument is converted as for an overload. */
template <class T> struct identity {
    using type = T;
};
template <class T> using same = typename identity<T>::type;

template <size_t Bytes> struct word_of_size;
template <> struct word_of_size<1> : identity<uint8_t> {
};
template <> struct word_of_size<2> : identity<uint16_t> {
};
template <> struct word_of_size<4> : identity<uint32_t> {
};
template <> struct word_of_size<8> : identity<uint64_t> {
};
template <class T> using word_for = typename word_of_size<sizeof(T)>::type;

/* Room for a T that needs no default constructor. */
template <class T> union uninitialized {
    T value;
    CUSHIM_HOST_DEVICE_INLINE uninitialized()
    {
    }
};

template <class To, class From> CUSHIM_HOST_DEVICE_INLINE To bit_cast(const From &from)
{
    static_assert(sizeof(To) == sizeof(From), "the sizes must agree");
    uninitialized<To> to;
    __builtin_memcpy(static_cast<void *>(&to.value), &from, sizeof to);
    return to.value;
}

} // namespace cushim

#endif
