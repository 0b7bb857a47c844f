/* texture.h: what lies behind a texture object or a surface object. The API fills these in; kernels only read them. */
#ifndef CUSHIM_DEVICE_TEXTURE_H
#define CUSHIM_DEVICE_TEXTURE_H

#include <cushim/sampler.h>
#include <surface_types.h>

#include <stdbool.h>

enum {
    CUSHIM_MOST_LEVELS = 18,
    CUSHIM_CUBE_FACES = 6,
    /* Coordinates, weights and levels have eight bits after the point. */
    CUSHIM_FRACTION_BITS = 8,
    CUSHIM_WHOLE = 1 << CUSHIM_FRACTION_BITS,
};

/* One level. No size is 0. Its slices are those of a volume, or layers, or faces. A surface object is the address of
 * one of these. */
struct cushim_texture_image {
    char *texels;
    uint32_t size[3];
    uint32_t texel_bytes;
    size_t row_bytes, slice_bytes;
    uint32_t shape;                  /* an array's cudaTextureType; 0 for plain memory */
    enum cudaChannelFormatKind kind; /* these two are an array's */
    uint32_t channel_bytes;
};

static inline bool cushim_is_volume(const struct cushim_texture_image *image)
{
    return image->shape == cudaTextureType3D;
}

/* How a channel is stored, and what it is read as. */
enum cushim_encoding {
    CUSHIM_AS_SIGNED,
    CUSHIM_AS_UNSIGNED,
    CUSHIM_AS_SIGNED_UNIT,   /* -1 to 1 */
    CUSHIM_AS_UNSIGNED_UNIT, /* 0 to 1 */
    CUSHIM_AS_SRGB,
    CUSHIM_AS_HALF,
    CUSHIM_AS_FLOAT,
};

struct cushim_sampler {
    struct cushim_plain_texture plain; /* first: the object is its address */

    uint32_t channel_count, channel_bytes;
    enum cushim_encoding encodings[4];
    unsigned char border[16]; /* stored as a texel is */

    enum cudaTextureAddressMode modes[3];
    bool is_normalized, is_linear, is_linear_between_levels, is_seamless, is_anisotropic;
    int32_t bias, lowest_level, highest_level; /* with a fraction */

    uint32_t level_count;
    struct cushim_texture_image levels[CUSHIM_MOST_LEVELS];
};

/* Completes a sampler whose levels have been set. The format and the description have been checked. */
void cushim_sampler_configure(struct cushim_sampler *sampler, const struct cudaChannelFormatDesc *format,
                              const struct cudaTextureDesc *description);

/* A level as the GPU holds it: cut to eight bits of fraction, and 0 for NaN. */
int32_t cushim_fixed_level(float level);

#endif
