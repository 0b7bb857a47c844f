// Kernels whose only output is a surface, or whose only input is a texture, of every shape. PLANT names the one that
// goes wrong.
#include "plant.h"

#include <vector>

enum { ROW = 1, PLANE, LAYERS, CUBE, VOLUME, LEVEL };
enum { SIDE = 20, DEPTH = 6, TEXELS = SIDE * SIDE * DEPTH };

struct Textures {
    cudaTextureObject_t array, layers, mipmap, linear, pitched;
};

__global__ void paint(cudaSurfaceObject_t surface, int shape, const int *plant)
{
    int x = threadIdx.x, y = blockIdx.x, z = blockIdx.y;
    bool is_last = x == blockDim.x - 1 && y == gridDim.x - 1 && z == gridDim.y - 1;
    float value = x + 2 * y + 100 * z + (is_last && is(plant, shape));
    if (shape == ROW)
        surf1Dwrite(uchar2{(unsigned char)x, (unsigned char)value}, surface, 2 * x);
    else if (shape == LAYERS)
        surf2DLayeredwrite(value, surface, 4 * x, y, z); // store: layers
    else if (shape == CUBE)
        surfCubemapwrite(value, surface, 4 * x, y, z);
    else if (shape == VOLUME)
        surf3Dwrite(float4{0, 1, 2, value}, surface, 16 * x, y, z);
    else
        surf2Dwrite(value, surface, 4 * x, y);
}

// It returns the same whatever it reads, so only the inputs can show a fault.
__global__ void sample(const Textures *textures, int *positive)
{
    float sum = tex2D<float>(textures->array, 3, 2) + tex2DLayered<float>(textures->layers, 3, 2, 1) +
                tex2DLod<float>(textures->mipmap, 0.5f, 0.5f, 1) + tex1Dfetch<float>(textures->linear, 3) +
                tex2D<float>(textures->pitched, 3, 2);
    *positive = sum > 0;
}

template <class T> static cudaArray_t new_array(size_t height, size_t depth, unsigned flags = 0)
{
    cudaChannelFormatDesc format = cudaCreateChannelDesc<T>();
    cudaArray_t array;
    cudaMalloc3DArray(&array, &format, {SIDE, height, depth}, flags | cudaArraySurfaceLoadStore);
    return array;
}

static cudaResourceDesc resource_of(cudaArray_t array)
{
    cudaResourceDesc resource = {cudaResourceTypeArray};
    resource.res.array.array = array;
    return resource;
}

static cudaArray_t painted(cudaArray_t array, int shape, dim3 rows, const int *plant, int width = SIDE)
{
    cudaResourceDesc resource = resource_of(array);
    cudaSurfaceObject_t surface;
    cudaCreateSurfaceObject(&surface, &resource);
    paint<<<rows, width>>>(surface, shape, plant);
    cudaDeviceSynchronize();
    cudaDestroySurfaceObject(surface);
    return array;
}

static cudaTextureObject_t texture_of(cudaResourceDesc resource)
{
    cudaTextureDesc sampling = {};
    sampling.maxMipmapLevelClamp = 2;
    cudaTextureObject_t texture;
    cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
    return texture;
}

static std::vector<float> texels(const char *plant)
{
    std::vector<float> values(TEXELS, 1);
    values[3] += planted(plant);
    return values;
}

static void upload(cudaArray_t array, const char *plant, size_t side = SIDE)
{
    cudaMemcpy2DToArray(array, 0, 0, texels(plant).data(), 4 * side, 4 * side, side, cudaMemcpyHostToDevice);
}

int main()
{
    const int *plant = plant_one_of({"row", "plane", "layers", "cube", "volume", "level"});
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaResourceDesc mipmap = {cudaResourceTypeMipmappedArray};
    cudaArray_t plane, level;
    cudaMallocArray(&plane, &format, SIDE, SIDE, cudaArraySurfaceLoadStore); // allocation: plane
    cudaMallocMipmappedArray(&mipmap.res.mipmap.mipmap, &format, {SIDE, SIDE, 0}, 9, cudaArraySurfaceLoadStore);
    cudaGetMipmappedArrayLevel(&level, mipmap.res.mipmap.mipmap, 1);

    cudaFreeArray(painted(new_array<uchar2>(0, 0), ROW, 1, plant));
    painted(plane, PLANE, SIDE - 1, plant);
    cudaArray_t layers = painted(new_array<float>(SIDE, DEPTH, cudaArrayLayered), LAYERS, {SIDE, DEPTH}, plant);
    cudaFreeArray(painted(new_array<float>(SIDE, DEPTH, cudaArrayCubemap), CUBE, {SIDE, DEPTH}, plant));
    cudaFreeArray(painted(new_array<float4>(SIDE, 200), VOLUME, {SIDE, 200}, plant));
    painted(level, LEVEL, SIDE / 2, plant, SIDE / 2);

    cudaArray_t other = new_array<float>(SIDE, 0);
    upload(plane, "array");
    upload(other, "");
    upload(level, "mipmap", SIDE / 2);
    cudaResourceDesc linear = {cudaResourceTypeLinear}, pitched = {cudaResourceTypePitch2D};
    linear.res.linear = {nullptr, format, 4 * TEXELS};
    cudaMalloc(&linear.res.linear.devPtr, 4 * TEXELS);
    cudaMemcpy(linear.res.linear.devPtr, texels("linear").data(), 4 * TEXELS, cudaMemcpyHostToDevice);
    auto &rows = pitched.res.pitch2D = {nullptr, format, SIDE, SIDE};
    cudaMallocPitch(&rows.devPtr, &rows.pitchInBytes, 4 * SIDE, SIDE);
    cudaMemcpy2D(rows.devPtr, rows.pitchInBytes, texels("pitched").data(), 4 * SIDE, 4 * SIDE, SIDE, cudaMemcpyDefault);

    Textures textures = {texture_of(resource_of(planted("binding") ? other : plane)), texture_of(resource_of(layers)),
                         texture_of(mipmap), texture_of(linear), texture_of(pitched)};
    Textures *table;
    int *positive;
    cudaMalloc(&table, sizeof textures);
    cudaMalloc(&positive, sizeof *positive);
    cudaMemcpy(table, &textures, sizeof textures, cudaMemcpyHostToDevice);
    sample<<<1, 1>>>(table, positive);
    cudaDeviceSynchronize();
    cudaFreeMipmappedArray(mipmap.res.mipmap.mipmap);
    return cudaGetLastError();
}
