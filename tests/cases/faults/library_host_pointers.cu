// The libraries run kernels too, which fault on pageable memory.
// flags: -lcublas -lcufft -lcurand
#include "parts/apart.h"
#include <cublas_v2.h>
#include <cufft.h>
#include <curand.h>

float *pageable() { return (float *)calloc(1024, sizeof(float)); }
float *device() { return on_device<float>(1024); }

cublasHandle_t blas(cublasPointerMode_t mode = CUBLAS_POINTER_MODE_HOST)
{
    cublasHandle_t handle;
    cublasCreate(&handle);
    cublasSetPointerMode(handle, mode);
    return handle;
}

void multiply(float *a, float *c)
{
    float one = 1;
    cublasSgemm(blas(), CUBLAS_OP_N, CUBLAS_OP_N, 8, 8, 8, &one, a, 8, device(), 8, &one, c, 8);
}

void multiply_halves(float *a)
{
    float one = 1;
    cublasGemmEx(blas(), CUBLAS_OP_N, CUBLAS_OP_N, 8, 8, 8, &one, a, CUDA_R_16F, 8, device(), CUDA_R_16F, 8, &one, device(),
                 CUDA_R_32F, 8, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
}

void draw(float *out)
{
    curandGenerator_t generator;
    curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT);
    curandGenerateUniform(generator, out, 64);
}

void transform(float *data)
{
    cufftHandle plan;
    cufftPlan1d(&plan, 64, CUFFT_C2C, 1);
    printf("%d ", cufftExecC2C(plan, (cufftComplex *)data, (cufftComplex *)data, CUFFT_FORWARD));
}

#define TRY(...) apart(#__VA_ARGS__, [] { __VA_ARGS__; })

int main()
{
    TRY(multiply(device(), device()));
    TRY(multiply(pageable(), device()));
    TRY(multiply(device(), pageable()));
    TRY(multiply_halves(pageable()));
    TRY(cublasSdot(blas(), 8, device(), 1, device(), 1, pageable()));
    TRY(cublasSscal(blas(CUBLAS_POINTER_MODE_DEVICE), 8, pageable(), device(), 1));
    TRY(draw(pageable()));
    TRY(transform(device()));
    TRY(transform(pageable()));
}
