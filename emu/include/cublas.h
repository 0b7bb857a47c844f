/* cublas.h: refused by name, so that no copy of NVIDIA's is found instead. */
#error "cushim lacks the cuBLAS API without handles (cublas.h); use cublas_v2.h"
