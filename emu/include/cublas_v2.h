/* cublas_v2.h: cuBLAS, as programs include it. */
#ifndef CUBLAS_V2_H_
#define CUBLAS_V2_H_

#include <cublas_api.h>

#endif
