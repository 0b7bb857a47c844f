/* curand_kernel.h: cuRAND's device API, for XORWOW, Philox, MRG32k3a and Sobol. */
#ifndef CURAND_KERNEL_H_
#define CURAND_KERNEL_H_

#include <curand.h>
#include <cushim/curand_engines.h>
/* nvcc has read its own already. */
#ifndef __CUSHIM_NVCC__
#include <math_functions.h>
#endif

/* XORWOW */

typedef curandStateXORWOW curandStateXORWOW_t, curandState, curandState_t;

CUSHIM_RANDOM void curand_init(unsigned long long seed, unsigned long long subsequence, unsigned long long offset,
                               curandStateXORWOW *state)
{
    *state = cushim_xorwow_seeded(seed);
    cushim_xorwow_skip(state, subsequence, offset);
}

CUSHIM_RANDOM void skipahead(unsigned long long n, curandStateXORWOW *state)
{
    cushim_xorwow_skip(state, 0, n);
}

CUSHIM_RANDOM void skipahead_sequence(unsigned long long n, curandStateXORWOW *state)
{
    cushim_xorwow_skip(state, n, 0);
}

CUSHIM_RANDOM unsigned curand(curandStateXORWOW *state)
{
    return cushim_xorwow_next(state);
}

CUSHIM_RANDOM double curand_uniform_double(curandStateXORWOW *state)
{
    unsigned first = curand(state);
    return cushim_uniform_of_pair(first, curand(state));
}

/* Philox */

typedef struct curandStatePhilox4_32_10 {
    uint4 ctr, output;
    uint2 key;
    unsigned STATE; /* how many words of the output are used */
    int boxmuller_flag, boxmuller_flag_double;
    float boxmuller_extra;
    double boxmuller_extra_double;
} curandStatePhilox4_32_10_t;

CUSHIM_RANDOM void cushim_philox_skip(curandStatePhilox4_32_10 *state, uint64_t subsequences, uint64_t blocks)
{
    uint64_t low = (state->ctr.x | uint64_t(state->ctr.y) << 32) + blocks;
    uint64_t high = (state->ctr.z | uint64_t(state->ctr.w) << 32) + subsequences + (low < blocks);
    state->ctr = cushim_philox_counter(high, low);
    state->output = cushim_philox(state->ctr, state->key);
}

CUSHIM_RANDOM void curand_init(unsigned long long seed, unsigned long long subsequence, unsigned long long offset,
                               curandStatePhilox4_32_10 *state)
{
    *state = curandStatePhilox4_32_10();
    state->key = make_uint2(unsigned(seed), unsigned(seed >> 32));
    state->STATE = offset % 4;
    cushim_philox_skip(state, subsequence, offset / 4);
}

CUSHIM_RANDOM void skipahead(unsigned long long n, curandStatePhilox4_32_10 *state)
{
    unsigned used = state->STATE + n % 4;
    state->STATE = used % 4;
    cushim_philox_skip(state, 0, n / 4 + used / 4);
}

CUSHIM_RANDOM void skipahead_sequence(unsigned long long n, curandStatePhilox4_32_10 *state)
{
    cushim_philox_skip(state, n, 0);
}

CUSHIM_RANDOM unsigned curand(curandStatePhilox4_32_10 *state)
{
    const uint4 words = state->output;
    unsigned used = state->STATE;
    state->STATE = (used + 1) % 4;
    if (used == 3)
        cushim_philox_skip(state, 0, 1);
    return used == 0 ? words.x : used == 1 ? words.y : used == 2 ? words.z : words.w;
}

CUSHIM_RANDOM double curand_uniform_double(curandStatePhilox4_32_10 *state)
{
    return cushim_uniform_of_32(curand(state));
}

/* The distributions of both. Normals come in pairs, and the second waits in the state. */

#define CUSHIM_CACHED_NORMAL(State, real, suffix, exponential)                                                         \
    CUSHIM_RANDOM real curand_normal##suffix(State *state)                                                             \
    {                                                                                                                  \
        state->boxmuller_flag##suffix = !state->boxmuller_flag##suffix;                                                \
        if (!state->boxmuller_flag##suffix)                                                                            \
            return state->boxmuller_extra##suffix;                                                                     \
        real##2 pair = curand_normal2##suffix(state);                                                                  \
        state->boxmuller_extra##suffix = pair.y;                                                                       \
        return pair.x;                                                                                                 \
    }                                                                                                                  \
    CUSHIM_RANDOM real##2 curand_log_normal2##suffix(State *state, real mean, real deviation)                          \
    {                                                                                                                  \
        real##2 pair = curand_normal2##suffix(state);                                                                  \
        return make_##real##2(exponential(mean + deviation * pair.x), exponential(mean + deviation * pair.y));         \
    }

#define CUSHIM_LOG_NORMALS(State)                                                                                      \
    CUSHIM_RANDOM float curand_log_normal(State *state, float mean, float deviation)                                   \
    {                                                                                                                  \
        return expf(mean + deviation * curand_normal(state));                                                          \
    }                                                                                                                  \
    CUSHIM_RANDOM double curand_log_normal_double(State *state, double mean, double deviation)                         \
    {                                                                                                                  \
        return exp(mean + deviation * curand_normal_double(state));                                                    \
    }

#define CUSHIM_PSEUDORANDOM(State)                                                                                     \
    CUSHIM_RANDOM uint4 curand4(State *state)                                                                          \
    {                                                                                                                  \
        unsigned x = curand(state), y = curand(state), z = curand(state);                                              \
        return make_uint4(x, y, z, curand(state));                                                                     \
    }                                                                                                                  \
    CUSHIM_RANDOM float curand_uniform(State *state)                                                                   \
    {                                                                                                                  \
        return cushim_uniform(curand(state));                                                                          \
    }                                                                                                                  \
    CUSHIM_RANDOM float2 curand_normal2(State *state)                                                                  \
    {                                                                                                                  \
        unsigned first = curand(state);                                                                                \
        return cushim_box_muller(first, curand(state));                                                                \
    }                                                                                                                  \
    CUSHIM_RANDOM double2 curand_normal2_double(State *state)                                                          \
    {                                                                                                                  \
        return cushim_box_muller_double(curand4(state));                                                               \
    }                                                                                                                  \
    CUSHIM_CACHED_NORMAL(State, float, , expf)                                                                         \
    CUSHIM_CACHED_NORMAL(State, double, _double, exp)                                                                  \
    CUSHIM_LOG_NORMALS(State)

CUSHIM_PSEUDORANDOM(curandStateXORWOW)
CUSHIM_PSEUDORANDOM(curandStatePhilox4_32_10)

CUSHIM_RANDOM float4 curand_uniform4(curandStatePhilox4_32_10 *state)
{
    uint4 bits = curand4(state);
    return make_float4(cushim_uniform(bits.x), cushim_uniform(bits.y), cushim_uniform(bits.z), cushim_uniform(bits.w));
}

CUSHIM_RANDOM double2 curand_uniform2_double(curandStatePhilox4_32_10 *state)
{
    uint4 bits = curand4(state);
    return make_double2(cushim_uniform_of_pair(bits.x, bits.y), cushim_uniform_of_pair(bits.z, bits.w));
}

CUSHIM_RANDOM float4 curand_normal4(curandStatePhilox4_32_10 *state)
{
    float2 first = curand_normal2(state), second = curand_normal2(state);
    return make_float4(first.x, first.y, second.x, second.y);
}

/* MRG32k3a, which makes reals rather than bits */

typedef struct curandStateMRG32k3a {
    cushim_mrg engine;
    int boxmuller_flag, boxmuller_flag_double;
    float boxmuller_extra;
    double boxmuller_extra_double;
} curandStateMRG32k3a_t;

#define CUSHIM_MRG_SKIP(name, power)                                                                                   \
    CUSHIM_RANDOM void name(unsigned long long n, curandStateMRG32k3a *state)                                          \
    {                                                                                                                  \
        cushim_mrg copy = state->engine;                                                                               \
        cushim_mrg_jump(&copy, n, power);                                                                              \
        state->engine = copy;                                                                                          \
    }

CUSHIM_MRG_SKIP(skipahead, 0)
CUSHIM_MRG_SKIP(skipahead_subsequence, CUSHIM_MRG_SUBSEQUENCE_POWER)
CUSHIM_MRG_SKIP(skipahead_sequence, CUSHIM_MRG_SEQUENCE_POWER)

CUSHIM_RANDOM void curand_init(unsigned long long seed, unsigned long long subsequence, unsigned long long offset,
                               curandStateMRG32k3a *state)
{
    *state = curandStateMRG32k3a();
    state->engine = cushim_mrg_seeded(seed);
    skipahead_subsequence(subsequence, state);
    skipahead(offset, state);
}

CUSHIM_RANDOM unsigned curand(curandStateMRG32k3a *state)
{
    return cushim_mrg_bits(&state->engine);
}

#define CUSHIM_MRG_REALS(real, suffix, exponential)                                                                    \
    CUSHIM_RANDOM real curand_uniform##suffix(curandStateMRG32k3a *state)                                              \
    {                                                                                                                  \
        return real(cushim_mrg_uniform(&state->engine));                                                               \
    }                                                                                                                  \
    CUSHIM_RANDOM real##2 curand_normal2##suffix(curandStateMRG32k3a *state)                                           \
    {                                                                                                                  \
        real first = curand_uniform##suffix(state);                                                                    \
        return cushim_normals##suffix(first, curand_uniform##suffix(state));                                           \
    }                                                                                                                  \
    CUSHIM_CACHED_NORMAL(curandStateMRG32k3a, real, suffix, exponential)

CUSHIM_MRG_REALS(float, , expf)
CUSHIM_MRG_REALS(double, _double, exp)
CUSHIM_LOG_NORMALS(curandStateMRG32k3a)

/* Sobol, in Gray-code order: point i is the sum of the direction vectors that the bits of i ^ i / 2 choose. */

#define CUSHIM_SOBOL(width, Word, double_bits)                                                                         \
    typedef struct curandStateSobol##width {                                                                           \
        Word i, x, c, direction_vectors[width];                                                                        \
    } curandStateSobol##width##_t;                                                                                     \
    CUSHIM_RANDOM void skipahead(Word n, curandStateSobol##width *state)                                               \
    {                                                                                                                  \
        Word changed = state->i ^ (state->i + n);                                                                      \
        state->i += n;                                                                                                 \
        changed ^= changed >> 1;                                                                                       \
        for (int bit = 0; changed; bit++, changed >>= 1)                                                               \
            if (changed & 1)                                                                                           \
                state->x ^= state->direction_vectors[bit];                                                             \
    }                                                                                                                  \
    CUSHIM_RANDOM void curand_init(const Word *vectors, Word offset, curandStateSobol##width *state)                   \
    {                                                                                                                  \
        state->i = state->x = state->c = 0;                                                                            \
        for (int bit = 0; bit < width; bit++)                                                                          \
            state->direction_vectors[bit] = vectors[bit];                                                              \
        skipahead(offset, state);                                                                                      \
    }                                                                                                                  \
    CUSHIM_RANDOM Word curand(curandStateSobol##width *state)                                                          \
    {                                                                                                                  \
        Word point = state->x;                                                                                         \
        skipahead(1, state);                                                                                           \
        return point;                                                                                                  \
    }                                                                                                                  \
    CUSHIM_RANDOM float curand_uniform(curandStateSobol##width *state)                                                 \
    {                                                                                                                  \
        return cushim_uniform(unsigned(curand(state) >> (width - 32)));                                                \
    }                                                                                                                  \
    CUSHIM_RANDOM double curand_uniform_double(curandStateSobol##width *state)                                         \
    {                                                                                                                  \
        return cushim_uniform_of_##double_bits(curand(state) >> (width - double_bits));                                \
    }                                                                                                                  \
    CUSHIM_RANDOM float curand_normal(curandStateSobol##width *state)                                                  \
    {                                                                                                                  \
        return float(cushim_quasi_normal(curand(state) >> (width - 32), 32));                                          \
    }                                                                                                                  \
    CUSHIM_RANDOM double curand_normal_double(curandStateSobol##width *state)                                          \
    {                                                                                                                  \
        return cushim_quasi_normal(curand(state) >> (width - double_bits), double_bits);                               \
    }                                                                                                                  \
    CUSHIM_LOG_NORMALS(curandStateSobol##width)

CUSHIM_SOBOL(32, unsigned, 32)
CUSHIM_SOBOL(64, unsigned long long, 53)

CUSHIM_REFUSE_TYPE(curandStateMtgp32)
CUSHIM_REFUSE_TYPE(curandStateMtgp32_t)
CUSHIM_REFUSE_TYPE(curandStateScrambledSobol32_t)
CUSHIM_REFUSE_TYPE(curandStateScrambledSobol64_t)
CUSHIM_REFUSE_FUNCTION(__host__ __device__ unsigned, curand_poisson)

#endif
