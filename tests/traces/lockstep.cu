// Two lanes store to one word, so a twin's explanation tells which engine it ran on.
__global__ void overwrite(int *out)
{
    if (threadIdx.x == 1)
        out[threadIdx.x - 1] = VALUE; // store: last on fiber
    out[1 + threadIdx.x] = 0;
    if (threadIdx.x == 0)
        out[threadIdx.x] = VALUE; // store: last on simd
}

int main()
{
    int *out;
    cudaMalloc(&out, 3 * sizeof *out);
    overwrite<<<1, 2>>>(out);
    return cudaDeviceSynchronize();
}
