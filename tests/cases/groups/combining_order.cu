// Sums that round and an operator that does not commute show the order in which reductions and scans combine.
#include "parts/digest.h"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

namespace cg = cooperative_groups;

enum { THREADS = 256 };
__managed__ unsigned results[THREADS][5];

struct Lopsided {
    __device__ unsigned operator()(unsigned left, unsigned right) const
    {
        return left * 31 + right;
    }
};

template <class Group> __device__ void combine(const Group &group)
{
    unsigned x = scramble(threadIdx.x), *result = results[threadIdx.x];
    float rounds = __fdiv_rn(x, 7.0f);
    result[0] = __float_as_uint(cg::reduce(group, rounds, cg::plus<float>()));
    result[1] = __float_as_uint(cg::inclusive_scan(group, rounds));
    result[2] = __float_as_uint(cg::exclusive_scan(group, rounds));
    result[3] = cg::inclusive_scan(group, x, Lopsided());
    result[4] = cg::exclusive_scan(group, x, Lopsided());
}

template <int Size> __global__ void in_tiles()
{
    combine(cg::tiled_partition<Size>(cg::this_thread_block()));
}

__global__ void in_partitions(unsigned labels)
{
    combine(cg::labeled_partition(cg::tiled_partition<32>(cg::this_thread_block()), scramble(~threadIdx.x) % labels));
}

static void report(const char *name)
{
    cudaDeviceSynchronize();
    show(name, results, sizeof results);
}

int main()
{
    in_tiles<1><<<1, THREADS>>>();
    report("1");
    in_tiles<8><<<1, THREADS>>>();
    report("8");
    in_tiles<32><<<1, THREADS>>>();
    report("32");
    in_tiles<64><<<1, THREADS>>>();
    report("64");
    in_tiles<256><<<1, THREADS>>>();
    report("256");
    in_partitions<<<1, THREADS>>>(1);
    report("whole warps");
    in_partitions<<<1, THREADS>>>(3);
    report("scattered lanes");
    printf("%s\n", cudaGetErrorName(cudaGetLastError()));
}
