/* narrow_support.h: what the headers of the 16-bit and 8-bit formats share. */
#ifndef CUSHIM_NARROW_SUPPORT_H
#define CUSHIM_NARROW_SUPPORT_H

#include <cushim/math_library.h>
#include <host_defines.h>
#include <vector_types.h>

#ifdef __cplusplus

#include <cushim/bits.h>
#include <vector_functions.h>

#ifdef __CUDACC__
#include <cushim/device_language.h>
#endif

namespace cushim
{

/* Saturates to the integer's own range. */
template <class Integer> CUSHIM_HOST_DEVICE_INLINE Integer to_integer(float x, cushim_rounding mode)
{
    const bool is_signed = Integer(-1) < Integer(1);
    if (sizeof(Integer) == 8)
        return is_signed ? Integer(cushim_f32_to_s64(x, mode)) : Integer(cushim_f32_to_u64(x, mode));
    if (sizeof(Integer) == 4)
        return is_signed ? Integer(cushim_f32_to_s32(x, mode)) : Integer(cushim_f32_to_u32(x, mode));
    const int values = sizeof(Integer) == 2 ? 0x10000 : 0x100;
    const int lowest = is_signed ? -values / 2 : 0, highest = lowest + values - 1;
    int wide = cushim_f32_to_s32(x, mode);
    return Integer(wide < lowest ? lowest : wide > highest ? highest : wide);
}

} // namespace cushim

/* A function that is one expression. */
#define CUSHIM_EXPRESSION(result, name, parameters, ...)                                                               \
    CUSHIM_HOST_DEVICE_INLINE result name parameters                                                                   \
    {                                                                                                                  \
        return __VA_ARGS__;                                                                                            \
    }

#endif
#endif
