// Makes textures of random texels, reads them at random places, and prints a hash of every bit that was read.
#include <cstdio>
#include <cstring>
#include <vector>

enum { READS = 2048 };

static unsigned random_bits()
{
    static unsigned long long state;
    return (state = state * 6364136223846793005u + 1442695040888963407u) >> 32;
}

static float random_between(float low, float high)
{
    return low + (high - low) * ((random_bits() >> 8) * 0x1p-24f);
}

// Each word of a texture is `base` plus random bits under `mask`.
struct format {
    const char *name;
    int bits;
    cudaChannelFormatKind kind;
    unsigned mask, base;
};

// Floats and halves have either sign and lie between 0.5 and 8; scattered floats span 32 powers of two.
static const format floats = {"float", 32, cudaChannelFormatKindFloat, 0x81ffffff, 0x3f000000};
static const format scattered = {"scattered", 32, cudaChannelFormatKindFloat, 0x8fffffff, 0x38000000};
static const format halves = {"half", 16, cudaChannelFormatKindFloat, 0x8fff8fff, 0x38003800};
static const format bytes = {"uchar", 8, cudaChannelFormatKindUnsigned, ~0u, 0};
static const format chars = {"char", 8, cudaChannelFormatKindSigned, ~0u, 0};
static const format words = {"ushort", 16, cudaChannelFormatKindUnsigned, ~0u, 0};
static const format shorts = {"short", 16, cudaChannelFormatKindSigned, ~0u, 0};

static void fill(cudaArray_t array, const format &type)
{
    cudaMemcpy3DParms copy = {};
    cudaArrayGetInfo(nullptr, &copy.extent, nullptr, array);
    copy.extent.height += !copy.extent.height;
    copy.extent.depth += !copy.extent.depth;
    size_t row = copy.extent.width * 4 * type.bits / 8;
    std::vector<unsigned> data(row * copy.extent.height * copy.extent.depth / 4);
    for (unsigned &word : data)
        word = type.base + (random_bits() & type.mask);
    copy.srcPtr = {data.data(), row, copy.extent.width, copy.extent.height};
    copy.dstArray = array;
    copy.kind = cudaMemcpyHostToDevice;
    cudaMemcpy3D(&copy);
}

static cudaResourceDesc random_resource(const format &type, cudaExtent extent, unsigned flags = 0, unsigned levels = 0)
{
    cudaChannelFormatDesc channels = {type.bits, type.bits, type.bits, type.bits, type.kind};
    cudaResourceDesc resource = {levels ? cudaResourceTypeMipmappedArray : cudaResourceTypeArray};
    if (levels) {
        cudaMallocMipmappedArray(&resource.res.mipmap.mipmap, &channels, extent, levels, flags);
    } else {
        cudaMalloc3DArray(&resource.res.array.array, &channels, extent, flags);
        fill(resource.res.array.array, type);
    }
    for (unsigned level = 0; level < levels; level++) {
        cudaArray_t array;
        cudaGetMipmappedArrayLevel(&array, resource.res.mipmap.mipmap, level);
        fill(array, type);
    }
    return resource;
}

static cudaTextureDesc sampling_of(const format &type, int mode, int filter, bool normalized)
{
    cudaTextureDesc sampling = {};
    for (auto &each : sampling.addressMode)
        each = cudaTextureAddressMode(mode);
    sampling.filterMode = cudaTextureFilterMode(filter);
    sampling.readMode = type.kind == cudaChannelFormatKindFloat ? cudaReadModeElementType : cudaReadModeNormalizedFloat;
    sampling.normalizedCoords = normalized;
    const float border[] = {0.3f, -0.6f, 1.7f, 0.123456f};
    memcpy(sampling.borderColor, border, sizeof border);
    return sampling;
}

// A reader turns four numbers, each between `low` and `high`, into what it reads there.
template <class Reader> __global__ void read_all(float4 *places, cudaTextureObject_t object)
{
    float4 &place = places[blockIdx.x * blockDim.x + threadIdx.x];
    place = Reader::read(object, place);
}

template <class Reader>
static void show(const cudaResourceDesc &resource, const cudaTextureDesc &sampling, float low, float high,
                 const cudaResourceViewDesc *view = nullptr)
{
    static float4 *places;
    if (!places)
        cudaMalloc(&places, READS * sizeof *places);
    std::vector<float> numbers(4 * READS);
    for (float &number : numbers)
        number = random_between(low, high);
    cudaTextureObject_t object;
    cudaError_t error = cudaCreateTextureObject(&object, &resource, &sampling, view);
    if (error != cudaSuccess) {
        printf(" %s", cudaGetErrorName(error));
        return;
    }
    cudaMemcpy(places, numbers.data(), READS * sizeof *places, cudaMemcpyHostToDevice);
    read_all<Reader><<<READS / 128, 128>>>(places, object);
    std::vector<unsigned> found(4 * READS);
    cudaMemcpy(found.data(), places, READS * sizeof *places, cudaMemcpyDeviceToHost);
    cudaDestroyTextureObject(object);
    unsigned hash = 0;
    for (unsigned word : found)
        hash = (hash ^ hash >> 15 ^ word) * 0x9e3779b1 + 1;
    printf(" %08x", hash);
}

#define READER(name, ...)                                                                                              \
    struct name {                                                                                                      \
        static __device__ float4 read(cudaTextureObject_t object, float4 at)                                           \
        {                                                                                                              \
            return __VA_ARGS__;                                                                                        \
        }                                                                                                              \
    }
