/* cufftXt.h: cuFFT's extensions, of which cushim has the plans that take element types. */
#ifndef _CUFFTXT_H_
#define _CUFFTXT_H_

#include <cufft.h>

#ifdef __cplusplus
extern "C" {
#endif

cufftResult cufftXtMakePlanMany(cufftHandle plan, int rank, long long *n, long long *in_sizes, long long in_stride,
                                long long in_distance, cudaDataType in_type, long long *out_sizes, long long out_stride,
                                long long out_distance, cudaDataType out_type, long long batches,
                                size_t *workspace_bytes, cudaDataType execution);
cufftResult cufftXtExec(cufftHandle plan, void *in, void *out, int direction);

#ifdef __cplusplus
}
#endif

CUSHIM_REFUSE_FUNCTION(cufftResult, cufftXtMalloc)
CUSHIM_REFUSE_FUNCTION(cufftResult, cufftXtSetCallback)
CUSHIM_REFUSE_FUNCTION(cufftResult, cufftXtSetGPUs)

#endif
