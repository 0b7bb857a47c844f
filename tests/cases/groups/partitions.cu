// Binary, labeled and run-time partitions, their collectives, invoke_one, and the grid's ranks.
#include "parts/digest.h"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

namespace cg = cooperative_groups;

enum { THREADS = 128, ROWS = 16 };
__managed__ unsigned results[ROWS][THREADS];
__managed__ unsigned invoked;

template <class Group> __device__ unsigned place(const Group &group)
{
    return group.meta_group_size() << 24 | group.meta_group_rank() << 16 | group.size() << 8 | group.thread_rank();
}

__device__ unsigned place_in_untyped(cg::thread_block_tile<8> tile)
{
    return place(tile);
}

__global__ void partition()
{
    cg::grid_group grid = cg::this_grid();
    cg::thread_block block = cg::this_thread_block();
    unsigned t = grid.thread_rank(), x = scramble(t);
    auto warp = cg::tiled_partition<32>(block);
    auto sixteen = cg::tiled_partition<16>(block);
    cg::coalesced_group odd = cg::binary_partition(warp, x & 1);
    cg::coalesced_group alike = cg::labeled_partition(sixteen, x % 3);
    cg::coalesced_group four = cg::tiled_partition(odd, 4);
    cg::thread_group two = cg::tiled_partition(cg::tiled_partition(block, 8), 2);
    int agreed;
    results[0][t] = place(odd);
    results[1][t] = place(alike);
    results[2][t] = place(four);
    results[3][t] = place(cg::binary_partition(alike, true)) + place(cg::tiled_partition(alike, 32));
    results[4][t] = place_in_untyped(cg::tiled_partition<8>(sixteen)) + two.size() * 64 + two.thread_rank() * 16;
    results[5][t] = odd.shfl(x, 2) + 3 * odd.shfl_up(x, 3) + 5 * odd.shfl_down(x, 2);
    results[6][t] = odd.ballot(x & 2) << 2 | four.any(x & 4) << 1 | four.all(x & 12);
    results[7][t] = odd.match_any(x % 5) + odd.match_all(x & 1, agreed);
    results[8][t] = sixteen.match_all(t / 16, agreed) + agreed + sixteen.shfl(make_uint3(x, t, 1), 19).x;
    results[9][t] = cg::reduce(alike, x, cg::greater<unsigned>()) + cg::reduce(four, x, cg::bit_or<unsigned>());
    results[10][t] = cg::inclusive_scan(odd, x) + cg::exclusive_scan(alike, x, cg::less<unsigned>());
    results[11][t] = cg::invoke_one_broadcast(odd, [](unsigned size) { return 2 * size; }, odd.size());
    results[12][t] = grid.block_rank() << 16 | grid.thread_index().y << 8 | grid.dim_threads().y << 1 | grid.is_valid();
    results[13][t] = cg::this_thread().size() + cg::group_size(warp) + cg::thread_rank(sixteen);
    results[14][t] = place(cg::tiled_partition<4>(cg::tiled_partition<64>(block)));
    results[15][t] = cg::tiled_partition<64>(block).any(t == 70) + 2 * cg::tiled_partition<64>(block).all(t != 3);
    cg::invoke_one(block, [] { atomicAdd(&invoked, 1000); });
    cg::invoke_one(sixteen, [] { atomicAdd(&invoked, 1); });
    block.barrier_wait(block.barrier_arrive());
}

int main()
{
    const char *names[ROWS] = {"binary", "labeled", "tiled",  "undivided", "untyped", "shuffles",
                               "votes",  "matches", "tile",   "reduce",    "scans",   "broadcast",
                               "grid",   "free",    "nested", "wide votes"};
    partition<<<dim3(1, 2), dim3(8, 4, 2)>>>();
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    for (int row = 0; row < ROWS; row++)
        show(names[row], results[row], sizeof results[row]);
    printf("invoked: %u\n", invoked);
}
