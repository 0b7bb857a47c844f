// What warp functions give when the lane that they name has exited, or never existed.
#include <cstdio>
#include <initializer_list>

__managed__ unsigned results[8][32];

__global__ void ask_absent_lanes(int staying)
{
    int lane = threadIdx.x, agreed;
    unsigned value = 100 + lane;
    if (lane >= staying)
        return;
    results[0][lane] = __shfl_sync(~0u, value, 31);
    results[1][lane] = __shfl_down_sync(~0u, value, 4);
    results[2][lane] = __shfl_xor_sync(~0u, value, 2);
    results[3][lane] = __match_all_sync(~0u, staying, &agreed);
    results[4][lane] = agreed + 2 * __all_sync(~0u, 1) + 4 * __uni_sync(~0u, lane < 9) + 8 * __uni_sync(~0u, lane < 2);
    results[5][lane] = __match_any_sync(~0u, lane % 2);
    results[6][lane] = __reduce_add_sync(~0u, value);
    results[7][lane] = __reduce_min_sync(~0u, value);
}

int main()
{
    const char *names[] = {"last", "down", "xor", "match all", "votes", "match any", "sum", "least"};
    for (int threads : {6, 32}) {
        ask_absent_lanes<<<1, threads>>>(6);
        printf("6 of %d threads: %s\n", threads, cudaGetErrorName(cudaDeviceSynchronize()));
        for (int row = 0; row < 8; row++) {
            printf("%s:", names[row]);
            for (int lane = 0; lane < 6; lane++)
                printf(" %u", results[row][lane]);
            printf("\n");
        }
    }
}
