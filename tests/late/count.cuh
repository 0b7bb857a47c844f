// Each file that includes this has its own variable, and a kernel with the very same text.
static __device__ int total;

static __global__ void count()
{
    asm volatile("red.add.u32 [%0], 1;" ::"l"(&total) : "memory");
}
