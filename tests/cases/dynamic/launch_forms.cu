// Launches from device code convert their arguments and pick among templates and overloads; copies keep stream order.
// flags: -rdc=true
#include <cstdio>
#include <memory>

struct Pair { char tag; double value; };

namespace inner {
__global__ void convert(int *out, float scale, long long wide, const int *maybe, Pair pair) {
    *out = int(scale * 2) + int(wide) + (maybe ? *maybe : 1000) + pair.tag + int(pair.value);
}
}
template <int N, class T> __global__ void named(T *out) { *out = N + sizeof(T); }
template <class T> __global__ void deduced(T *out, T value) { *out = value + blockDim.y; }
template <class T> __global__ void reads(const T *in, T *out, unsigned count) { *out = *in + count; }
__global__ void overloaded(int *out, int) { *out = 1; }
__global__ void overloaded(int *out, float) { *out = 2; }
__global__ void add(int *to, int amount) { *to += amount; }

template <class T> __device__ void from_function(T *out) { deduced<<<1, dim3(1, 3)>>>(out, T(40)); }

__global__ void parent(int *out) {
    inner::convert<<<1, 1>>>(out, 3, 'a', NULL, Pair{1, 20.5});
    named<7, int><<<1, 1>>>(out + 1);
    from_function(out + 2);
    overloaded<<<1, 1>>>(out + 3, 0);
    if (out) overloaded<<<1, 1>>>(out + 4, 0.f);
    else return;
    add<<<1, 1>>>(out + 5, 1);
    cudaMemcpyAsync(out + 6, out + 5, sizeof(int), cudaMemcpyDeviceToDevice);
    add<<<1, 1>>>(out + 6, 5);
    reads<int><<<1, 1>>>(out + 6, out + 7, 3);
}

using Owner = std::unique_ptr<int, decltype(&cudaFree)>;

int main() {
    int *out;
    cudaMallocManaged(&out, 8 * sizeof(int));
    Owner owner(out, cudaFree);
    parent<<<1, 1>>>(out);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    for (int i = 0; i < 8; i++) printf("%d\n", out[i]);
}
