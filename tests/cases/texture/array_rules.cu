// Which arrays may be made, what they say of themselves, and which copies they refuse.
#include <cstdio>

static void report(const char *what, cudaError_t error)
{
    cudaError_t last = cudaGetLastError();
    printf("%s: %s%s\n", what, cudaGetErrorName(error), last == error ? "" : ", but not as the last error");
}
#define TRY(...) report(#__VA_ARGS__, __VA_ARGS__)

static const cudaChannelFormatDesc bytes = cudaCreateChannelDesc<unsigned char>(), ints = cudaCreateChannelDesc<int>();

static void describe(cudaArray_t array)
{
    cudaChannelFormatDesc format;
    cudaExtent extent;
    unsigned flags;
    cudaArrayGetInfo(&format, &extent, &flags, array);
    printf("  %zu x %zu x %zu, flags %u, bits %d %d %d %d, kind %d\n", extent.width, extent.height, extent.depth, flags,
           format.x, format.y, format.z, format.w, format.f);
}

static cudaError_t shape(size_t width, size_t height, size_t depth, unsigned flags = 0)
{
    cudaArray_t array;
    cudaError_t error = cudaMalloc3DArray(&array, &bytes, make_cudaExtent(width, height, depth), flags);
    if (error == cudaSuccess)
        describe(array), cudaFreeArray(array);
    return error;
}

static cudaError_t format(int x, int y, int z, int w, int kind)
{
    cudaArray_t array;
    cudaChannelFormatDesc format = cudaCreateChannelDesc(x, y, z, w, cudaChannelFormatKind(kind));
    cudaError_t error = cudaMallocArray(&array, &format, 4, 4);
    return error == cudaSuccess ? cudaFreeArray(array) : error;
}

static cudaError_t mipmap(size_t width, size_t height, size_t depth, unsigned levels, unsigned last, unsigned flags = 0)
{
    cudaMipmappedArray_t mipmap;
    cudaArray_t level;
    cudaError_t error = cudaMallocMipmappedArray(&mipmap, &ints, make_cudaExtent(width, height, depth), levels, flags);
    if (error != cudaSuccess)
        return printf("  not made\n"), error;
    if ((error = cudaGetMipmappedArrayLevel(&level, mipmap, last)) == cudaSuccess)
        describe(level);
    cudaFreeMipmappedArray(mipmap);
    return error;
}

static void shapes()
{
    const unsigned layered = cudaArrayLayered, cube = cudaArrayCubemap, gather = cudaArrayTextureGather;
    TRY(shape(0, 0, 0));
    TRY(shape(0, 4, 0));
    TRY(shape(4, 0, 4));
    TRY(shape(4, 0, 4, layered));
    TRY(shape(4, 4, 0, layered));
    TRY(shape(4, 4, 6, cube));
    TRY(shape(4, 5, 6, cube));
    TRY(shape(4, 4, 12, cube));
    TRY(shape(4, 4, 12, cube | layered));
    TRY(shape(4, 4, 7, cube | layered));
    TRY(shape(4, 4, 0, gather));
    TRY(shape(4, 0, 0, gather));
    TRY(shape(4, 4, 4, gather));
    TRY(shape(4, 4, 4, gather | layered));
    TRY(shape(4, 4, 0, 0x1000));
    TRY(shape(131072, 0, 0));
    TRY(shape(131073, 0, 0));
    TRY(shape(131072, 2, 0));
    TRY(shape(2, 65537, 0));
    TRY(shape(32769, 2, 0, gather));
    TRY(shape(16384, 2, 2));
    TRY(shape(16385, 2, 2));
    TRY(shape(2, 2, 32768));
    TRY(shape(2, 2, 32769));
    TRY(shape(32769, 0, 2, layered));
    TRY(shape(2, 2, 2049, layered));
    TRY(shape(32769, 0, 0, cudaArraySurfaceLoadStore));
    TRY(format(8, 8, 8, 0, 1));
    TRY(format(8, 16, 0, 0, 1));
    TRY(format(0, 8, 0, 0, 1));
    TRY(format(8, 0, 0, 0, 2));
    TRY(format(64, 0, 0, 0, 2));
    TRY(format(16, 16, 0, 0, 2));
    TRY(format(32, 0, 0, 0, 3));
    TRY(mipmap(20, 5, 0, 3, 2));
    TRY(mipmap(20, 5, 0, 3, 3));
    TRY(mipmap(20, 5, 0, 99, 4));
    TRY(mipmap(20, 5, 0, 99, 5));
    TRY(mipmap(20, 5, 0, 0, 0));
    TRY(mipmap(20, 0, 0, 2, 1));
    TRY(mipmap(4, 4, 16, 9, 4));
    TRY(mipmap(4, 4, 16, 9, 2, layered));
    TRY(mipmap(4, 4, 16, 9, 3, layered));
    TRY(mipmap(8, 8, 6, 9, 3, cube));
    TRY(mipmap(0, 0, 0, 1, 0));
}

static void copies()
{
    const cudaMemcpyKind up = cudaMemcpyHostToDevice, down = cudaMemcpyDeviceToHost;
    int host[64], back[24] = {};
    for (int i = 0; i < 64; i++)
        host[i] = i + 1;
    cudaArray_t array, other;
    cudaMallocArray(&array, &ints, 6, 4);
    cudaMallocArray(&other, &ints, 5, 5);
    TRY(cudaMallocArray(&other, &ints, 4, 4, cudaArrayLayered));
    TRY(cudaMallocArray(nullptr, &ints, 4));
    TRY(cudaMallocArray(&other, nullptr, 4));
    cudaMallocArray(&other, &ints, 5, 5);
    TRY(cudaMemcpy2DToArray(array, 0, 0, host, 24, 24, 4, up));
    TRY(cudaMemcpy2DToArray(array, 4, 0, host, 24, 24, 4, up));
    TRY(cudaMemcpy2DToArray(array, 0, 1, host, 24, 24, 4, up));
    TRY(cudaMemcpy2DToArray(array, 0, 0, host, 20, 24, 4, up));
    TRY(cudaMemcpy2DToArray(array, 0, 0, host, 20, 24, 1, up));
    TRY(cudaMemcpy2DToArray(array, 2, 0, host, 24, 4, 1, up));
    TRY(cudaMemcpy2DToArray(array, 0, 0, host, 24, 3, 1, up));
    TRY(cudaMemcpy2DToArray(array, 99, 0, host, 24, 0, 4, up));
    TRY(cudaMemcpy2DToArray(array, 0, 0, host, 24, 24, 4, down));
    TRY(cudaMemcpy2DToArray(array, 0, 0, host, 24, 24, 4, cudaMemcpyHostToHost));
    TRY(cudaMemcpy2DToArray(array, 0, 0, host, 24, 24, 4, cudaMemcpyDefault));
    TRY(cudaMemcpy2DToArray(nullptr, 0, 0, host, 24, 24, 4, up));
    TRY(cudaMemcpy2DFromArray(back, 24, array, 0, 0, 24, 4, up));
    TRY(cudaMemcpy2DArrayToArray(other, 0, 0, array, 0, 0, 8, 2, up));
    TRY(cudaMemcpyToArray(array, 0, 0, host, 100, up));
    cudaMemcpyToArray(array, 0, 0, host, 96, up);
    TRY(cudaMemcpyToArrayAsync(array, 16, 0, host + 40, 60, up));
    TRY(cudaMemcpyToArray(other, 0, 0, host + 30, 100, up));
    TRY(cudaMemcpyArrayToArray(other, 8, 1, array, 4, 0, 56));
    TRY(cudaMemcpy2DArrayToArray(other, 12, 3, array, 4, 2, 8, 2));
    TRY(cudaMemcpyFromArray(back, other, 4, 0, 96, down));
    for (int value : back)
        printf(" %d", value);
    printf("\n");
    TRY(cudaFreeArray(nullptr));
    TRY(cudaFreeMipmappedArray(nullptr));
    TRY(cudaGetChannelDesc(nullptr, array));
    TRY(cudaArrayGetInfo(nullptr, nullptr, nullptr, array));
    TRY(cudaArrayGetInfo(nullptr, nullptr, nullptr, nullptr));
}

int main()
{
    shapes();
    copies();
}
