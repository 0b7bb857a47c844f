/* curand_engines.h: the generators and the conversions that cuRAND's host and device APIs share. C and C++. */
#ifndef CUSHIM_CURAND_ENGINES_H
#define CUSHIM_CURAND_ENGINES_H

#include <cushim/math_library.h>
#include <math.h>
#include <stdint.h>
#include <vector_types.h>

/* These headers also serve a toolkit that came without cuRAND's, and there the others are NVIDIA's. */
#ifdef CUSHIM_HOST_DEVICE_INLINE
#define CUSHIM_RANDOM static CUSHIM_HOST_DEVICE_INLINE
#else
#define CUSHIM_RANDOM static __host__ __device__ __forceinline__
#endif

/* XORWOW (Marsaglia, "Xorshift RNGs", 2003): a xorshift of five words, plus a counter. */

struct curandStateXORWOW {
    unsigned d, v[5];
    int boxmuller_flag, boxmuller_flag_double;
    float boxmuller_extra;
    double boxmuller_extra_double;
};

enum { CUSHIM_XORWOW_INCREMENT = 362437 };

#ifdef __cplusplus
extern "C" {
#endif
/* Advances the five words. A subsequence is 2^67 steps. */
__host__ __device__ void cushim_xorshift_skip(unsigned *v, uint64_t subsequences, uint64_t steps);
#ifdef __cplusplus
}
#endif

CUSHIM_RANDOM void cushim_xorshift_step(unsigned *v)
{
    unsigned t = v[0] ^ v[0] >> 2;
    v[0] = v[1];
    v[1] = v[2];
    v[2] = v[3];
    v[3] = v[4];
    v[4] ^= v[4] << 4 ^ t ^ t << 1;
}

CUSHIM_RANDOM unsigned cushim_xorwow_next(struct curandStateXORWOW *state)
{
    cushim_xorshift_step(state->v);
    state->d += CUSHIM_XORWOW_INCREMENT;
    return state->v[4] + state->d;
}

/* Only a copy's address escapes, so a kernel can keep its state in registers. */
CUSHIM_RANDOM void cushim_xorwow_skip(struct curandStateXORWOW *state, uint64_t subsequences, uint64_t steps)
{
    unsigned v[5] = {state->v[0], state->v[1], state->v[2], state->v[3], state->v[4]};
    cushim_xorshift_skip(v, subsequences, steps);
    for (int i = 0; i < 5; i++)
        state->v[i] = v[i];
    state->d += CUSHIM_XORWOW_INCREMENT * (unsigned)steps;
}

CUSHIM_RANDOM struct curandStateXORWOW cushim_xorwow_seeded(uint64_t seed)
{
    unsigned low = 1099087573U * ((unsigned)seed ^ 0xaad26b49U);
    unsigned high = 2591861531U * ((unsigned)(seed >> 32) ^ 0xf7dcefddU);
    struct curandStateXORWOW state = {
        6615241 + high + low,
        {123456789 + low, 362436069 ^ low, 521288629 + high, 88675123 ^ high, 5783321 + low},
        0,
        0,
        0,
        0};
    return state;
}

/* MRG32k3a (L'Ecuyer, "Good parameters and implementations for combined multiple recursive random number
 * generators", 1999): the difference of two recurrences of order three. */

struct cushim_mrg {
    unsigned halves[2][3]; /* the oldest first */
};

#define CUSHIM_MRG_FIRST_MODULUS 4294967087ULL
#define CUSHIM_MRG_SECOND_MODULUS 4294944443ULL

enum { CUSHIM_MRG_SUBSEQUENCE_POWER = 76, CUSHIM_MRG_SEQUENCE_POWER = 127 };

#ifdef __cplusplus
extern "C" {
#endif
/* Advances by `count` times 2^power steps. */
__host__ __device__ void cushim_mrg_jump(struct cushim_mrg *state, uint64_t count, unsigned power);
#ifdef __cplusplus
}
#endif

CUSHIM_RANDOM unsigned cushim_mrg_shift_in(unsigned *half, uint64_t newest)
{
    half[0] = half[1];
    half[1] = half[2];
    return half[2] = (unsigned)newest;
}

/* From 1 to the first modulus. */
CUSHIM_RANDOM unsigned cushim_mrg_next(struct cushim_mrg *state)
{
    const uint64_t m = CUSHIM_MRG_FIRST_MODULUS, n = CUSHIM_MRG_SECOND_MODULUS;
    unsigned *x = state->halves[0], *y = state->halves[1];
    unsigned first = cushim_mrg_shift_in(x, (1403580ULL * x[1] + 810728 * (m - x[0])) % m);
    unsigned second = cushim_mrg_shift_in(y, (527612ULL * y[2] + 1370589 * (n - y[0])) % n);
    return first > second ? first - second : (unsigned)(first + m - second);
}

/* The seed's two words take turns at multiplying the customary start, 12345. */
CUSHIM_RANDOM struct cushim_mrg cushim_mrg_seeded(uint64_t seed)
{
    const uint64_t factors = seed ? seed ^ 0xaaaaaaaa55555555ULL : 1ULL << 32 | 1;
    struct cushim_mrg state;
    for (int i = 0; i < 6; i++)
        state.halves[i / 3][i % 3] = (unsigned)(12345ULL * (unsigned)(factors >> i % 2 * 32) %
                                                (i < 3 ? CUSHIM_MRG_FIRST_MODULUS : CUSHIM_MRG_SECOND_MODULUS));
    return state;
}

/* The factors of these two stretch its range to that of a word, and shrink it to (0, 1]. */

CUSHIM_RANDOM unsigned cushim_mrg_bits(struct cushim_mrg *state)
{
    return (unsigned)(cushim_mrg_next(state) * 1.000000048662);
}

CUSHIM_RANDOM double cushim_mrg_uniform(struct cushim_mrg *state)
{
    return cushim_mrg_next(state) * 2.3283065498378288e-10;
}

/* Philox 4x32 with ten rounds (Salmon et al., "Parallel random numbers: as easy as 1, 2, 3", 2011) */

CUSHIM_RANDOM uint4 cushim_philox(uint4 counter, uint2 key)
{
    for (int round = 0; round < 10; round++) {
        uint64_t first = 0xd2511f53ULL * counter.x, second = 0xcd9e8d57ULL * counter.z;
        counter.x = (unsigned)(second >> 32) ^ counter.y ^ key.x;
        counter.y = (unsigned)second;
        counter.z = (unsigned)(first >> 32) ^ counter.w ^ key.y;
        counter.w = (unsigned)first;
        key.x += 0x9e3779b9;
        key.y += 0xbb67ae85;
    }
    return counter;
}

CUSHIM_RANDOM uint4 cushim_philox_counter(uint64_t subsequence, uint64_t block)
{
    uint4 counter = {(unsigned)block, (unsigned)(block >> 32), (unsigned)subsequence, (unsigned)(subsequence >> 32)};
    return counter;
}

/* From bits to reals. Uniform values lie in (0, 1]. The divisors are 2^32 and 2^53. */

CUSHIM_RANDOM float cushim_uniform(unsigned bits)
{
    return ((float)bits + 0.5F) / 4294967296.0F;
}

CUSHIM_RANDOM double cushim_uniform_of_32(unsigned bits)
{
    return (bits + 1.0) / 4294967296.0;
}

CUSHIM_RANDOM double cushim_uniform_of_53(uint64_t bits)
{
    return ((double)bits + 0.5) / 9007199254740992.0;
}

CUSHIM_RANDOM double cushim_uniform_of_pair(unsigned first, unsigned second)
{
    return cushim_uniform_of_53(first ^ (uint64_t)second << 21);
}

CUSHIM_RANDOM float2 cushim_normals(float first, float second)
{
    float radius = sqrtf(-2 * logf(first)), angle = 6.2831855F * second;
    float2 normals = {radius * sinf(angle), radius * cosf(angle)};
    return normals;
}

CUSHIM_RANDOM double2 cushim_normals_double(double first, double second)
{
    double radius = sqrt(-2 * log(first)), angle = 6.283185307179586 * second;
    double2 normals = {radius * sin(angle), radius * cos(angle)};
    return normals;
}

CUSHIM_RANDOM float2 cushim_box_muller(unsigned first, unsigned second)
{
    return cushim_normals(cushim_uniform(first), cushim_uniform(second));
}

CUSHIM_RANDOM double2 cushim_box_muller_double(uint4 bits)
{
    return cushim_normals_double(cushim_uniform_of_pair(bits.x, bits.y), cushim_uniform_of_pair(bits.z, bits.w));
}

/* A quasirandom normal is a quantile, taken from the nearer tail to keep its precision. */
CUSHIM_RANDOM double cushim_quasi_normal(uint64_t bits, int width)
{
    uint64_t count = 1ULL << width, tail = bits > count / 2 ? count - 1 - bits : bits;
#if defined(__CUDA_ARCH__) && defined(__CUSHIM_NVCC__)
    double quantile = normcdfinv(((double)tail + 0.5) / (double)count);
#else
    double quantile = cushim_normcdfinv(((double)tail + 0.5) / (double)count);
#endif
    return tail == bits ? quantile : -quantile;
}

#endif
