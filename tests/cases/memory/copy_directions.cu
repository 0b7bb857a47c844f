// Which directions a copy accepts for each pair of kinds of memory.
#include <cstdio>

#define SHOW(call) printf("%s -> %s\n", #call, cudaGetErrorName(call))

int main() {
    static char pageable[64];
    char *device, *pinned, *managed;
    cudaMalloc(&device, 64);
    cudaMallocHost(&pinned, 64);
    cudaMallocManaged(&managed, 64);
    const char *names[] = {"pageable", "device", "pinned", "managed"};
    char *places[] = {pageable, device, pinned, managed};
    for (int from = 0; from < 4; from++)
        for (int to = 0; to < 4; to++) {
            printf("%-8s to %-8s", names[from], names[to]);
            for (int kind = 0; kind < 5; kind++)
                printf(" %d", (int)cudaMemcpy(places[to] + 32, places[from], 8, (cudaMemcpyKind)kind));
            printf(", 2-D");
            for (int kind = 0; kind < 5; kind++)
                printf(" %d", (int)cudaMemcpy2D(places[to] + 32, 8, places[from], 8, 4, 2, (cudaMemcpyKind)kind));
            printf("\n");
        }
    for (int i = 0; i < 4; i++) printf("memset of %s: %d\n", names[i], (int)cudaMemset(places[i], 1, 8));
    SHOW(cudaDeviceSynchronize());
}
