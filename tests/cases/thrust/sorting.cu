// Radix and merge sorts, stable sorting by key and vectorised search, on inputs that span several blocks.
// engines: simd fiber

#include <cstdio>
#include <thrust/binary_search.h>
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>

struct ByLastDigit {
    __host__ __device__ bool operator()(int a, int b) const { return (a + 1000) % 10 < (b + 1000) % 10; }
};

void summarize(const char *name, const thrust::host_vector<int> &v) {
    unsigned hash = 0;
    for (int value : v) hash = hash * 31 + value;
    printf("%s: %d %d %d ... %d, hash %08x\n", name, v[0], v[1], v[2], v.back(), hash);
}

int main() {
    constexpr int n = 12000;
    thrust::host_vector<int> input(n);
    unsigned state = 1;
    for (int &value : input) value = (int)((state = state * 1664525u + 1013904223u) >> 22) - 500;

    thrust::device_vector<int> keys = input, positions(n);
    thrust::sort(keys.begin(), keys.end());
    summarize("ascending", keys);
    thrust::device_vector<int> probes = {-501, 0, 250, 9999}, found(4);
    thrust::lower_bound(keys.begin(), keys.end(), probes.begin(), probes.end(), found.begin());
    summarize("lower bounds", found);

    keys = input;
    thrust::sequence(positions.begin(), positions.end());
    thrust::stable_sort_by_key(keys.begin(), keys.end(), positions.begin(), cuda::std::greater<int>());
    summarize("descending", keys);
    summarize("their positions", positions);

    keys = input;
    thrust::stable_sort(keys.begin(), keys.end(), ByLastDigit());
    summarize("by last digit", keys);

    thrust::device_vector<float> reals = {2.5f, -1.0f, 1e20f, -7.25f, 0.125f};
    thrust::device_vector<char> letters = {'a', 'b', 'c', 'd', 'e'};
    thrust::sort_by_key(reals.begin(), reals.end(), letters.begin());
    for (int i = 0; i < 5; i++) printf("%g %c\n", (float)reals[i], (char)letters[i]);
}
