// nvcc's own -D and -U come after those that -Xcompiler carries, wherever they stand.
// flags: -w -DFIRST=1 -USECOND -Xcompiler -DFIRST=2,-DSECOND,-DTHIRD=3
#include <cstdio>

#ifndef SECOND
#define SECOND 0
#endif

__global__ void show() { printf("device: %d %d %d\n", FIRST, SECOND, THIRD); }

int main() {
    printf("host: %d %d %d\n", FIRST, SECOND, THIRD);
    show<<<1, 1>>>();
    cudaDeviceSynchronize();
}
