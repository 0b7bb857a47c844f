/* cufftXt.h: cuFFT's extensions, of which cushim has callbacks, and the plans that take element types. */
#ifndef _CUFFTXT_H_
#define _CUFFTXT_H_

#include <cufft.h>

/* X(letter, element, name), in the order of their numbers */
#define CUSHIM_FFT_ELEMENTS(X)                                                                                         \
    X(C, cufftComplex, COMPLEX)                                                                                        \
    X(Z, cufftDoubleComplex, COMPLEX_DOUBLE) X(R, cufftReal, REAL) X(D, cufftDoubleReal, REAL_DOUBLE)

#define CUSHIM_FFT_LOAD_TYPE(letter, T, name) CUFFT_CB_LD_##name,
#define CUSHIM_FFT_STORE_TYPE(letter, T, name) CUFFT_CB_ST_##name,
#define CUSHIM_FFT_CALLBACKS(letter, T, name)                                                                          \
    typedef T (*cufftCallbackLoad##letter)(void *in, size_t offset, void *info, void *shared);                         \
    typedef void (*cufftCallbackStore##letter)(void *out, size_t offset, T element, void *info, void *shared);

typedef enum cufftXtCallbackType_t {
    CUSHIM_FFT_ELEMENTS(CUSHIM_FFT_LOAD_TYPE) CUSHIM_FFT_ELEMENTS(CUSHIM_FFT_STORE_TYPE) CUFFT_CB_UNDEFINED
} cufftXtCallbackType;

CUSHIM_FFT_ELEMENTS(CUSHIM_FFT_CALLBACKS)

#ifdef __cplusplus
extern "C" {
#endif

cufftResult cufftXtMakePlanMany(cufftHandle plan, int rank, long long *n, long long *in_sizes, long long in_stride,
                                long long in_distance, cudaDataType in_type, long long *out_sizes, long long out_stride,
                                long long out_distance, cudaDataType out_type, long long batches,
                                size_t *workspace_bytes, cudaDataType execution);
extern __typeof__(cufftXtMakePlanMany) cufftXtGetSizeMany;
cufftResult cufftXtExec(cufftHandle plan, void *in, void *out, int direction);
cufftResult cufftXtClearCallback(cufftHandle plan, cufftXtCallbackType type);
cufftResult cufftXtSetCallbackSharedSize(cufftHandle plan, cufftXtCallbackType type, size_t bytes);

#ifdef __cplusplus
}
#endif

#include <cushim/cufft_callbacks.h>

#ifndef __CUDACC__
cufftResult cufftXtSetCallback(cufftHandle plan, void **functions, cufftXtCallbackType type, void **infos)
    CUSHIM_LACKS(cufftXtSetCallback outside CUDA files);
#endif

CUSHIM_REFUSE_FUNCTION(cufftResult, cufftXtMalloc)
CUSHIM_REFUSE_FUNCTION(cufftResult, cufftXtSetJITCallback)
CUSHIM_REFUSE_FUNCTION(cufftResult, cufftXtSetGPUs)

#endif
