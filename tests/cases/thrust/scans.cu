// Scans over several tiles: inclusive, exclusive in place, by key, and with an operator that does not commute.
// engines: simd fiber

#include <cstdio>
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/scan.h>

constexpr int n = 30000;

struct LastNonZero {
    __host__ __device__ int operator()(int a, int b) const { return b ? b : a; }
};

void summarize(const char *name, const thrust::host_vector<int> &v) {
    unsigned hash = 0;
    for (int value : v) hash = hash * 31 + value;
    printf("%s: %d %d %d ... %d ... %d, hash %08x\n", name, v[0], v[1], v[2], v[n / 2], v[n - 1], hash);
}

int main() {
    thrust::host_vector<int> values(n), segments(n), sparse(n);
    for (int i = 0; i < n; i++) {
        values[i] = i * 7 % 13 - 4;
        segments[i] = i / 777;
        sparse[i] = i % 9001 == 2 ? n - i : 0;
    }
    thrust::device_vector<int> in = values, keys = segments, out(n);

    thrust::inclusive_scan(in.begin(), in.end(), out.begin());
    summarize("inclusive", out);
    thrust::inclusive_scan_by_key(keys.begin(), keys.end(), in.begin(), out.begin());
    summarize("inclusive by key", out);
    thrust::exclusive_scan_by_key(keys.begin(), keys.end(), in.begin(), out.begin(), 5);
    summarize("exclusive by key", out);
    thrust::exclusive_scan(in.begin(), in.end(), in.begin(), 100);
    summarize("exclusive in place", in);
    in = sparse;
    thrust::inclusive_scan(in.begin(), in.end(), out.begin(), LastNonZero());
    summarize("fill forward", out);
}
