/* cublas_v2.h: cuBLAS, as programs include it. */
#ifndef CUBLAS_V2_H_
#define CUBLAS_V2_H_

#include <cublas_api.h>

#define cublasCreate_v2 cublasCreate
#define cublasDestroy_v2 cublasDestroy
#define cublasSetStream_v2 cublasSetStream
#define cublasGetStream_v2 cublasGetStream
#define cublasSetPointerMode_v2 cublasSetPointerMode
#define cublasGetPointerMode_v2 cublasGetPointerMode

#endif
