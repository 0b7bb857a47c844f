// Prints each of a case's EXPRESSIONS to three digits at zeros, poles, infinities and the edges of domains.
// The operands are floats a and b, and doubles x and y of the same values.
#include <cmath>
#include <cstdio>
#include <vector>

constexpr int COUNT = 20;

__global__ void evaluate(const float2 *in, double *out)
{
    [[maybe_unused]] float a = in[threadIdx.x].x, b = in[threadIdx.x].y;
    [[maybe_unused]] double x = a, y = b;
    out += threadIdx.x;
#define X(...) *out = (__VA_ARGS__), out += COUNT;
    EXPRESSIONS
#undef X
}

int main()
{
    const float inf = INFINITY, nan = NAN;
    const float2 host[COUNT] = {{0, 0},     {-0.F, -3},   {0, -0.F},   {1, nan},     {-1, inf},   {2, -inf}, {-2, 3},
                                {-3, 2},    {0.5F, -2},   {-0.5F, 0.5F}, {0.3F, 0},  {1.7F, 9},   {7, 1e38F}, {-13, -1},
                                {99, -99},  {1e-40F, 1},  {inf, -inf}, {-inf, 3},    {nan, 0},    {nan, inf}};
#define X(...) #__VA_ARGS__,
    const std::vector<const char *> names = {EXPRESSIONS};
    std::vector<double> results(names.size() * COUNT);
    float2 *in;
    double *out;
    cudaMalloc(&in, sizeof host);
    cudaMalloc(&out, results.size() * sizeof *out);
    cudaMemcpy(in, host, sizeof host, cudaMemcpyHostToDevice);
    evaluate<<<1, COUNT>>>(in, out);
    cudaError_t status = cudaMemcpy(results.data(), out, results.size() * sizeof *out, cudaMemcpyDeviceToHost);
    for (size_t i = 0; i < results.size(); i++) {
        if (i % COUNT == 0)
            printf("%s:", names[i / COUNT]);
        printf(std::isnan(results[i]) ? " nan" : " %.3g", results[i]);
        if (i % COUNT == COUNT - 1)
            printf("\n");
    }
    return status;
}
