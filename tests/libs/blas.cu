// cuBLAS and cuBLASLt against plain loops.
#include "support.cuh"

#include <cublasLt.h>
#include <cublas_v2.h>
#include <cuda_fp8.h>

constexpr int n = 4;
constexpr cublasOperation_t plain = CUBLAS_OP_N;
static cublasHandle_t handle;

template <class T> static double product(const T *a, const T *b, int row, int column)
{
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += double(a[i * n + row]) * double(b[column * n + i]);
    return sum;
}

static void vectors()
{
    Array<double> x, y;
    double dot = 0, got = 0;
    for (int i = 0; i < n; i++)
        dot += x[2 * i] * y[n - 1 - i];
    REQUIRE(cublasDdot(handle, n, x, 2, y, -1, &got) == 0 && got == dot);
    REQUIRE(cublasDotEx(handle, n, x, CUDA_R_64F, 2, y, CUDA_R_64F, -1, &got, CUDA_R_64F, CUDA_R_64F) == 0);
    REQUIRE(got == dot);
    int place = 0;
    x[2] = -9;
    REQUIRE(cublasIdamax(handle, n, x, 1, &place) == 0 && place == 3);
    cuDoubleComplex *pairs = (cuDoubleComplex *)x.data, norm;
    REQUIRE(cublasZdotc(handle, n, pairs, 1, pairs, 1, &norm) == 0 && cublasDznrm2(handle, n, pairs, 1, &got) == 0);
    REQUIRE(near({norm.x, norm.y}, got * got));
}

static void triangles()
{
    Array<double> a, b, c;
    const double one = 1, zero = 0;
    SUCCEEDS(cublasDgemv(handle, plain, n, n, &one, a, n, b, 1, &zero, c, 1));
    REQUIRE(c[1] == product<double>(a, b, 1, 0));
    REQUIRE(cublasDgemv(handle, plain, n, n, &one, a, n - 1, b, 1, &zero, c, 1) == CUBLAS_STATUS_INVALID_VALUE);
    SUCCEEDS(cublasDtrmm(handle, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_LOWER, plain, CUBLAS_DIAG_UNIT, n, n, &one, a, n, b,
                         n, c, n));
    REQUIRE(c[1] == a[1] * b[0] + b[1]);
    SUCCEEDS(
        cublasDtrsm(handle, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_LOWER, plain, CUBLAS_DIAG_UNIT, n, n, &one, a, n, c, n));
    for (int i = 0; i < n * n; i++)
        REQUIRE(near(c[i], b[i]));
    SUCCEEDS(cublasDgeam(handle, CUBLAS_OP_T, plain, n, n, &one, a, n, &one, b, n, c, n));
    REQUIRE(c[1] == a[n] + b[1]);
}

static void factors()
{
    Array<double> a, lu, inverse, transposed;
    Array<int> pivots, info;
    double **table;
    cudaMallocManaged(&table, 3 * sizeof *table);
    table[0] = lu, table[1] = inverse, table[2] = transposed;
    for (int i = 0; i < n * n; i++) {
        lu[i] = a[i] += i / n == (i + 1) % n ? 20 : 0;
        transposed[i] = i / n == i % n;
    }
    SUCCEEDS(cublasDgetrfBatched(handle, n, table, n, pivots, info, 1));
    REQUIRE(info[0] == 0 && pivots[0] == n);
    SUCCEEDS(cublasDgetriBatched(handle, n, table, n, pivots, table + 1, n, info, 1));
    SUCCEEDS(cublasDgetrsBatched(handle, CUBLAS_OP_T, n, n, table, n, pivots, table + 2, n, info, 1));
    for (int i = 0; i < n * n; i++) {
        REQUIRE(near(product<double>(a, inverse, i % n, i / n), i % n == i / n));
        REQUIRE(near(transposed[i], inverse[i % n * n + i / n]));
    }
    cudaFree(table);
}

static void mixed_types()
{
    Array<half> a, b;
    Array<float> c, bias;
    const float two = 2, zero = 0;
    SUCCEEDS(cublasGemmEx(handle, plain, plain, n, n, n, &two, a, CUDA_R_16F, n, b, CUDA_R_16F, n, &zero, c, CUDA_R_32F,
                          n, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
    for (int i = 0; i < n * n; i++)
        REQUIRE(c[i] == 2 * product<half>(a, b, i % n, i / n));

    cublasLtHandle_t lt;
    cublasLtMatmulDesc_t matmul;
    cublasLtMatrixLayout_t in, out;
    const cublasLtEpilogue_t epilogue = CUBLASLT_EPILOGUE_RELU_BIAS;
    const cublasLtOrder_t by_rows = CUBLASLT_ORDER_ROW;
    cublasLtCreate(&lt);
    cublasLtMatmulDescCreate(&matmul, CUBLAS_COMPUTE_32F, CUDA_R_32F);
    cublasLtMatmulDescSetAttribute(matmul, CUBLASLT_MATMUL_DESC_EPILOGUE, &epilogue, sizeof epilogue);
    cublasLtMatmulDescSetAttribute(matmul, CUBLASLT_MATMUL_DESC_BIAS_POINTER, &bias.data, sizeof bias.data);
    cublasLtMatrixLayoutCreate(&in, CUDA_R_16F, n, n, n);
    cublasLtMatrixLayoutCreate(&out, CUDA_R_32F, n, n, n);
    cublasLtMatrixLayoutSetAttribute(out, CUBLASLT_MATRIX_LAYOUT_ORDER, &by_rows, sizeof by_rows);
    SUCCEEDS(cublasLtMatmul(lt, matmul, &two, a, in, b, in, &zero, c, out, c, out, nullptr, nullptr, 0, 0));
    for (int i = 0; i < n * n; i++)
        REQUIRE(c[i] == std::fmax(2 * product<half>(a, b, i / n, i % n) + bias[i / n], 0.0));
    cublasLtMatrixLayoutDestroy(in);
    cublasLtMatrixLayoutDestroy(out);
    cublasLtMatmulDescDestroy(matmul);
    cublasLtDestroy(lt);
}

static void scaled_bytes()
{
    Array<__nv_fp8_e4m3> a, b, d;
    Array<float> scales;
    const float one = 1, zero = 0, *half_scale = scales, *largest = scales + 1;
    scales[0] = 0.5;
    cublasLtMatmulDescOpaque_t matmul;
    cublasLtMatrixLayoutOpaque_t bytes, halves;
    cublasLtMatmulDescInit(&matmul, CUBLAS_COMPUTE_32F, CUDA_R_32F);
    for (auto scale : {CUBLASLT_MATMUL_DESC_A_SCALE_POINTER, CUBLASLT_MATMUL_DESC_D_SCALE_POINTER})
        cublasLtMatmulDescSetAttribute(&matmul, scale, &half_scale, sizeof half_scale);
    cublasLtMatmulDescSetAttribute(&matmul, CUBLASLT_MATMUL_DESC_AMAX_D_POINTER, &largest, sizeof largest);
    cublasLtMatrixLayoutInit(&bytes, CUDA_R_8F_E4M3, n, n, n);
    cublasLtMatrixLayoutInit(&halves, CUDA_R_16BF, n, n, n);
    SUCCEEDS(cublasLtMatmul(cublasLtHandle_t(handle), &matmul, &one, a, &bytes, b, &bytes, &zero, nullptr, &halves, d,
                            &bytes, nullptr, nullptr, 0, 0));
    double wanted = 0;
    for (int i = 0; i < n * n; i++) {
        double scaled = product<__nv_fp8_e4m3>(a, b, i % n, i / n) / 2;
        REQUIRE(float(d[i]) == float(__nv_fp8_e4m3(scaled / 2)));
        wanted = std::fmax(wanted, std::fabs(scaled));
    }
    REQUIRE(*largest == wanted);
}

// A scalar on the host is read at the call, and one on the device at each replay.
static void capture()
{
    Array<float> x, on_device;
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t replay;
    cudaStreamCreate(&stream);
    cublasSetStream(handle, stream);
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    float on_host = 2;
    cublasSscal(handle, 1, &on_host, x, 1);
    cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE);
    cublasSscal(handle, 1, on_device, x, 1);
    SUCCEEDS(cudaStreamEndCapture(stream, &graph));
    cudaGraphInstantiate(&replay, graph, 0);
    cudaGraphDestroy(graph);
    x[0] = on_host = 1;
    for (float factor : {3, 5}) {
        on_device[0] = factor;
        SUCCEEDS(cudaGraphLaunch(replay, stream));
    }
    REQUIRE(x[0] == 2 * 3 * 2 * 5);
    cudaGraphExecDestroy(replay);
    cublasSetStream(handle, 0);
    cudaStreamDestroy(stream);
}

__global__ void count_zeros(const float *values, int *count)
{
    if (values[threadIdx.x] == 0)
        atomicAdd(count, 1);
}

// Under --check, only the library's word tells a zero that it wrote from memory that nothing wrote.
static void zeros_count_as_written()
{
    Array<float> zeros;
    Array<int> count;
    float *fresh;
    zeros[0] = zeros[1] = count[0] = 0;
    cudaMalloc(&fresh, 2 * sizeof *fresh);
    SUCCEEDS(cublasScopy(handle, 2, zeros, 1, fresh, 1));
    count_zeros<<<1, 2>>>(fresh, count);
    SUCCEEDS(cudaFree(fresh));
    REQUIRE(count[0] == 2);
}

static void wide_integers()
{
    Array<float> x, y;
    x[0] = 1, x[1] = -7, x[2] = 3;
    int64_t place = -1;
    SUCCEEDS(cublasIsamax_64(handle, 3, x, 1, &place));
    REQUIRE(place == 2);
    const float one = 1, zero = 0;
    SUCCEEDS(cublasGemmEx_64(handle, CUBLAS_OP_T, CUBLAS_OP_N, 1, 1, 3, &one, x, CUDA_R_32F, 3, x, CUDA_R_32F, 3, &zero,
                             y, CUDA_R_32F, 1, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
    REQUIRE(y[0] == 59);
    // Cut to 32 bits, this would be 3.
    const int64_t huge = 3 + (1LL << 32);
    REQUIRE(cublasScopy_64(handle, huge, x, 1, y, 1) == CUBLAS_STATUS_NOT_SUPPORTED);
    REQUIRE(cublasSetVector_64(huge, sizeof(float), x, 1, y, 1) == CUBLAS_STATUS_NOT_SUPPORTED);
}

int main()
{
    SUCCEEDS(cublasCreate(&handle));
    vectors();
    triangles();
    factors();
    mixed_types();
    scaled_bytes();
    wide_integers();
    zeros_count_as_written();
    capture();
    SUCCEEDS(cublasDestroy(handle));
}
