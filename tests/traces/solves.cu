// Diagonal systems in every storage, whose coefficients and unknowns are far apart in size. Each unknown is its own
// only term, and the argument moves all of them by that share.
#include <cstdlib>
#include <cublas_v2.h>
#include <initializer_list>

constexpr int n = 4;
constexpr float diagonal[n] = {1e-6f, 1e6f, 1e-2f, 1e2f}, one = 1;

template <class T> static T *allocate(int count)
{
    T *memory;
    cudaMallocManaged(&memory, count * sizeof(T));
    cudaMemset(memory, 0, count * sizeof(T));
    cudaDeviceSynchronize();
    return memory;
}

static float *stored_at(std::initializer_list<int> places)
{
    float *matrix = allocate<float>(n * n);
    for (int i = 0; i < n; i++)
        matrix[places.begin()[i]] = diagonal[i];
    return matrix;
}

static float **table_of(float *matrix)
{
    float **table = allocate<float *>(1);
    *table = matrix;
    return table;
}

int main(int argc, char **argv)
{
    const auto right_side = [&] {
        float *b = allocate<float>(n);
        for (int i = 0; i < n; i++)
            b[i] = argc > 1 ? 1 + atof(argv[1]) : 1;
        return b;
    };
    const auto upper = CUBLAS_FILL_MODE_UPPER, lower = CUBLAS_FILL_MODE_LOWER;
    const auto plain = CUBLAS_OP_N;
    const auto stored = CUBLAS_DIAG_NON_UNIT;
    cublasHandle_t blas;
    cublasCreate(&blas);
    float *full = stored_at({0, 5, 10, 15});
    cublasStrsv(blas, upper, plain, stored, n, full, n, right_side(), -1);
    cublasStrsv(blas, lower, plain, CUBLAS_DIAG_UNIT, n, full, n, right_side(), 1);
    cublasStbsv(blas, upper, plain, stored, n, 1, stored_at({1, 4, 7, 10}), 3, right_side(), 1);
    cublasStbsv(blas, lower, plain, stored, n, 1, stored_at({0, 3, 6, 9}), 3, right_side(), 1);
    cublasStpsv(blas, upper, plain, stored, n, stored_at({0, 2, 5, 9}), right_side(), 1);
    cublasStpsv(blas, lower, plain, stored, n, stored_at({0, 4, 7, 9}), right_side(), 1);
    cublasStrsm(blas, CUBLAS_SIDE_LEFT, upper, plain, stored, n, 1, &one, full, n, right_side(), n);
    cublasStrsm(blas, CUBLAS_SIDE_RIGHT, lower, plain, stored, 1, n, &one, full, n, right_side(), 1);

    float **shuffled = table_of(stored_at({1, 6, 11, 12}));
    int *pivots = allocate<int>(n), info;
    cublasSgetrfBatched(blas, n, shuffled, n, pivots, allocate<int>(1), 1);
    for (cublasOperation_t operation : {plain, CUBLAS_OP_T})
        cublasSgetrsBatched(blas, operation, n, 1, shuffled, n, pivots, table_of(right_side()), n, &info, 1);
    return cudaDeviceSynchronize();
}
