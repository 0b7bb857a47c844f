/* generator.c: cuRAND's host API. A generator is the start of its next draw. */
#include "emu/core/os/report.h"
#include "emu/libs/job.h"
#include "emu/libs/rand/sequence.h"

#include <stdlib.h>

struct curandGenerator_st {
    struct cushim_draw next;
    uint64_t chosen_offset; /* where a new seed starts */
    cudaStream_t stream;
    bool is_on_host;
    union cushim_lanes lanes;
};

static bool is_quasirandom(curandGenerator_t generator)
{
    return generator->next.type >= CURAND_RNG_QUASI_DEFAULT;
}

/* Our header refuses these when a program is compiled, but NVIDIA's does not. */
static void report_if_lacked(int value, int lacked, const char *name)
{
    if (value == lacked)
        cushim_report_error(NULL, "cushim lacks %s", name);
}

static curandStatus_t create(curandGenerator_t *generator, curandRngType_t type, bool is_on_host)
{
    report_if_lacked(type, 142, "CURAND_RNG_PSEUDO_MT19937");
    report_if_lacked(type, 202, "CURAND_RNG_QUASI_SCRAMBLED_SOBOL32");
    report_if_lacked(type, 204, "CURAND_RNG_QUASI_SCRAMBLED_SOBOL64");
    if (type == CURAND_RNG_PSEUDO_DEFAULT || type == CURAND_RNG_QUASI_DEFAULT)
        type = type == CURAND_RNG_PSEUDO_DEFAULT ? CURAND_RNG_PSEUDO_XORWOW : CURAND_RNG_QUASI_SOBOL32;
    if (type != CURAND_RNG_PSEUDO_XORWOW && type != CURAND_RNG_PSEUDO_PHILOX4_32_10 &&
        type != CURAND_RNG_PSEUDO_MRG32K3A && type != CURAND_RNG_PSEUDO_MTGP32 && type != CURAND_RNG_QUASI_SOBOL32 &&
        type != CURAND_RNG_QUASI_SOBOL64)
        return CURAND_STATUS_TYPE_ERROR;
    if (!generator)
        return CURAND_STATUS_NOT_INITIALIZED;
    curandGenerator_t made = calloc(1, sizeof *made);
    if (!made)
        return CURAND_STATUS_ALLOCATION_FAILED;
    made->next = (struct cushim_draw){.type = type, .dimensions = 1, .lanes = &made->lanes, .seeds_lanes = true};
    made->is_on_host = is_on_host;
    *generator = made;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandCreateGenerator(curandGenerator_t *generator, curandRngType_t type)
{
    return create(generator, type, false);
}

curandStatus_t curandCreateGeneratorHost(curandGenerator_t *generator, curandRngType_t type)
{
    return create(generator, type, true);
}

curandStatus_t curandDestroyGenerator(curandGenerator_t generator)
{
    if (!generator)
        return CURAND_STATUS_NOT_INITIALIZED;
    /* Draws may still be using the lanes, even on a stream that has been destroyed. */
    if (!generator->is_on_host && !is_quasirandom(generator))
        cudaDeviceSynchronize();
    free(generator);
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandGetVersion(int *version)
{
    if (!version)
        return CURAND_STATUS_NOT_INITIALIZED;
    *version = CURAND_VERSION;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetStream(curandGenerator_t generator, cudaStream_t stream)
{
    if (!generator)
        return CURAND_STATUS_NOT_INITIALIZED;
    generator->stream = stream;
    return CURAND_STATUS_SUCCESS;
}

static curandStatus_t restart(curandGenerator_t generator)
{
    generator->next.offset = generator->chosen_offset;
    generator->next.seeds_lanes = true;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator, unsigned long long seed)
{
    if (!generator)
        return CURAND_STATUS_NOT_INITIALIZED;
    if (is_quasirandom(generator))
        return CURAND_STATUS_TYPE_ERROR;
    generator->next.seed = seed;
    return restart(generator);
}

curandStatus_t curandSetGeneratorOffset(curandGenerator_t generator, unsigned long long offset)
{
    if (!generator)
        return CURAND_STATUS_NOT_INITIALIZED;
    if (generator->next.type == CURAND_RNG_PSEUDO_MTGP32)
        return CURAND_STATUS_TYPE_ERROR;
    generator->chosen_offset = offset;
    return restart(generator);
}

curandStatus_t curandSetGeneratorOrdering(curandGenerator_t generator, curandOrdering_t ordering)
{
    if (!generator)
        return CURAND_STATUS_NOT_INITIALIZED;
    report_if_lacked(ordering, 102, "CURAND_ORDERING_PSEUDO_SEEDED");
    report_if_lacked(ordering, 104, "CURAND_ORDERING_PSEUDO_DYNAMIC");
    bool is_pseudorandom = ordering == CURAND_ORDERING_PSEUDO_BEST || ordering == CURAND_ORDERING_PSEUDO_DEFAULT ||
                           ordering == CURAND_ORDERING_PSEUDO_LEGACY;
    if (is_quasirandom(generator) ? ordering != CURAND_ORDERING_QUASI_DEFAULT : !is_pseudorandom)
        return CURAND_STATUS_OUT_OF_RANGE;
    generator->next.has_legacy_order = ordering == CURAND_ORDERING_PSEUDO_LEGACY;
    return restart(generator);
}

curandStatus_t curandSetQuasiRandomGeneratorDimensions(curandGenerator_t generator, unsigned dimensions)
{
    if (!generator)
        return CURAND_STATUS_NOT_INITIALIZED;
    if (!is_quasirandom(generator))
        return CURAND_STATUS_TYPE_ERROR;
    if (dimensions < 1 || dimensions > CUSHIM_SOBOL_DIMENSIONS)
        return CURAND_STATUS_OUT_OF_RANGE;
    generator->next.dimensions = dimensions;
    return restart(generator);
}

static curandStatus_t generate(const char *name, curandGenerator_t generator, enum cushim_distribution distribution,
                               void *out, size_t value_bytes, size_t count, double mean, double deviation)
{
    if (!generator)
        return CURAND_STATUS_NOT_INITIALIZED;
    struct cushim_draw draw = generator->next;
    draw.distribution = distribution;
    draw.mean = mean;
    draw.deviation = deviation;
    draw.is_wide = value_bytes == 8;
    draw.out = out;
    draw.count = count;
    if (distribution == CUSHIM_BITS && draw.is_wide != (draw.type == CURAND_RNG_QUASI_SOBOL64))
        return CURAND_STATUS_TYPE_ERROR;
    bool takes_pairs = draw.type == CURAND_RNG_PSEUDO_XORWOW || draw.type == CURAND_RNG_PSEUDO_MRG32K3A;
    size_t values_per_step = takes_pairs && distribution >= CUSHIM_NORMAL ? 2 : draw.dimensions;
    if (count % values_per_step)
        return CURAND_STATUS_LENGTH_NOT_MULTIPLE;
    struct cushim_library_call call = {name, generator->stream, .output = out};
    if (generator->is_on_host)
        cushim_library_run_on_host(call, cushim_draw_run, &draw);
    else if (!cushim_library_submit(call, cushim_draw_run, &draw, sizeof draw))
        return CURAND_STATUS_LAUNCH_FAILURE;
    generator->next.offset += count / values_per_step;
    generator->next.seeds_lanes = false;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandGenerateSeeds(curandGenerator_t generator)
{
    return generate(NULL, generator, CUSHIM_UNIFORM, NULL, sizeof(float), 0, 0, 0);
}

#define GENERATE(Name, T, distribution)                                                                                \
    curandStatus_t curandGenerate##Name(curandGenerator_t generator, T *out, size_t n)                                 \
    {                                                                                                                  \
        return generate(__func__, generator, distribution, out, sizeof *out, n, 0, 0);                                 \
    }
#define GENERATE_SCALED(Name, T, distribution)                                                                         \
    curandStatus_t curandGenerate##Name(curandGenerator_t generator, T *out, size_t n, T mean, T deviation)            \
    {                                                                                                                  \
        return generate(__func__, generator, distribution, out, sizeof *out, n, mean, deviation);                      \
    }

GENERATE(, unsigned, CUSHIM_BITS)
GENERATE(LongLong, unsigned long long, CUSHIM_BITS)
GENERATE(Uniform, float, CUSHIM_UNIFORM)
GENERATE(UniformDouble, double, CUSHIM_UNIFORM)
GENERATE_SCALED(Normal, float, CUSHIM_NORMAL)
GENERATE_SCALED(NormalDouble, double, CUSHIM_NORMAL)
GENERATE_SCALED(LogNormal, float, CUSHIM_LOG_NORMAL)
GENERATE_SCALED(LogNormalDouble, double, CUSHIM_LOG_NORMAL)

#define GET_VECTORS(width, directions)                                                                                 \
    curandStatus_t curandGetDirectionVectors##width(curandDirectionVectors##width##_t **vectors,                       \
                                                    curandDirectionVectorSet_t set)                                    \
    {                                                                                                                  \
        if (!vectors || set != CURAND_DIRECTION_VECTORS_##width##_JOEKUO6)                                             \
            return CURAND_STATUS_OUT_OF_RANGE;                                                                         \
        *vectors = (curandDirectionVectors##width##_t *)directions(0);                                                 \
        return CURAND_STATUS_SUCCESS;                                                                                  \
    }

GET_VECTORS(32, cushim_sobol_narrow_directions)
GET_VECTORS(64, cushim_sobol_directions)
