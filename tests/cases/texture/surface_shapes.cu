// Surfaces of every shape, read inside and outside, and with other sizes than their elements'; then a trapped write.
#include <cstdio>
#include <vector>

enum { WIDTH = 4, PLACES = 6 };

__global__ void probe(cudaSurfaceObject_t surface, int shape, cudaSurfaceBoundaryMode mode, int *out)
{
    const int places[PLACES][3] = {{2, 1, 1}, {-1, 1, 1}, {WIDTH, 0, 0}, {1, 9, 1}, {1, 1, 20}, {3, -1, -1}};
    int x = 4 * places[threadIdx.x][0], y = places[threadIdx.x][1], z = places[threadIdx.x][2];
    out += threadIdx.x;
    switch (shape) {
    case cudaSurfaceType1D: *out = surf1Dread<int>(surface, x, mode); break;
    case cudaSurfaceType2D: surf2Dread(out, surface, x, y, mode); break;
    case cudaSurfaceType3D: *out = surf3Dread<int>(surface, x, y, z, mode); break;
    case cudaSurfaceType1DLayered: *out = surf1DLayeredread<int>(surface, x, z, mode); break;
    case cudaSurfaceType2DLayered: *out = surf2DLayeredread<int>(surface, x, y, z, mode); break;
    case cudaSurfaceTypeCubemap: *out = surfCubemapread<int>(surface, x, y, z, mode); break;
    default: *out = surfCubemapLayeredread<int>(surface, x, y, z, mode);
    }
}

__global__ void other_sizes(cudaSurfaceObject_t surface, int *out)
{
    surf2Dwrite((unsigned char)1, surface, 5, 0);
    surf2Dwrite(make_int2(70, 80), surface, 8, 1);
    surf2Dwrite(90, surface, 400, 400, cudaBoundaryModeClamp);
    out[0] = surf2Dread<short>(surface, 4, 0);
    out[1] = surf2Dread<int4>(surface, 0, 1).w;
    int2 clamped = surf2Dread<int2>(surface, 16, 1, cudaBoundaryModeClamp);
    out[2] = 100 * clamped.x + clamped.y;
    out[3] = surf2Dread<unsigned char>(surface, 99, 0, cudaBoundaryModeClamp);
    out[4] = surf2Dread<int>(surface, 12, 3);
    out[5] = surf2Dread<int2>(surface, 16, 1, cudaBoundaryModeZero).x;
}

__global__ void stray(cudaSurfaceObject_t surface)
{
    surf2Dwrite(1, surface, 4 * WIDTH, 0);
}

static cudaSurfaceObject_t create(size_t height, size_t depth, unsigned flags)
{
    cudaResourceDesc resource = {};
    cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
    cudaMalloc3DArray(&resource.res.array.array, &format, {WIDTH, height, depth}, flags | cudaArraySurfaceLoadStore);
    cudaMemcpy3DParms copy = {};
    copy.extent = {WIDTH, height ? height : 1, depth ? depth : 1};
    std::vector<int> values(WIDTH * copy.extent.height * copy.extent.depth);
    for (size_t i = 0; i < values.size(); i++)
        values[i] = i + 1;
    copy.srcPtr = {values.data(), 4 * WIDTH, WIDTH, copy.extent.height};
    copy.dstArray = resource.res.array.array;
    copy.kind = cudaMemcpyHostToDevice;
    cudaMemcpy3D(&copy);
    cudaSurfaceObject_t surface;
    cudaCreateSurfaceObject(&surface, &resource);
    return surface;
}

static void show(const char *name, const int *out)
{
    int values[PLACES];
    cudaMemcpy(values, out, sizeof values, cudaMemcpyDeviceToHost);
    printf("%s:", name);
    for (int value : values)
        printf(" %d", value);
    printf("\n");
}

int main()
{
    const struct {
        const char *name;
        int shape;
        size_t height, depth;
        unsigned flags;
    } shapes[] = {{"1D", cudaSurfaceType1D, 0, 0, 0},
                  {"2D", cudaSurfaceType2D, 3, 0, 0},
                  {"3D", cudaSurfaceType3D, 3, 2, 0},
                  {"1D layered", cudaSurfaceType1DLayered, 0, 3, cudaArrayLayered},
                  {"2D layered", cudaSurfaceType2DLayered, 3, 3, cudaArrayLayered},
                  {"cube", cudaSurfaceTypeCubemap, WIDTH, 6, cudaArrayCubemap},
                  {"layered cube", cudaSurfaceTypeCubemapLayered, WIDTH, 12, cudaArrayCubemap | cudaArrayLayered}};
    int *out;
    cudaMalloc(&out, PLACES * sizeof *out);
    for (auto &each : shapes)
        for (auto mode : {cudaBoundaryModeZero, cudaBoundaryModeClamp}) {
            probe<<<1, PLACES>>>(create(each.height, each.depth, each.flags), each.shape, mode, out);
            show(each.name, out);
        }
    other_sizes<<<1, 1>>>(create(4, 0, 0), out);
    show("other sizes", out);
    stray<<<1, 1>>>(create(4, 0, 0));
    printf("trap: %s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
