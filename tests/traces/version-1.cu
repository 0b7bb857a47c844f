// The program of version-1.trace, which a GPU recorded in format version 1. Neither file ever changes.
struct Span {
    int *values;
    long count;
};

__constant__ int step = 3;

template <class T> static __global__ void count_up(Span span, T *halves)
{
    for (long i = threadIdx.x; i < span.count; i += blockDim.x) {
        span.values[i] += step * (i % 10);
        halves[i] = span.values[i] / T(2);
    }
}

int main(int argc, char **)
{
    for (int round = 0; round < 2; round++) {
        Span span = {nullptr, 1500};
        float *halves;
        cudaMalloc(&span.values, 3000 * sizeof(int));
        cudaMalloc(&halves, 1500 * sizeof(float));
        cudaMemset(span.values, argc, 3000 * sizeof(int));
        count_up<<<1, 64>>>(Span{span.values + 1500 * round, span.count}, halves);
        cudaFree(halves);
        cudaFree(span.values);
    }
}
