// Reductions with built-in operators, functors, device lambdas and a struct as the accumulated value.
// engines: simd fiber

// flags: --extended-lambda
#include <cstdio>
#include <thrust/count.h>
#include <thrust/device_vector.h>
#include <thrust/extrema.h>
#include <thrust/inner_product.h>
#include <thrust/reduce.h>
#include <thrust/tabulate.h>
#include <thrust/transform_reduce.h>

struct Summary {
    int low, high;
    long long squares;
};

struct Lift {
    __host__ __device__ Summary operator()(int x) const { return {x, x, (long long)x * x}; }
};

struct Merge {
    __host__ __device__ Summary operator()(Summary a, Summary b) const {
        return {a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high, a.squares + b.squares};
    }
};

int main() {
    thrust::device_vector<int> v(20011);
    int modulus = 1009;
    thrust::tabulate(v.begin(), v.end(), [=] __host__ __device__(int i) { return (i * 37 + 11) % modulus - 400; });

    printf("sum %d\n", thrust::reduce(v.begin(), v.end()));
    printf("sum as double %.1f\n", thrust::reduce(v.begin(), v.end(), 0.5));
    printf("empty %d\n", thrust::reduce(v.begin(), v.begin(), 17));
    printf("xor %d\n", thrust::reduce(v.begin(), v.end(), 0, cuda::std::bit_xor<int>()));
    Summary s = thrust::transform_reduce(v.begin(), v.end(), Lift(), Summary{9999, -9999, 0}, Merge());
    printf("low %d, high %d, squares %lld\n", s.low, s.high, s.squares);
    printf("lagged product %lld\n", thrust::inner_product(v.begin() + 1, v.end(), v.begin(), 0ll));
    printf("negatives %d\n", (int)thrust::count_if(v.begin(), v.end(), [] __host__ __device__(int x) { return x < 0; }));
    printf("first maximum at %d\n", (int)(thrust::max_element(v.begin(), v.end()) - v.begin()));

    thrust::device_vector<int> keys = {1, 1, 4, 4, 4, 2, 1, 1}, groups(8), sums(8);
    auto ends = thrust::reduce_by_key(keys.begin(), keys.end(), v.begin(), groups.begin(), sums.begin());
    for (int i = 0; i < ends.first - groups.begin(); i++) printf("key %d: %d\n", (int)groups[i], (int)sums[i]);
}
