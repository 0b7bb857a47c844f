// Library results whose first row, or first transform, is small beside the rest, and many of whose sums cancel.
// PLANT names a call, and changes only what leads to its small elements.
#include "plant.h"

#include <cublas_v2.h>
#include <cufft.h>
#include <curand.h>
#include <random>
#include <vector>

constexpr int n = 24, depth = 2048;
constexpr float huge = 0x1p24f, one = 1, zero = 0;

using Values = std::vector<float>;

static Values noise(int count, int seed = 0)
{
    std::mt19937 engine(seed);
    Values values(count);
    for (float &value : values)
        value = (int)engine() * 0x1p-31f;
    return values;
}

template <class T> static T *upload(const std::vector<T> &values)
{
    T *device;
    cudaMalloc(&device, values.size() * sizeof(T));
    cudaMemcpy(device, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
    return device;
}

static float *blank(int count)
{
    return upload(Values(count));
}

// All rows but the first are huge. Columns repeat after half the depth.
static float *lopsided(int columns, const char *call = "", int seed = 0)
{
    Values values = noise(n * columns, seed);
    for (int i = 0; i < n * columns; i++)
        values[i] *= i % n ? huge : 1;
    for (int i = n * depth / 2; i < n * columns; i++)
        values[i] = values[i - n * depth / 2];
    values[0] += 64 * planted(call);
    return upload(values);
}

// The first column's second half undoes its first, as does every other one's.
static float *cancelling(int columns)
{
    Values values = noise(depth * columns, 1);
    for (int column = 0; column < columns; column += 2) {
        values[column * depth] = 1;
        for (int row = 0; row < depth / 2; row++)
            values[column * depth + depth / 2 + row] = -values[column * depth + row];
    }
    return upload(values);
}

static void multiply(cublasHandle_t blas)
{
    const cublasOperation_t plain = CUBLAS_OP_N;
    const cuComplex twice = {0, -2}, none = {0, 0};
    const float cosine = 0.6f, sine = 0.8f;
    float *b = cancelling(n), product;
    cublasSgemm(blas, plain, plain, n, n, depth, &one, lopsided(depth, "cublasSgemm"), n, b, depth, &zero, blank(n * n),
                n);
    cublasGemmEx(blas, plain, plain, n, n, depth, &one, lopsided(depth, "cublasGemmEx"), CUDA_R_32F, n, b, CUDA_R_32F,
                 depth, &zero, blank(n * n), CUDA_R_32F, n, CUBLAS_COMPUTE_32F_FAST_TF32, CUBLAS_GEMM_DEFAULT);
    cublasSgemv(blas, plain, n, depth, &one, lopsided(depth, "cublasSgemv"), n, b, 1, &zero, blank(n), 1);
    cublasCgemv(blas, CUBLAS_OP_C, depth / 2, n, &twice, (cuComplex *)b, depth / 2,
                (cuComplex *)upload(Values(depth, 0.3f)), 1, &none, (cuComplex *)blank(2 * n), 1);
    cublasSdot(blas, depth, lopsided(depth), n, b, 1, &product);
    float *x = lopsided(n, "", 2);
    cublasSaxpy(blas, n * n, &sine, x, 1, lopsided(n, "cublasSaxpy"), 1);
    cublasSrot(blas, n * n, x, 1, lopsided(n, "cublasSrot"), 1, &cosine, &sine);
    cublasSgeam(blas, plain, plain, n, n, &sine, x, n, &cosine, lopsided(n, "cublasSgeam"), n, blank(n * n), n);
}

// The first unknown of a lower triangle depends on no other. Every other one of the rest is nearly zero.
static void solve(cublasHandle_t blas)
{
    Values a = noise(n * n), b(n);
    for (int column = 0; column < n; column++) {
        a[column * n] = 0;
        a[column * (n + 1)] = 4;
        for (int row = column; row < n; row++)
            b[row] += column % 2 ? a[column * n + row] * huge : 0;
    }
    const auto right_side = [&](const char *call) {
        b[0] = 1 + planted(call);
        return upload(b);
    };
    float *matrix = upload(a), **table = upload(std::vector{matrix});
    int info;
    cublasStrsv(blas, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, CUBLAS_DIAG_NON_UNIT, n, matrix, n,
                right_side("cublasStrsv"), 1);
    cublasStrsm(blas, CUBLAS_SIDE_RIGHT, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_T, CUBLAS_DIAG_NON_UNIT, 1, n, &one, matrix,
                n, right_side("cublasStrsm"), 1);
    cublasSgetrfBatched(blas, n, table, n, nullptr, upload(std::vector{0}), 1);
    cublasSgetrsBatched(blas, CUBLAS_OP_N, n, 1, table, n, nullptr,
                        upload(std::vector{right_side("cublasSgetrsBatched")}), n, &info, 1);
}

// The second signal is constant, so all but one of its frequencies cancel.
static void transform()
{
    constexpr int length = 1001;
    Values signals = noise(length);
    signals[0] += planted("cufftExecR2C");
    signals.resize(2 * length, 0.1f * huge);
    cufftHandle plan;
    cufftPlan1d(&plan, length, CUFFT_R2C, 2);
    cufftExecR2C(plan, upload(signals), (cufftComplex *)blank(2 * (length + 1)));
}

static void draw()
{
    curandGenerator_t generator;
    curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_XORWOW);
    curandGenerateNormal(generator, blank(n * n), n * n, 3, 5);
    curandGenerateLogNormal(generator, blank(n * n), n * n, 0, 8);
}

int main()
{
    cublasHandle_t blas;
    cublasCreate(&blas);
    multiply(blas);
    solve(blas);
    transform();
    draw();
    return cudaDeviceSynchronize();
}
