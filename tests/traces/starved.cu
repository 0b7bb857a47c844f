// A program whose calloc has no room for the tracer.
#include <stdlib.h>

extern "C" void *__libc_calloc(size_t count, size_t bytes);

extern "C" void *calloc(size_t count, size_t bytes) noexcept
{
    return count * bytes > 1 << 20 ? nullptr : __libc_calloc(count, bytes);
}

__global__ void nothing()
{
}

int main()
{
    nothing<<<1, 1>>>();
    return cudaDeviceSynchronize();
}
