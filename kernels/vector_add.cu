/* vector_add.cu: the sum of two vectors, a thread for each element. The last block may reach past the end. */

__global__ void vector_add(float *sum, const float *left, const float *right, int count)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        sum[i] = left[i] + right[i];
}
