// Each point's nearest centre: every thread walks a row of its own, whose length only the host knows.
#include "bench.h"

#ifndef BENCH_OPENCL
__global__ void nearest(const float *__restrict__ points, const float *__restrict__ centres,
                        float *__restrict__ squares, int n, int clusters, int dimensions)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float least = INFINITY;
    for (int k = 0; k < clusters; k++) {
        float square = 0;
        for (int d = 0; d < dimensions; d++) {
            float gap = points[i * dimensions + d] - centres[k * dimensions + d];
            square += gap * gap;
        }
        least = fminf(least, square);
    }
    squares[i] = least;
}
#endif

int main()
{
    const int n = 150'000, clusters = 16, dimensions = 16;
    auto cloud = table(n * dimensions, noise), means = table(clusters * dimensions, [](int i) { return noise(~i); });
    float *points = device_copy(cloud), *centres = device_copy(means), *squares = device_zeros<float>(n);
    measure([&] { LAUNCH(nearest, blocks(n, 256), 256, points, centres, squares, n, clusters, dimensions); });
    auto least_square = [&](int i) {
        double least = INFINITY;
        for (int k = 0; k < clusters; k++) {
            double square = 0;
            for (int d = 0; d < dimensions; d++)
                square += std::pow(cloud[i * dimensions + d] - means[k * dimensions + d], 2);
            least = std::min(least, square);
        }
        return least;
    };
    verify(squares, n, least_square, 1e-5);
}
