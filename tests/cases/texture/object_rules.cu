// Which texture and surface objects may be made, and what they say of themselves.
#include <cstdio>

#define TRY(...) printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(__VA_ARGS__))

static char *memory;

template <class T> static cudaResourceDesc array(unsigned flags = 0)
{
    cudaResourceDesc resource = {};
    cudaChannelFormatDesc format = cudaCreateChannelDesc<T>();
    cudaMallocArray(&resource.res.array.array, &format, 8, 4, flags);
    return resource;
}

template <class T> static cudaResourceDesc linear(void *start, size_t bytes)
{
    cudaResourceDesc resource = {cudaResourceTypeLinear};
    resource.res.linear = {start, cudaCreateChannelDesc<T>(), bytes};
    return resource;
}

static cudaResourceDesc pitched(void *start, size_t width, size_t height, size_t pitch)
{
    cudaResourceDesc resource = {cudaResourceTypePitch2D};
    resource.res.pitch2D = {start, cudaCreateChannelDesc<float>(), width, height, pitch};
    return resource;
}

static cudaError_t make(cudaResourceDesc resource, int filter = 0, int read = 0, const cudaResourceViewDesc *view = 0)
{
    cudaTextureDesc sampling = {};
    sampling.filterMode = cudaTextureFilterMode(filter);
    sampling.readMode = cudaTextureReadMode(read);
    cudaTextureObject_t object;
    cudaError_t error = cudaCreateTextureObject(&object, &resource, &sampling, view);
    return error == cudaSuccess ? cudaDestroyTextureObject(object) : error;
}

static cudaError_t view(cudaResourceDesc resource, cudaResourceViewFormat format, size_t width, size_t height)
{
    cudaResourceViewDesc view = {format, width, height};
    return make(resource, 0, 0, &view);
}

static cudaError_t make_surface(cudaResourceDesc resource)
{
    cudaSurfaceObject_t object;
    cudaError_t error = cudaCreateSurfaceObject(&object, &resource);
    return error == cudaSuccess ? cudaDestroySurfaceObject(object) : error;
}

static void describe()
{
    cudaResourceDesc resource = pitched(memory, 8, 3, 64), resource_back;
    cudaTextureDesc sampling = {{cudaAddressModeMirror, cudaAddressModeBorder}, cudaFilterModeLinear}, back;
    cudaResourceViewDesc view;
    sampling.borderColor[2] = 0.25f;
    sampling.normalizedCoords = 1;
    cudaTextureObject_t object;
    TRY(cudaCreateTextureObject(&object, &resource, nullptr, nullptr));
    TRY(cudaCreateTextureObject(&object, nullptr, &sampling, nullptr));
    TRY(cudaCreateTextureObject(&object, &resource, &sampling, nullptr));
    TRY(cudaGetTextureObjectResourceDesc(&resource_back, object));
    TRY(cudaGetTextureObjectTextureDesc(&back, object));
    TRY(cudaGetTextureObjectResourceViewDesc(&view, object));
    printf("type %d, same memory %d, pitch %zu; modes %d %d, filter %d, border %g, normalized %d\n",
           resource_back.resType, resource_back.res.pitch2D.devPtr == memory, resource_back.res.pitch2D.pitchInBytes,
           back.addressMode[0], back.addressMode[1], back.filterMode, back.borderColor[2], back.normalizedCoords);
    TRY(cudaDestroyTextureObject(object));
    TRY(cudaDestroyTextureObject(object));
    TRY(cudaDestroyTextureObject(0));
    TRY(cudaDestroySurfaceObject(0));
    TRY(cudaGetTextureObjectTextureDesc(&back, 0));
    size_t width = 0;
    TRY(cudaDeviceGetTexture1DLinearMaxWidth(&width, &resource.res.pitch2D.desc, 0));
    printf("widest %zu\n", width);
}

int main()
{
    alignas(512) static char host[512];
    cudaMalloc(&memory, 4096);
    TRY(make(array<int>(), 1));
    TRY(make(array<short>(), 1));
    TRY(make(array<short>(), 1, 1));
    TRY(make(array<int>(), 0, 1));
    TRY(make(array<float>(), 0, 1));
    TRY(make(array<float>(), 2));
    TRY(make(cudaResourceDesc{}));
    TRY(make(cudaResourceDesc{cudaResourceTypeMipmappedArray}));
    TRY(make(linear<float>(memory, 64), 1));
    TRY(make(linear<int>(memory, 64), 1));
    TRY(make(linear<float>(memory + 4, 64)));
    TRY(make(linear<float>(memory + 32, 64)));
    TRY(make(linear<float>(memory + 256, 64)));
    TRY(make(linear<float>(memory + 512, 64)));
    TRY(make(linear<float>(memory, 0)));
    TRY(make(linear<float>(memory, 6)));
    TRY(make(linear<float>(memory, 1 << 29)));
    TRY(make(linear<float>(memory, (1 << 30) + 4)));
    TRY(make(linear<float>(nullptr, 64)));
    TRY(make(linear<float>(host, 64)));
    TRY(make(linear<double>(memory, 64)));
    TRY(make(pitched(memory, 8, 4, 32)));
    TRY(make(pitched(memory, 8, 4, 48)));
    TRY(make(pitched(memory, 9, 4, 32)));
    TRY(make(pitched(memory + 32, 8, 4, 32)));
    TRY(make(pitched(memory, 0, 4, 32)));
    TRY(make(pitched(memory, 8, 0, 32)));
    TRY(make(pitched(memory, 8, 65001, 32)));
    TRY(view(array<int>(), cudaResViewFormatUnsignedChar4, 8, 4));
    TRY(view(array<int>(), cudaResViewFormatUnsignedChar2, 8, 4));
    TRY(view(array<int>(), cudaResViewFormatNone, 8, 4));
    TRY(view(array<int>(), cudaResViewFormatFloat1, 4, 4));
    TRY(view(linear<int>(memory, 64), cudaResViewFormatFloat1, 16, 0));
    TRY(make_surface(array<int>()));
    TRY(make_surface(array<int>(cudaArraySurfaceLoadStore)));
    TRY(make_surface(linear<int>(memory, 64)));
    TRY(make_surface(cudaResourceDesc{}));
    describe();
}
