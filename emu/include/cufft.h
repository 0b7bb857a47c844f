/* cufft.h: cuFFT's plans and transforms. docs/reference/libraries.md describes them. */
#ifndef _CUFFT_H_
#define _CUFFT_H_

#include <cuComplex.h>
#include <cushim/refused.h>
#include <driver_types.h>
#include <library_types.h>

#define CUFFT_VER_MAJOR 12
#define CUFFT_VER_MINOR 0
#define CUFFT_VER_PATCH 0
#define CUFFT_VERSION (CUFFT_VER_MAJOR * 1000 + CUFFT_VER_MINOR * 100 + CUFFT_VER_PATCH)

#define CUFFT_PLAN_NULL (-1)
#define CUFFT_FORWARD (-1)
#define CUFFT_INVERSE 1

#ifdef __cplusplus
extern "C" {
#endif

typedef enum cufftResult_t {
    CUFFT_SUCCESS,
    CUFFT_INVALID_PLAN,
    CUFFT_ALLOC_FAILED,
    CUFFT_INVALID_TYPE,
    CUFFT_INVALID_VALUE,
    CUFFT_INTERNAL_ERROR,
    CUFFT_EXEC_FAILED,
    CUFFT_SETUP_FAILED,
    CUFFT_INVALID_SIZE,
    CUFFT_UNALIGNED_DATA,
    CUFFT_INVALID_DEVICE = 11,
    CUFFT_NO_WORKSPACE = 13,
    CUFFT_NOT_IMPLEMENTED,
    CUFFT_NOT_SUPPORTED = 16,
    CUFFT_MISSING_DEPENDENCY,
    CUFFT_NVRTC_FAILURE,
    CUFFT_NVJITLINK_FAILURE,
    CUFFT_NVSHMEM_FAILURE
} cufftResult;

/* CUDA 13 removed these. As macros they serve older code, and a newer switch need not list them. */
#define CUFFT_INCOMPLETE_PARAMETER_LIST ((cufftResult)10)
#define CUFFT_PARSE_ERROR ((cufftResult)12)
#define CUFFT_LICENSE_ERROR ((cufftResult)15)

typedef enum cufftType_t {
    CUFFT_C2C = 0x29,
    CUFFT_R2C = 0x2a,
    CUFFT_C2R = 0x2c,
    CUFFT_Z2Z = 0x69,
    CUFFT_D2Z = 0x6a,
    CUFFT_Z2D = 0x6c
} cufftType;

typedef int cufftHandle;
typedef float cufftReal;
typedef double cufftDoubleReal;
typedef cuComplex cufftComplex;
typedef cuDoubleComplex cufftDoubleComplex;

/* Each shape of plan can be created and made at once, made after cufftCreate, or only asked for its workspace. */
#define CUSHIM_FFT_SHAPE_1d int nx, cufftType type, int batches
#define CUSHIM_FFT_SHAPE_2d int nx, int ny, cufftType type
#define CUSHIM_FFT_SHAPE_3d int nx, int ny, int nz, cufftType type
#define CUSHIM_FFT_SHAPE_Many CUSHIM_FFT_MANY(int)
#define CUSHIM_FFT_MANY(Integer)                                                                                       \
    int rank, Integer *n, Integer *in_sizes, Integer in_stride, Integer in_distance, Integer *out_sizes,               \
        Integer out_stride, Integer out_distance, cufftType type, Integer batches

#define CUSHIM_FFT_PLANNERS(shape)                                                                                     \
    cufftResult cufftPlan##shape(cufftHandle *plan, CUSHIM_FFT_SHAPE_##shape);                                         \
    cufftResult cufftMakePlan##shape(cufftHandle plan, CUSHIM_FFT_SHAPE_##shape, size_t *workspace_bytes);             \
    cufftResult cufftGetSize##shape(cufftHandle plan, CUSHIM_FFT_SHAPE_##shape, size_t *workspace_bytes);              \
    cufftResult cufftEstimate##shape(CUSHIM_FFT_SHAPE_##shape, size_t *workspace_bytes);

CUSHIM_FFT_PLANNERS(1d)
CUSHIM_FFT_PLANNERS(2d)
CUSHIM_FFT_PLANNERS(3d)
CUSHIM_FFT_PLANNERS(Many)

cufftResult cufftCreate(cufftHandle *plan);
cufftResult cufftDestroy(cufftHandle plan);
cufftResult cufftMakePlanMany64(cufftHandle plan, CUSHIM_FFT_MANY(long long), size_t *workspace_bytes);
cufftResult cufftGetSizeMany64(cufftHandle plan, CUSHIM_FFT_MANY(long long), size_t *workspace_bytes);
cufftResult cufftGetSize(cufftHandle plan, size_t *workspace_bytes);
cufftResult cufftSetWorkArea(cufftHandle plan, void *workspace);
cufftResult cufftSetAutoAllocation(cufftHandle plan, int allocates);
cufftResult cufftSetStream(cufftHandle plan, cudaStream_t stream);
cufftResult cufftGetVersion(int *version);
cufftResult cufftGetProperty(libraryPropertyType part, int *value);

cufftResult cufftExecC2C(cufftHandle plan, cufftComplex *in, cufftComplex *out, int direction);
cufftResult cufftExecR2C(cufftHandle plan, cufftReal *in, cufftComplex *out);
cufftResult cufftExecC2R(cufftHandle plan, cufftComplex *in, cufftReal *out);
cufftResult cufftExecZ2Z(cufftHandle plan, cufftDoubleComplex *in, cufftDoubleComplex *out, int direction);
cufftResult cufftExecD2Z(cufftHandle plan, cufftDoubleReal *in, cufftDoubleComplex *out);
cufftResult cufftExecZ2D(cufftHandle plan, cufftDoubleComplex *in, cufftDoubleReal *out);

#ifdef __cplusplus
}
#endif

#endif
