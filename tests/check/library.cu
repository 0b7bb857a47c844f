// The checker does not follow a library's accesses, so those must fault as they do without it.
#include <cstdio>
#include <curand.h>

static void fill(curandGenerator_t generator, float *numbers)
{
    curandGenerateUniform(generator, numbers, 64);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
}

int main()
{
    static float pageable[64];
    float *on_device;
    cudaMalloc(&on_device, sizeof pageable);
    curandGenerator_t generator;
    curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT);
    fill(generator, on_device);
    fill(generator, pageable);
}
