// Which overload a call picks, on the host and the device; cuComplex.h; and math_constants.h.
// flags: --expt-relaxed-constexpr
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cuComplex.h>
#include <cuda_fp16.h>
#include <math_constants.h>

#define SHOW(...) printf("%s: %d bytes, %.6g\n", #__VA_ARGS__, int(sizeof(__VA_ARGS__)), double(__VA_ARGS__));

namespace mine {
template <class T> __host__ __device__ T max(T x, T y)
{
    return x + y;
}
} // namespace mine

__host__ __device__ void anywhere(float f, double d, int i)
{
    using namespace std;
    SHOW(sqrt(f)) SHOW(::exp(f)) SHOW(std::log(d)) SHOW(std::sin(f)) SHOW(sqrt(i)) SHOW(std::exp(i)) SHOW(pow(f, f))
    SHOW(pow(f, i)) SHOW(pow(i, i)) SHOW(std::pow(f, d)) SHOW(fmax(f, d)) SHOW(fmin(f, f)) SHOW(atan2(f, d))
    SHOW(abs(-f)) SHOW(abs(-i)) SHOW(std::abs(-d)) SHOW(std::abs(-5L)) SHOW(fma(f, f, f)) SHOW(ldexp(f, i))
    SHOW(std::lround(f)) SHOW(isnan(f)) SHOW(std::isfinite(d)) SHOW(bool(signbit(-f))) SHOW(min(i, 7)) SHOW(max(-i, 7U))
    SHOW(min(f, d)) SHOW(max(f, f)) SHOW(max(1LL, 2ULL)) SHOW(mine::max(i, i)) SHOW(rsqrtf(f)) SHOW(rsqrt(d))
    SHOW(rsqrt(f)) SHOW(sinpif(f)) SHOW(cospi(d)) SHOW(erfinvf(1 / f)) SHOW(normcdf(d)) SHOW(rcbrtf(f)) SHOW(exp10f(f))
    SHOW(__vimax3_s32(i, -1, 2)) SHOW(float(__half(f) * __half(i) + __half(d)))

    cuComplex a = make_cuComplex(f, -i), b = cuComplexDoubleToFloat(make_cuDoubleComplex(d * 1e30, 1e30));
    cuDoubleComplex c = cuComplexFloatToDouble(cuConjf(a));
    SHOW(cuCabsf(b)) SHOW(cuCabsf(cuCsubf(a, a))) SHOW(cuCrealf(cuCdivf(a, b))) SHOW(cuCimagf(cuCdivf(a, b)))
    SHOW(cuCimag(cuCmul(c, cuCadd(c, c)))) SHOW(cuCreal(cuCfma(c, c, c))) SHOW(cuCimagf(cuCfmaf(a, a, a)))
    SHOW(cuCabs(make_cuDoubleComplex(INFINITY, -INFINITY)))
}

#define EXACTLY(name) printf(#name ": %.17g\n", double(CUDART_##name));
#define BOTH(name) EXACTLY(name##_F) EXACTLY(name)

__global__ void on_device(float f, double d, int i)
{
    anywhere(f, d, i);
    float sine, cosine;
    sincos(f, &sine, &cosine);
    SHOW(sine) SHOW(cosine) SHOW(int(pow(10.0, i))) SHOW(int(log2f(1 << i))) SHOW(int(exp2(d - d + i)))
    printf("%x %llx\n", __float_as_uint(CUDART_NAN_F), __double_as_longlong(CUDART_NAN));
    BOTH(INF) BOTH(NEG_ZERO) BOTH(MIN_DENORM) BOTH(SQRT_HALF) BOTH(SQRT_HALF_LO) BOTH(SQRT_TWO) BOTH(THIRD) BOTH(PIO4)
    BOTH(PIO2) BOTH(3PIO4) BOTH(2_OVER_PI) BOTH(PI) BOTH(L2E) BOTH(L2T) BOTH(LG2) BOTH(LGE) BOTH(LN2) BOTH(LNT) BOTH(LNPI)
    EXACTLY(PI_LO) EXACTLY(SQRT_2PI) EXACTLY(SQRT_2OPI) EXACTLY(SQRT_PIO2) EXACTLY(LN2_X_1075) EXACTLY(TWO_TO_126_F)
}

int main()
{
    anywhere(2.25F, 0.7, 3);
    on_device<<<1, 1>>>(2.25F, 0.7, 3);
    return cudaDeviceSynchronize();
}
