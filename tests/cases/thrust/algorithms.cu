// Thrust beyond sorts and scans: merges, sets, selection, keyed sums, fancy iterators, lambdas, complex and random.
// flags: --extended-lambda
// engines: simd fiber

#include <thrust/adjacent_difference.h>
#include <thrust/complex.h>
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/find.h>
#include <thrust/gather.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/merge.h>
#include <thrust/partition.h>
#include <thrust/random.h>
#include <thrust/set_operations.h>
#include <thrust/sort.h>
#include <thrust/transform_reduce.h>
#include <thrust/unique.h>

#include <algorithm>

#include "parts/summary.h"

using Ints = thrust::device_vector<int>;
using thrust::placeholders::_1;
constexpr int n = 20000;

Ints sorted_noise(int limit, unsigned seed) {
    std::vector<int> values = noise(n, limit, seed);
    std::sort(values.begin(), values.end());
    return Ints(values.begin(), values.end());
}

void show(const char *name, Ints &values, Ints::iterator end) { summarize(name, values.data().get(), end - values.begin()); }

struct Draw {
    __device__ int operator()(int index) const {
        thrust::default_random_engine engine(7);
        engine.discard(index);
        return thrust::uniform_int_distribution<int>(0, n - 1)(engine);
    }
};

__global__ void sort_rows(int *rows) { thrust::sort(thrust::seq, rows + 8 * threadIdx.x, rows + 8 * threadIdx.x + 8, thrust::greater<int>()); }

int main() {
    Ints a = sorted_noise(9000, 1), b = sorted_noise(30000, 2), out(2 * n), sums(n), draws(n);
    show("merge", out, thrust::merge(a.begin(), a.end(), b.begin(), b.end(), out.begin()));
    show("intersection", out, thrust::set_intersection(a.begin(), a.end(), b.begin(), b.end(), out.begin()));
    show("unique", out, thrust::unique_copy(a.begin(), a.end(), out.begin()));
    show("differences", out, thrust::adjacent_difference(b.begin(), b.end(), out.begin()));
    show("sums by key", sums, thrust::reduce_by_key(a.begin(), a.end(), b.begin(), out.begin(), sums.begin()).second);

    cudaStream_t stream;
    cudaStreamCreate(&stream);
    auto indices = thrust::make_counting_iterator(0);
    show("random", draws, thrust::transform(thrust::cuda::par.on(stream), indices, indices + n, draws.begin(), Draw()));
    show("gather", out, thrust::gather(draws.begin(), draws.end(), b.begin(), out.begin()));
    int modulus = 7;
    show("select", out, thrust::copy_if(draws.begin(), draws.end(), out.begin(), [=] __device__(int x) { return x % modulus == 3; }));
    printf("found at %d\n", (int)(thrust::find_if(b.begin(), b.end(), _1 > 12345) - b.begin()));

    auto pairs = thrust::make_zip_iterator(thrust::make_tuple(a.begin(), b.begin()));
    thrust::for_each(pairs, pairs + n, [] __device__(thrust::tuple<int &, int &> pair) { thrust::get<0>(pair) ^= thrust::get<1>(pair); });
    show("zip", a, a.end());

    using Complex = thrust::complex<double>;
    auto square = [] __host__ __device__(int x) { return Complex(x % 10, x % 7) * Complex(x % 10, x % 7); };
    Complex total = thrust::transform_reduce(draws.begin(), draws.end(), square, Complex(), thrust::plus<Complex>());
    printf("complex %.1f %.1f\n", total.real(), total.imag());

    sort_rows<<<1, 64>>>(draws.data().get());
    show("sorts within threads", draws, draws.end());
    try {
        thrust::device_vector<char> huge(1ull << 46);
    } catch (const std::bad_alloc &) {
        puts("bad_alloc");
    }
}
