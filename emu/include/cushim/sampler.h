/* sampler.h: the calls by which device code reads textures, and reads and writes surfaces. */
#ifndef CUSHIM_SAMPLER_H
#define CUSHIM_SAMPLER_H

#include <cushim/abi.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Four channels, each a float or an integer that has been widened to 32 bits. */
union cushim_texel {
    float real[4];
    uint32_t bits[4];
};

/* A texture object is the address of this: enough to read, without a call, texels that need no conversion. */
struct cushim_plain_texture {
    const char *texels;
    uint32_t width, height, row_bytes;
    /* The CUSHIM_TEXEL_TAG of the type that tex1Dfetch, or a tex2D that clamps to the nearest texel, may read
     * directly; or 0. */
    uint32_t fetch_tag, point_tag;
    uint32_t is_signed; /* its channels are, if they are integers */
};

#define CUSHIM_TEXEL_TAG(bytes, channels) (8 * (bytes) + (channels))

/* Only a cast. The record is in the host's memory, which --check allows where the runtime gave the pointer. */
CUSHIM_DEVICE_CALL const struct cushim_plain_texture *cushim_texture_plain(uint64_t object);

/* Without a level, a texture is read at its finest one, whatever its bias. */
#define CUSHIM_NO_LEVEL (-__builtin_inff())

/* `shape` is the cudaTextureType that the caller takes the texture for; it says which coordinates count. */
CUSHIM_DEVICE_CALL void cushim_texture_sample(union cushim_texel *result, uint64_t object, uint32_t shape, float x,
                                              float y, float z, int32_t layer, float level);
/* The level that suits a position, and its change along the two axes of the picture: three floats each. */
CUSHIM_DEVICE_CALL float cushim_texture_level(uint64_t object, uint32_t shape, const float *position,
                                              const float *across, const float *down);
/* One channel of the four texels that linear filtering would blend. */
CUSHIM_DEVICE_CALL void cushim_texture_gather(union cushim_texel *result, uint64_t object, float x, float y,
                                              uint32_t channel);
CUSHIM_DEVICE_CALL void cushim_texture_fetch(union cushim_texel *result, uint64_t object, int32_t index);

/* Where `bytes` at a byte offset x of row y of a slice, layer or face z lie; null if a cudaSurfaceBoundaryMode drops
 * the access. */
CUSHIM_DEVICE_CALL void *cushim_surface_address(uint64_t object, uint32_t bytes, int32_t x, int32_t y, int32_t z,
                                                uint32_t boundary);

#ifdef __cplusplus
}
#endif

#endif
