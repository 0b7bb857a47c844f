/* version.c: the libraries' answers about the parts of their version numbers. */
#include <cublasLt.h>
#include <cufft.h>
#include <curand.h>

#define GET_PROPERTY(Status, library, LIBRARY, invalid)                                                                \
    Status library##GetProperty(libraryPropertyType part, int *value)                                                  \
    {                                                                                                                  \
        if (!value || (unsigned)part > PATCH_LEVEL)                                                                    \
            return invalid;                                                                                            \
        *value = (int[]){LIBRARY##_VER_MAJOR, LIBRARY##_VER_MINOR, LIBRARY##_VER_PATCH}[part];                         \
        return 0;                                                                                                      \
    }

GET_PROPERTY(cublasStatus_t, cublas, CUBLAS, CUBLAS_STATUS_INVALID_VALUE)
GET_PROPERTY(cublasStatus_t, cublasLt, CUBLAS, CUBLAS_STATUS_INVALID_VALUE)
GET_PROPERTY(cufftResult, cufft, CUFFT, CUFFT_INVALID_TYPE)
GET_PROPERTY(curandStatus_t, curand, CURAND, CURAND_STATUS_OUT_OF_RANGE)

size_t cublasGetCudartVersion(void)
{
    return CUDART_VERSION;
}

size_t cublasLtGetCudartVersion(void)
{
    return CUDART_VERSION;
}
