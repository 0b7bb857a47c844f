// Every bit of reads from mipmaps, by level and by gradient, from cubemaps, and through views.
#include "parts/sampling.h"

// Lengths that are powers of two, whose levels are exact.
__device__ float step(float number)
{
    return 1.f / (1 << (int(number * 9) & 7));
}

// A direction whose quotients are exact, and that stays away from the cube's corners.
__device__ float4 direction(float4 at)
{
    float across = int(at.x * 1023) / 1024.f, down = int(at.y * 700) / 1024.f, out = at.w < 0 ? -1 : 1;
    return at.z < -0.3f ? float4{out, across, down} : at.z < 0.3f ? float4{down, out, across} : float4{across, down, out};
}

READER(finest, tex2D<float4>(object, at.x, at.y));
READER(line, tex1DLod<float4>(object, at.x, 4 * at.w));
READER(plane, tex2DLod<float4>(object, at.x, at.y, 4 * at.w));
READER(planes, tex2DLayeredLod<float4>(object, at.x, at.y, int(3 * at.z), 4 * at.w));
READER(by_gradient, tex2DGrad<float4>(object, at.x, at.y, {step(at.z), 0}, {0, step(at.w)}));
READER(cube, texCubemap<float4>(object, direction(at).x, direction(at).y, direction(at).z));
READER(cubes, texCubemapLayered<float4>(object, direction(at).x, direction(at).y, direction(at).z, int(4 * at.w)));
READER(small_cube, texCubemapLod<float4>(object, direction(at).x, direction(at).y, direction(at).z, at.w));

template <class Reader> static void each_mipmap_setting(const char *name, cudaExtent extent, unsigned flags = 0)
{
    cudaResourceDesc resource = random_resource(words, extent, flags, 5);
    printf("%s:", name);
    for (int setting = 0; setting < 8; setting++) {
        cudaTextureDesc sampling = sampling_of(words, cudaAddressModeMirror, setting & 1, true);
        sampling.mipmapFilterMode = cudaTextureFilterMode(setting >> 1 & 1);
        sampling.mipmapLevelBias = setting & 4 ? -0.7f : 0;
        sampling.minMipmapLevelClamp = setting & 4 ? 0.6f : 0;
        sampling.maxMipmapLevelClamp = setting & 4 ? 3.3f : 9;
        show<Reader>(resource, sampling, -0.25f, 1.25f);
    }
    printf("\n");
}

template <class Reader> static void each_cube_setting(const char *name, size_t faces, unsigned flags, unsigned levels = 0)
{
    cudaResourceDesc resource = random_resource(floats, {12, 12, faces}, cudaArrayCubemap | flags, levels);
    printf("%s:", name);
    for (int setting = 0; setting < 8; setting++) {
        cudaTextureDesc sampling =
            sampling_of(floats, setting & 2 ? cudaAddressModeWrap : cudaAddressModeClamp, setting & 1, true);
        sampling.seamlessCubemap = setting >> 2;
        sampling.maxMipmapLevelClamp = levels;
        show<Reader>(resource, sampling, -1, 1);
    }
    printf("\n");
}

int main()
{
    each_mipmap_setting<finest>("no level", {22, 13, 0});
    each_mipmap_setting<line>("line", {22, 0, 0});
    each_mipmap_setting<plane>("plane", {22, 13, 0});
    each_mipmap_setting<planes>("planes", {22, 13, 3}, cudaArrayLayered);
    each_mipmap_setting<by_gradient>("gradient", {32, 16, 0});
    each_cube_setting<cube>("cube", 6, 0);
    each_cube_setting<cubes>("cubes", 18, cudaArrayLayered);
    each_cube_setting<small_cube>("mipmapped cube", 6, 0, 2);

    cudaTextureDesc sampling = sampling_of(floats, cudaAddressModeClamp, cudaFilterModePoint, true);
    sampling.maxMipmapLevelClamp = 9;
    cudaResourceDesc resource = random_resource(floats, {16, 8, 4}, cudaArrayLayered, 4);
    printf("views:");
    for (cudaResourceViewDesc view : {cudaResourceViewDesc{cudaResViewFormatFloat4, 16, 8, 4, 0, 3, 0, 3},
                                      cudaResourceViewDesc{cudaResViewFormatFloat4, 16, 8, 4, 1, 2, 0, 3},
                                      cudaResourceViewDesc{cudaResViewFormatFloat4, 16, 8, 4, 0, 3, 1, 2},
                                      cudaResourceViewDesc{cudaResViewFormatFloat4, 16, 8, 4, 0, 4, 0, 3}})
        show<planes>(resource, sampling, 0, 1, &view);
    printf("\n%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
