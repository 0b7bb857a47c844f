// Device printf with a star for a width, null strings, pointers and conversions that it does not know.
#include <cstdio>

__global__ void corners(const char *none, size_t size, int number) {
    printf("[%*d] [%-*d]\n", 6, number, 5, number);
    printf("[%lf] [%5.1le] [%F]\n", 2.5, 2.5, 2.5);
    printf("[%s] [%p] [%p]\n", none, none, (void *)size);
    printf("[%y] [%d]\n", number);
    printf("null format gives %d\n", printf(none));
    printf("%d\n", printf("%d%%", number));
    printf("%600d|\n", number);
}

__global__ void lanes() {
    printf("first %d\n", threadIdx.x);
    printf("second %d\n", threadIdx.x);
}

int main() {
    corners<<<1, 1>>>(nullptr, 5000000000, 300);
    cudaDeviceSynchronize();
    lanes<<<1, 3>>>();
    cudaDeviceSynchronize();
}
