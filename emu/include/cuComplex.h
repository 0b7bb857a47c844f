/* cuComplex.h: complex numbers as pairs of floats or doubles, for C and C++, host and device. */
#ifndef CU_COMPLEX_H_
#define CU_COMPLEX_H_

#include <math.h>
#include <vector_types.h>

typedef float2 cuFloatComplex;
typedef double2 cuDoubleComplex;
typedef cuFloatComplex cuComplex;

#define CUSHIM_COMPLEX static CUSHIM_HOST_DEVICE_INLINE

/* The quotient and the modulus scale their operands first, so that no square overflows or vanishes. */
#define CUSHIM_COMPLEX_FUNCTIONS(Complex, real, f)                                                                     \
    CUSHIM_COMPLEX Complex make_##Complex(real real_part, real imaginary_part)                                         \
    {                                                                                                                  \
        Complex z = {real_part, imaginary_part};                                                                       \
        return z;                                                                                                      \
    }                                                                                                                  \
    CUSHIM_COMPLEX real cuCreal##f(Complex z)                                                                          \
    {                                                                                                                  \
        return z.x;                                                                                                    \
    }                                                                                                                  \
    CUSHIM_COMPLEX real cuCimag##f(Complex z)                                                                          \
    {                                                                                                                  \
        return z.y;                                                                                                    \
    }                                                                                                                  \
    CUSHIM_COMPLEX Complex cuConj##f(Complex z)                                                                        \
    {                                                                                                                  \
        return make_##Complex(z.x, -z.y);                                                                              \
    }                                                                                                                  \
    CUSHIM_COMPLEX Complex cuCadd##f(Complex a, Complex b)                                                             \
    {                                                                                                                  \
        return make_##Complex(a.x + b.x, a.y + b.y);                                                                   \
    }                                                                                                                  \
    CUSHIM_COMPLEX Complex cuCsub##f(Complex a, Complex b)                                                             \
    {                                                                                                                  \
        return make_##Complex(a.x - b.x, a.y - b.y);                                                                   \
    }                                                                                                                  \
    CUSHIM_COMPLEX Complex cuCmul##f(Complex a, Complex b)                                                             \
    {                                                                                                                  \
        return make_##Complex(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);                                           \
    }                                                                                                                  \
    CUSHIM_COMPLEX Complex cuCfma##f(Complex a, Complex b, Complex c)                                                  \
    {                                                                                                                  \
        return make_##Complex(a.x * b.x + c.x - a.y * b.y, a.x * b.y + c.y + a.y * b.x);                               \
    }                                                                                                                  \
    CUSHIM_COMPLEX Complex cuCdiv##f(Complex a, Complex b)                                                             \
    {                                                                                                                  \
        real scale = 1 / (fabs##f(b.x) + fabs##f(b.y));                                                                \
        Complex top = {a.x * scale, a.y * scale}, bottom = {b.x * scale, b.y * scale};                                 \
        Complex product = cuCmul##f(top, cuConj##f(bottom));                                                           \
        real inverse = 1 / (bottom.x * bottom.x + bottom.y * bottom.y);                                                \
        return make_##Complex(product.x * inverse, product.y * inverse);                                               \
    }                                                                                                                  \
    CUSHIM_COMPLEX real cuCabs##f(Complex z)                                                                           \
    {                                                                                                                  \
        real x = fabs##f(z.x), y = fabs##f(z.y), larger = x > y ? x : y, ratio = (x > y ? y : x) / larger;             \
        return ratio <= 1 ? larger * sqrt##f(1 + ratio * ratio) : x + y;                                               \
    }
CUSHIM_COMPLEX_FUNCTIONS(cuFloatComplex, float, f)
CUSHIM_COMPLEX_FUNCTIONS(cuDoubleComplex, double, )

CUSHIM_COMPLEX cuComplex make_cuComplex(float real_part, float imaginary_part)
{
    return make_cuFloatComplex(real_part, imaginary_part);
}

CUSHIM_COMPLEX cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex z)
{
    return make_cuDoubleComplex(z.x, z.y);
}

CUSHIM_COMPLEX cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex z)
{
    return make_cuFloatComplex((float)z.x, (float)z.y);
}

#undef CUSHIM_COMPLEX
#undef CUSHIM_COMPLEX_FUNCTIONS

#endif
