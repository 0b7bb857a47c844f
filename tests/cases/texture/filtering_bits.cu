// Every bit of point and linear reads, for each format, shape and address mode. A line has a hash for each mode.
#include "parts/sampling.h"

READER(line, tex1D<float4>(object, at.x));
READER(plane, tex2D<float4>(object, at.x, at.y));
READER(volume, tex3D<float4>(object, at.x, at.y, at.z));
READER(lines, tex1DLayered<float4>(object, at.x, int(2 * at.w)));
READER(planes, tex2DLayered<float4>(object, at.x, at.y, int(2 * at.w)));
READER(gathered, tex2Dgather<float4>(object, at.x, at.y, 2));

template <class Reader> static void each_setting(const char *name, cudaExtent extent, unsigned flags = 0)
{
    for (const format &type : {floats, halves, bytes, chars, words, shorts}) {
        cudaResourceDesc resource = random_resource(type, extent, flags);
        printf("%s of %s:", name, type.name);
        for (int filter : {cudaFilterModePoint, cudaFilterModeLinear}) {
            for (int mode : {cudaAddressModeWrap, cudaAddressModeClamp, cudaAddressModeMirror, cudaAddressModeBorder})
                show<Reader>(resource, sampling_of(type, mode, filter, true), -1.5f, 2.5f);
            for (int mode : {cudaAddressModeClamp, cudaAddressModeBorder})
                show<Reader>(resource, sampling_of(type, mode, filter, false), -2, 12);
        }
        printf("\n");
    }
}

int main()
{
    each_setting<line>("line", {11, 0, 0});
    each_setting<plane>("plane", {11, 7, 0});
    each_setting<volume>("volume", {11, 7, 5});
    each_setting<lines>("lines", {11, 0, 3}, cudaArrayLayered);
    each_setting<planes>("planes", {11, 7, 3}, cudaArrayLayered);
    each_setting<gathered>("gather", {11, 7, 0}, cudaArrayTextureGather);

    // A longer texture keeps more bits of a normalized coordinate.
    for (size_t width : {4097, 8191, 8193, 16383, 16385, 32769, 65535, 65537, 131071}) {
        printf("%zu wide:", width);
        show<line>(random_resource(bytes, {width, 0, 0}), sampling_of(bytes, cudaAddressModeWrap, 1, true), -0.3f, 0.4f);
        printf("\n");
    }

    // Small floats lose their last bits beside large ones.
    printf("scattered:");
    show<plane>(random_resource(scattered, {64, 64, 0}), sampling_of(scattered, cudaAddressModeClamp, 1, true), 0, 1);
    printf("\n");

    cudaTextureDesc srgb = sampling_of(bytes, cudaAddressModeClamp, cudaFilterModePoint, true);
    srgb.sRGB = 1;
    printf("sRGB:");
    show<plane>(random_resource(bytes, {64, 64, 0}), srgb, 0, 1);
    printf("\n%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
