/* curand.h: cuRAND's host API. docs/reference/libraries.md describes it. */
#ifndef CURAND_H_
#define CURAND_H_

#include <cuda_runtime.h>
#include <cushim/refused.h>
#include <library_types.h>

#define CURAND_VER_MAJOR 10
#define CURAND_VER_MINOR 4
#define CURAND_VER_PATCH 0
#define CURAND_VERSION (CURAND_VER_MAJOR * 1000 + CURAND_VER_MINOR * 100 + CURAND_VER_PATCH)

#if __has_attribute(__unavailable__)
#define CUSHIM_REFUSED_ENUMERATOR(name, value) name CUSHIM_LACKS(name) = value,
#else
#define CUSHIM_REFUSED_ENUMERATOR(name, value)
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef enum curandStatus {
    CURAND_STATUS_SUCCESS = 0,
    CURAND_STATUS_VERSION_MISMATCH = 100,
    CURAND_STATUS_NOT_INITIALIZED,
    CURAND_STATUS_ALLOCATION_FAILED,
    CURAND_STATUS_TYPE_ERROR,
    CURAND_STATUS_OUT_OF_RANGE,
    CURAND_STATUS_LENGTH_NOT_MULTIPLE,
    CURAND_STATUS_DOUBLE_PRECISION_REQUIRED,
    CURAND_STATUS_LAUNCH_FAILURE = 201,
    CURAND_STATUS_PREEXISTING_FAILURE,
    CURAND_STATUS_INITIALIZATION_FAILED,
    CURAND_STATUS_ARCH_MISMATCH,
    CURAND_STATUS_INTERNAL_ERROR = 999
} curandStatus_t;

/* clang-format off */
typedef enum curandRngType {
    CURAND_RNG_PSEUDO_DEFAULT = 100,
    CURAND_RNG_PSEUDO_XORWOW = 101,
    CURAND_RNG_PSEUDO_MRG32K3A = 121,
    CURAND_RNG_PSEUDO_MTGP32 = 141,
    CUSHIM_REFUSED_ENUMERATOR(CURAND_RNG_PSEUDO_MT19937, 142)
    CURAND_RNG_PSEUDO_PHILOX4_32_10 = 161,
    CURAND_RNG_QUASI_DEFAULT = 200,
    CURAND_RNG_QUASI_SOBOL32 = 201,
    CUSHIM_REFUSED_ENUMERATOR(CURAND_RNG_QUASI_SCRAMBLED_SOBOL32, 202)
    CUSHIM_REFUSED_ENUMERATOR(CURAND_RNG_QUASI_SCRAMBLED_SOBOL64, 204)
    CURAND_RNG_QUASI_SOBOL64 = 203
} curandRngType_t;

typedef enum curandOrdering {
    CURAND_ORDERING_PSEUDO_BEST = 100,
    CURAND_ORDERING_PSEUDO_DEFAULT = 101,
    CUSHIM_REFUSED_ENUMERATOR(CURAND_ORDERING_PSEUDO_SEEDED, 102)
    CURAND_ORDERING_PSEUDO_LEGACY = 103,
    CUSHIM_REFUSED_ENUMERATOR(CURAND_ORDERING_PSEUDO_DYNAMIC, 104)
    CURAND_ORDERING_QUASI_DEFAULT = 201
} curandOrdering_t;
/* clang-format on */

typedef enum curandDirectionVectorSet {
    CURAND_DIRECTION_VECTORS_32_JOEKUO6 = 101,
    CURAND_DIRECTION_VECTORS_64_JOEKUO6 = 103
} curandDirectionVectorSet_t;

typedef unsigned curandDirectionVectors32_t[32];
typedef unsigned long long curandDirectionVectors64_t[64];
typedef struct curandGenerator_st *curandGenerator_t;

curandStatus_t curandCreateGenerator(curandGenerator_t *generator, curandRngType_t type);
curandStatus_t curandCreateGeneratorHost(curandGenerator_t *generator, curandRngType_t type);
curandStatus_t curandDestroyGenerator(curandGenerator_t generator);
curandStatus_t curandGetVersion(int *version);
curandStatus_t curandGetProperty(libraryPropertyType part, int *value);
curandStatus_t curandSetStream(curandGenerator_t generator, cudaStream_t stream);
curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator, unsigned long long seed);
curandStatus_t curandSetGeneratorOffset(curandGenerator_t generator, unsigned long long offset);
curandStatus_t curandSetGeneratorOrdering(curandGenerator_t generator, curandOrdering_t ordering);
curandStatus_t curandSetQuasiRandomGeneratorDimensions(curandGenerator_t generator, unsigned dimensions);
curandStatus_t curandGenerateSeeds(curandGenerator_t generator);

curandStatus_t curandGenerate(curandGenerator_t generator, unsigned *out, size_t n);
curandStatus_t curandGenerateLongLong(curandGenerator_t generator, unsigned long long *out, size_t n);
curandStatus_t curandGenerateUniform(curandGenerator_t generator, float *out, size_t n);
curandStatus_t curandGenerateUniformDouble(curandGenerator_t generator, double *out, size_t n);
curandStatus_t curandGenerateNormal(curandGenerator_t generator, float *out, size_t n, float mean, float deviation);
curandStatus_t curandGenerateNormalDouble(curandGenerator_t generator, double *out, size_t n, double mean,
                                          double deviation);
extern __typeof__(curandGenerateNormal) curandGenerateLogNormal;
extern __typeof__(curandGenerateNormalDouble) curandGenerateLogNormalDouble;

curandStatus_t curandGetDirectionVectors32(curandDirectionVectors32_t **vectors, curandDirectionVectorSet_t set);
curandStatus_t curandGetDirectionVectors64(curandDirectionVectors64_t **vectors, curandDirectionVectorSet_t set);

CUSHIM_REFUSE_FUNCTION(curandStatus_t, curandGeneratePoisson)
CUSHIM_REFUSE_FUNCTION(curandStatus_t, curandCreatePoissonDistribution)
CUSHIM_REFUSE_FUNCTION(curandStatus_t, curandGetScrambleConstants32)
CUSHIM_REFUSE_FUNCTION(curandStatus_t, curandGetScrambleConstants64)

#ifdef __cplusplus
}
#endif

#endif
