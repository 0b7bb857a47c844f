/* trigonometry.c: the circular functions and their inverses.
 *
 * |x| is reduced to `quadrant` quarter turns plus r, against a pi/2 in three parts. That holds r to full precision up
 * to the limits below; larger arguments take the slow path. */
#include "emu/device/math/rare.h"
#include "emu/device/math/real.h"

#define FLOAT_REDUCTION_LIMIT 0x1p17F
#define DOUBLE_REDUCTION_LIMIT 0x1p40

struct float_angle {
    float r;
    uint32_t quadrant;
};

struct double_angle {
    double r;
    uint64_t quadrant;
};

INLINE struct float_angle reduce_float(float x)
{
    float rounded = fmaf(fabsf(x), (float)M_2_PI, FLOAT_ROUNDER), n = rounded - FLOAT_ROUNDER;
    float r = fmaf(n, 0x1.ee59dap-50F, fmaf(n, -FLOAT_HALF_PI_LOW, fmaf(n, -FLOAT_HALF_PI, fabsf(x))));
    return (struct float_angle){r, BITS(rounded)};
}

INLINE struct double_angle reduce_double(double x)
{
    double rounded = fma(fabs(x), M_2_PI, DOUBLE_ROUNDER), n = rounded - DOUBLE_ROUNDER;
    double r = fma(n, 0x1.f1976b7ed8fbcp-110, fma(n, -0x1.1a62633145c07p-54, fma(n, -M_PI_2, fabs(x))));
    return (struct double_angle){r, BITS(rounded)};
}

/* The sine after `turns` more quarter turns, negated if the top bit of `sign` is set. */
INLINE float float_sine(struct float_angle angle, uint32_t turns, uint32_t sign)
{
    float r = angle.r, square = r * r;
    float sine = fmaf(r * square, POLYNOMIAL(square, -0x1.555544p-3F, 0x1.1106cep-7F, -0x1.992036p-13F), r);
    float cosine = POLYNOMIAL(square, 1, -0.5F, 0x1.55554ap-5F, -0x1.6c0c18p-10F, 0x1.99e054p-16F);
    uint32_t quadrant = angle.quadrant + turns;
    return flip_float(SELECT(quadrant & 1, cosine, sine), quadrant << 30 ^ sign);
}

INLINE double double_sine(struct double_angle angle, uint64_t turns, uint64_t sign)
{
    double r = angle.r, square = r * r;
    double tail = POLYNOMIAL(square, -0x1.5555555555548p-3, 0x1.111111110f751p-7, -0x1.a01a019befb93p-13,
                             0x1.71de355c5f14p-19, -0x1.ae5e52092adc7p-26, 0x1.5d8d6e1091e0bp-33);
    double cosine = POLYNOMIAL(square, 1, -0.5, 0x1.555555555554bp-5, -0x1.6c16c16c1500cp-10, 0x1.a01a019c8d949p-16,
                               -0x1.27e4f7f008783p-22, 0x1.1ee9da88f4795p-29, -0x1.8fa5c165deabdp-37);
    uint64_t quadrant = angle.quadrant + turns;
    return flip_double(SELECT(quadrant & 1, cosine, fma(r * square, tail, r)), quadrant << 62 ^ sign);
}

/* Error of the sine and the cosine: 1.52 ulp for floats, 1.48 ulp for doubles. */
#define DEFINE_SINE_AND_COSINE(real, f, limit)                                                                         \
    real cushim_sin##f(real x)                                                                                         \
    {                                                                                                                  \
        if (RARELY(fabs##f(x) > (limit)))                                                                              \
            return cushim_rare_sin##f(x);                                                                              \
        return real##_sine(reduce_##real(x), 0, BITS(x));                                                              \
    }                                                                                                                  \
    real cushim_cos##f(real x)                                                                                         \
    {                                                                                                                  \
        if (RARELY(fabs##f(x) > (limit)))                                                                              \
            return cushim_rare_cos##f(x);                                                                              \
        return real##_sine(reduce_##real(x), 1, 0);                                                                    \
    }                                                                                                                  \
    void cushim_sincos##f(real x, real *sine, real *cosine)                                                            \
    {                                                                                                                  \
        bool is_huge = RARELY(fabs##f(x) > (limit));                                                                   \
        *sine = is_huge ? cushim_rare_sin##f(x) : real##_sine(reduce_##real(x), 0, BITS(x));                           \
        *cosine = is_huge ? cushim_rare_cos##f(x) : real##_sine(reduce_##real(x), 1, 0);                               \
    }
DEFINE_SINE_AND_COSINE(float, f, FLOAT_REDUCTION_LIMIT)
DEFINE_SINE_AND_COSINE(double, , DOUBLE_REDUCTION_LIMIT)

/* Error: 3.00 ulp. */
float cushim_tanf(float x)
{
    if (RARELY(fabsf(x) > FLOAT_REDUCTION_LIMIT))
        return cushim_rare_tanf(x);
    struct float_angle angle = reduce_float(x);
    float square = angle.r * angle.r;
    float tail = POLYNOMIAL(square, 0x1.5554bcp-2F, 0x1.1134dcp-3F, 0x1.b49decp-5F, 0x1.96e924p-6F, 0x1.43821p-9F,
                            0x1.402f1cp-7F);
    float tangent = fmaf(angle.r * square, tail, angle.r);
    return flip_float(SELECT(angle.quadrant & 1, -1 / tangent, tangent), BITS(x));
}

/* sin(pi r) for |r| <= 1/2, negated if the integer n is odd. A zero comes out positive. */
INLINE float sinpi_reduced(double r, float n)
{
    double square = r * r;
    float sine = (float)(r * POLYNOMIAL(square, 0x1.921fb5441e49dp1, -0x1.4abbce4f1a2dp2, 0x1.466bbfc24f829p1,
                                        -0x1.32d11201b0c44p-1, 0x1.500ff7f1edfadp-4, -0x1.cc345a5cfe2ebp-8));
    return SELECT(2 * rintf(n / 2) == n, sine, 0 - sine);
}

/* Error: 0.50 ulp. */
float cushim_sinpif(float x)
{
    float n = rintf(fabsf(x));
    return flip_float(sinpi_reduced(fabsf(x) - n, n), BITS(x));
}

/* Error: 0.50 ulp. */
float cushim_cospif(float x)
{
    float n = rintf(x);
    return sinpi_reduced(0.5 - fabsf(x - n), n);
}

void cushim_sincospif(float x, float *sine, float *cosine)
{
    *sine = cushim_sinpif(x);
    *cosine = cushim_cospif(x);
}

/* quarter_turns * pi/2 - angle. */
INLINE float reflect(float quarter_turns, float angle)
{
    return fmaf(quarter_turns, FLOAT_HALF_PI, fmaf(quarter_turns, FLOAT_HALF_PI_LOW, -angle));
}

/* For t in [0, 1]. */
INLINE float atan_reduced(float t)
{
    float square = t * t;
    float tail = POLYNOMIAL(square, -0x1.5554dcp-2F, 0x1.9978eep-3F, -0x1.230abp-3F, 0x1.b4dfdcp-4F, -0x1.3553f4p-4F,
                            0x1.61f756p-5F, -0x1.0c23fep-6F, 0x1.7ec1c4p-9F);
    return fmaf(t * square, tail, t);
}

/* Error: 1.49 ulp. */
float cushim_atanf(float x)
{
    float size = fabsf(x), angle = atan_reduced(SELECT(size > 1, 1 / size, size));
    return copysignf(SELECT(size > 1, reflect(1, angle), angle), x);
}

/* Error: 1.69 ulp. */
float cushim_atan2f(float y, float x)
{
    float rise = fabsf(y), run = fabsf(x);
    bool is_steep = rise > run, is_leftward = BITS(x) & FLOAT_SIGN;
    float slope = SELECT(is_steep, run, rise) / SELECT(is_steep, rise, run);
    /* Two zeros and two infinities have a direction too. */
    float angle = atan_reduced(SELECT(rise == run, SELECT(run == 0, 0, 1.0F), slope));
    float quarter_turns = SELECT(is_steep, 1, SELECT(is_leftward, 2, 0.0F));
    return copysignf(reflect(quarter_turns, SELECT(is_steep == is_leftward, -angle, angle)), y);
}

/* Beyond this, asin x = pi/2 - 2 asin sqrt((1 - x) / 2). */
#define ARCSINE_SEAM 0.625F

/* asin |x| up to the seam, and acos |x| beyond it. */
INLINE float arc_reduced(float x)
{
    float size = fabsf(x);
    bool is_beyond = size > ARCSINE_SEAM;
    float square = SELECT(is_beyond, fmaf(size, -0.5F, 0.5F), size * size);
    float t = SELECT(is_beyond, 2 * sqrtf(square), size);
    float tail = POLYNOMIAL(square, 0x1.55546cp-3F, 0x1.3389a8p-4F, 0x1.632a48p-5F, 0x1.43094ap-5F, -0x1.132382p-7F,
                            0x1.02a9fep-4F);
    return fmaf(t * square, tail, t);
}

/* Error: 1.37 ulp. */
float cushim_asinf(float x)
{
    float angle = arc_reduced(x);
    return copysignf(SELECT(fabsf(x) > ARCSINE_SEAM, reflect(1, angle), angle), x);
}

/* Error: 1.19 ulp. */
float cushim_acosf(float x)
{
    float angle = arc_reduced(x);
    return SELECT(fabsf(x) > ARCSINE_SEAM, SELECT(x < 0, reflect(2, angle), angle), reflect(1, copysignf(angle, x)));
}
