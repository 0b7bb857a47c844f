__device__ void peek(int *flag, int *into)
{
    *into = *(volatile int *)flag;
}

__device__ int hold(int *flag)
{
    for (auto at = (volatile int *)flag;;)
        if (int seen = *at)
            return seen;
}
