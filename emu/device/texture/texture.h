/* texture.h: what lies behind a texture object or a surface object. The API fills these in; kernels only read them. */
#ifndef CUSHIM_DEVICE_TEXTURE_H
#define CUSHIM_DEVICE_TEXTURE_H

#include <cushim/sampler.h>

#include <stdbool.h>

enum {
    CUSHIM_MOST_LEVELS = 18,
    CUSHIM_CUBE_FACES = 6,
    /* Coordinates, weights and levels have eight bits after the point. */
    CUSHIM_FRACTION_BITS = 8,
    CUSHIM_WHOLE = 1 << CUSHIM_FRACTION_BITS,
    CUSHIM_FARTHEST_LEVEL = 1024, /* a level or a bias is cut to this */
    CUSHIM_SRGB_ONE = 16384,
};

static inline bool cushim_is_volume(const struct cushim_texture_image *image)
{
    return image->shape == cudaTextureType3D;
}

/* From the first texel to the end of the last. */
static inline uint64_t cushim_bytes_in(const struct cushim_texture_image *image)
{
    return (image->size[2] - 1) * image->slice_bytes + (image->size[1] - 1) * image->row_bytes +
           (uint64_t)image->size[0] * image->texel_bytes;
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

struct cushim_texture_request;
typedef void cushim_sample_function(const struct cushim_texture_request *request);

struct cushim_sampler {
    struct cushim_plain_texture plain; /* first: the object is its address */

    uint32_t channel_count, channel_bytes;
    enum cushim_encoding encodings[4];
    uint32_t border[4]; /* stored as a texel is */

    enum cudaTextureAddressMode modes[3];
    bool is_normalized, is_linear, is_linear_between_levels, is_seamless, is_anisotropic, has_border;
    int32_t bias, lowest_level, highest_level; /* with a fraction */

    uint32_t level_count;
    struct cushim_texture_image levels[CUSHIM_MOST_LEVELS];

    cushim_sample_function *sample_warp;
};

/* What reads this image soonest for a warp, on this CPU. */
cushim_sample_function *cushim_sampler_for(const struct cushim_texture_image *image);

/* Completes a sampler whose levels have been set. The format and the description have been checked. */
void cushim_sampler_configure(struct cushim_sampler *sampler, const struct cudaChannelFormatDesc *format,
                              const struct cudaTextureDesc *description);

/* What gradient.c leaves to the runtime. The first is the host's log2f, and the second ends the launch. */
__attribute__((const)) float cushim_texture_log2(float length);
void cushim_texture_refuse_anisotropy(void);

/* The light of each sRGB byte, out of CUSHIM_SRGB_ONE. */
extern const int32_t cushim_srgb_light[256];

#endif
