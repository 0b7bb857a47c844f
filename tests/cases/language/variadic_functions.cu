// A variadic device function, with more arguments than any CPU passes in registers.
#include <cstdarg>
#include <cstdio>

__host__ __device__ double sum(const char *types, ...)
{
    va_list arguments;
    va_start(arguments, types);
    double total = 0;
    for (; *types; types++) {
        if (*types == 'i')
            total += va_arg(arguments, int);
        else if (*types == 'l')
            total += va_arg(arguments, long long);
        else if (*types == 'p')
            total += *va_arg(arguments, const short *);
        else
            total += va_arg(arguments, double);
    }
    va_end(arguments);
    return total;
}

__managed__ double totals[3];

__global__ void add_up()
{
    int t = threadIdx.x;
    short pointed = 300 * t;
    totals[t] =
        sum("idlpdidididdddii", -t, 0.5f, 1ll << 40, &pointed, 0.25, 'a', 1.0, 2, 3.0, 4, 5.0, 6.0, 7.0, 8.0, t, -9);
}

int main()
{
    add_up<<<1, 3>>>();
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    printf("%.2f %.2f %.2f, host %.2f\n", totals[0], totals[1], totals[2], sum("id", 1, 0.5));
}
