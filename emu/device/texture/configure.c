/* configure.c: turns a texture's format and description into a sampler. */
#include "emu/device/texture/texture.h"

#include <cushim/math_library.h>

#include <math.h>
#include <string.h>

const int32_t cushim_srgb_light[256] = {
#include "emu/device/texture/srgb.def"
};

/* The sRGB byte that comes nearest to a level of light. */
static uint32_t srgb_of(float light)
{
    uint32_t byte = 0;
    while (byte < UINT8_MAX &&
           2 * CUSHIM_SRGB_ONE * light > (float)(cushim_srgb_light[byte] + cushim_srgb_light[byte + 1]))
        byte++;
    return byte;
}

static enum cushim_encoding encoding_of(const struct cudaChannelFormatDesc *format,
                                        const struct cudaTextureDesc *description, uint32_t channel, uint32_t count)
{
    bool is_signed = format->f == cudaChannelFormatKindSigned;
    if (format->f == cudaChannelFormatKindFloat)
        return format->x == 16 ? CUSHIM_AS_HALF : CUSHIM_AS_FLOAT;
    if (description->readMode == cudaReadModeElementType)
        return is_signed ? CUSHIM_AS_SIGNED : CUSHIM_AS_UNSIGNED;
    if (is_signed)
        return CUSHIM_AS_SIGNED_UNIT;
    bool is_alpha = count > 1 && channel == count - 1;
    return description->sRGB && format->x == 8 && !is_alpha ? CUSHIM_AS_SRGB : CUSHIM_AS_UNSIGNED_UNIT;
}

/* The GPU keeps four more bits than it needs, and rounds a tie towards zero. */
static uint32_t to_unit(float value, float least, uint32_t bits)
{
    double scale = (double)(1U << (bits + 4)), clamped = isnan(value) ? 0 : fminf(fmaxf(value, least), 1);
    double magnitude = ceil(floor(fabs(clamped) * scale) / scale * ((1U << bits) - 1) - 0.5);
    return (uint32_t)(int32_t)copysign(magnitude, clamped);
}

/* An integer texture takes the colour's bits, not its value. */
static uint32_t encode_border(float colour, enum cushim_encoding encoding, uint32_t bits)
{
    if (encoding == CUSHIM_AS_SIGNED_UNIT)
        return to_unit(colour, -1, bits - 1);
    if (encoding == CUSHIM_AS_UNSIGNED_UNIT)
        return to_unit(colour, 0, bits);
    if (encoding == CUSHIM_AS_SRGB)
        return srgb_of(colour);
    if (encoding == CUSHIM_AS_HALF)
        return cushim_f32_to_f16(colour, CUSHIM_ROUND_ZERO);
    return (union cushim_texel){.real = {colour}}.bits[0];
}

/* A level as the GPU holds it: cut to eight bits of fraction, and 0 for NaN. */
static int32_t fixed_level(float level)
{
    const float limit = CUSHIM_FARTHEST_LEVEL;
    return isnan(level) ? 0 : (int32_t)(fminf(fmaxf(level, -limit), limit) * CUSHIM_WHOLE);
}

static void find_plain_reads(struct cushim_sampler *sampler)
{
    const struct cushim_texture_image *image = &sampler->levels[0];
    enum cushim_encoding encoding = sampler->encodings[0];
    bool is_stored_as_read =
        encoding == CUSHIM_AS_SIGNED || encoding == CUSHIM_AS_UNSIGNED || encoding == CUSHIM_AS_FLOAT;
    bool takes_nearest = !sampler->is_linear && !sampler->is_normalized && sampler->level_count == 1 &&
                         sampler->modes[0] == cudaAddressModeClamp && sampler->modes[1] == cudaAddressModeClamp &&
                         image->size[0] <= 1 << 24; /* so that a float holds each index */
    uint32_t tag = is_stored_as_read ? CUSHIM_TEXEL_TAG(image->texel_bytes, sampler->channel_count) : 0;
    sampler->plain = (struct cushim_plain_texture){
        .texels = image->texels,
        .width = image->size[0],
        .height = image->size[1],
        .row_bytes = (uint32_t)image->row_bytes,
        .fetch_tag = image->shape ? 0 : tag,
        .point_tag = takes_nearest ? tag : 0,
        .is_signed = encoding == CUSHIM_AS_SIGNED,
    };
}

void cushim_sampler_configure(struct cushim_sampler *sampler, const struct cudaChannelFormatDesc *format,
                              const struct cudaTextureDesc *description)
{
    uint32_t bytes = sampler->channel_bytes = (uint32_t)format->x / 8;
    sampler->channel_count = sampler->levels[0].texel_bytes / bytes;
    for (uint32_t channel = 0; channel < sampler->channel_count; channel++) {
        sampler->encodings[channel] = encoding_of(format, description, channel, sampler->channel_count);
        uint32_t stored = encode_border(description->borderColor[channel], sampler->encodings[channel], 8 * bytes);
        memcpy((char *)sampler->border + (size_t)channel * bytes, &stored, bytes);
    }

    sampler->is_normalized = description->normalizedCoords;
    for (int axis = 0; axis < 3; axis++) {
        enum cudaTextureAddressMode mode = description->addressMode[axis];
        sampler->modes[axis] = sampler->is_normalized || mode == cudaAddressModeBorder ? mode : cudaAddressModeClamp;
        sampler->has_border |= mode == cudaAddressModeBorder;
    }
    sampler->is_linear = description->filterMode == cudaFilterModeLinear;
    sampler->is_linear_between_levels = description->mipmapFilterMode == cudaFilterModeLinear;
    sampler->is_seamless = description->seamlessCubemap;
    sampler->is_anisotropic = description->maxAnisotropy > 1;
    sampler->bias = fixed_level(description->mipmapLevelBias);
    sampler->lowest_level = fixed_level(description->minMipmapLevelClamp);
    sampler->highest_level = fixed_level(description->maxMipmapLevelClamp);
    sampler->sample_warp = cushim_sampler_for(sampler->levels);
    find_plain_reads(sampler);
}
