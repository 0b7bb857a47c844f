// device_vector's construction, element references, growth, insertion, erasure, comparison and allocation failure.
// engines: simd fiber

#include <cstdio>
#include <new>
#include <thrust/device_vector.h>
#include <thrust/fill.h>
#include <thrust/host_vector.h>
#include <thrust/sequence.h>
#include <vector>

__global__ void square(int *data) { data[threadIdx.x] *= data[threadIdx.x]; }

void print(const char *name, const thrust::host_vector<int> &values) {
    printf("%s (%zu):", name, values.size());
    for (int value : values) printf(" %d", value);
    printf("\n");
}

int main() {
    thrust::device_vector<int> v(6);
    print("fresh", v);
    thrust::sequence(v.begin(), v.end(), -4, 3);
    v[1] = 20;
    v[2] += v[5];
    print("sequence", v);
    v.push_back(7);
    v.resize(9, -1);
    print("grown", v);

    std::vector<int> extra = {31, 32, 33};
    v.insert(v.begin() + 2, extra.begin(), extra.end());
    v.erase(v.begin() + 6, v.begin() + 8);
    print("edited", v);

    thrust::device_vector<int> copy = v;
    printf("equal %d\n", copy == v);
    square<<<1, v.size()>>>(thrust::raw_pointer_cast(v.data()));
    printf("equal %d, front %d, back %d\n", copy == v, (int)v.front(), (int)v.back());
    thrust::fill_n(thrust::device_pointer_cast(thrust::raw_pointer_cast(v.data()) + 1), 2, 5);
    copy.swap(v);
    print("swapped", copy);

    try {
        thrust::device_vector<int> absurd(1ull << 48);
        printf("allocated %zu\n", absurd.size());
    } catch (const std::bad_alloc &) {
        printf("bad_alloc\n");
    }
}
