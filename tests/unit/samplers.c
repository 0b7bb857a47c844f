/* samplers.c: every sampler that this CPU can run gives what one thread gets, on random textures and reads. The cases
 * in tests/cases/texture hold that to the GPU.
 *
 * usage: samplers [TEXTURES] */
#include "emu/device/texture/request.h"
#include "emu/support/arithmetic.h"
#include "emu/support/list.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LANES = CUSHIM_WARP_SIZE, WARPS_PER_TEXTURE = 12, MOST_BYTES = 1 << 22 };

static const uint32_t shapes[] = {cudaTextureType1D,
                                  cudaTextureType2D,
                                  cudaTextureType3D,
                                  cudaTextureType1DLayered,
                                  cudaTextureTypeCubemap,
                                  cudaTextureType2DLayered,
                                  cudaTextureTypeCubemapLayered};

static uint64_t state;

static uint32_t any_word(void)
{
    return (uint32_t)scramble(++state);
}

static uint32_t below(uint32_t limit)
{
    return any_word() % limit;
}

static float between(float low, float high)
{
    return low + (high - low) * (float)below(1 << 24) * 0x1p-24F;
}

static uint32_t extreme_float(void)
{
    static const uint32_t sizes[] = {0,          1,          0x7fffff,   0x800000,   0x800001,  0x3f000000,
                                     0x3f800000, 0x4e800000, 0x7f7fffff, 0x7f800000, 0x7f800001};
    return below(4) ? sizes[below(COUNT_OF(sizes))] | below(2) << 31 : any_word();
}

/* Two halves, or one float. Near exponents, and short significands, make sums that cancel and that tie. */
static uint32_t random_reals(uint32_t style, bool are_halves)
{
    static const uint32_t exponents[] = {0, 1, 24, 34, 120, 126, 248, 252};
    uint32_t word = any_word() & (style & 8 ? 0xffff000f : UINT32_MAX);
    if (are_halves)
        return style & 16 ? word : (word & 0x8fff8fff) | style % 8 * 0x10001000;
    if (style & 16 && !below(8))
        return extreme_float();
    return (word & 0x807fffff) | (exponents[style % 8] + below(style & 32 ? 2 : 4)) << 23;
}

static void fill(char *bytes, size_t count, const struct cudaChannelFormatDesc *format)
{
    uint32_t style = any_word();
    for (size_t i = 0; i < count; i += sizeof(uint32_t)) {
        uint32_t word = format->f == cudaChannelFormatKindFloat ? random_reals(style, format->x == 16) : any_word();
        word &= style >> 6 & 7 || below(2) ? UINT32_MAX : 0x80000000;
        memcpy(bytes + i, &word, sizeof word);
    }
}

static struct cushim_texture_image random_image(uint32_t texel_bytes)
{
    uint32_t shape = shapes[below(COUNT_OF(shapes))], side = 1 + below(below(2) ? 4 : 20);
    struct cushim_texture_image image = {
        .size = {side, 1 + below(below(2) ? 4 : 20), 1}, .texel_bytes = texel_bytes, .shape = shape};
    if (shape == cudaTextureType1D || shape == cudaTextureType1DLayered)
        image.size[1] = 1;
    if (shape == cudaTextureType1D && !below(8))
        image.size[0] = 1 + below(1 << 17);
    if (shape == cudaTextureType3D || shape == cudaTextureType1DLayered || shape == cudaTextureType2DLayered)
        image.size[2] = 1 + below(9);
    if (shape == cudaTextureTypeCubemap || shape == cudaTextureTypeCubemapLayered) {
        image.size[1] = side;
        image.size[2] = CUSHIM_CUBE_FACES * (shape == cudaTextureTypeCubemap ? 1 : 2);
    }
    return image;
}

/* Returns the shape to read it as. */
static uint32_t make_texture(struct cushim_sampler *sampler, char *memory)
{
    struct cudaChannelFormatDesc format = {.f = below(2) ? cudaChannelFormatKindFloat : below(2)};
    format.x = format.f == cudaChannelFormatKindFloat ? 32 >> !below(3) : 8 << below(3);
    struct cushim_texture_image image = random_image((uint32_t)format.x / 8 << below(3));
    uint32_t shape = image.shape;
    *sampler = (struct cushim_sampler){.level_count = below(3) ? 1 : 2 + below(3)};
    if (sampler->level_count == 1 && shape <= cudaTextureType2D && below(2))
        image.shape = 0;
    memory += image.texel_bytes * below(4);
    for (uint32_t level = 0; level < sampler->level_count; level++) {
        image.texels = memory;
        image.row_bytes = (size_t)image.size[0] * image.texel_bytes;
        image.slice_bytes = image.row_bytes * image.size[1];
        fill(memory, image.slice_bytes * image.size[2], &format);
        memory += image.slice_bytes * image.size[2];
        sampler->levels[level] = image;
        for (int axis = 0; axis < 2 + (shape == cudaTextureType3D); axis++)
            image.size[axis] = (uint32_t)larger(image.size[axis] / 2, 1);
    }

    bool to_unit = format.f != cudaChannelFormatKindFloat && format.x < 32 && below(4);
    bool may_filter = to_unit || format.f == cudaChannelFormatKindFloat;
    struct cudaTextureDesc description = {
        .filterMode = may_filter && below(4),
        .readMode = to_unit,
        .sRGB = !below(3),
        .normalizedCoords = below(2) || sampler->level_count > 1,
        .mipmapFilterMode = may_filter && below(3),
        .mipmapLevelBias = below(2) ? 0 : between(-1, 1),
        .minMipmapLevelClamp = below(4) ? 0 : between(0, 2),
        .maxMipmapLevelClamp = below(4) ? 9 : between(0, 3),
        .seamlessCubemap = (int)below(2),
    };
    for (int i = 0; i < 3; i++)
        description.addressMode[i] = below(4);
    for (int i = 0; i < 4; i++)
        description.borderColor[i] = between(-1, 1);
    cushim_sampler_configure(sampler, &format, &description);
    return shape;
}

static uint32_t random_coordinate(const struct cushim_texture_request *request, int axis, bool is_central)
{
    const struct cushim_sampler *sampler = request->sampler;
    uint32_t size = sampler->levels[0].size[axis];
    if (request->operation > CUSHIM_TEXTURE_GATHER)
        return below(16) ? below(size + 2) - 1 : any_word();
    if (!is_central && !below(24))
        return extreme_float();
    bool is_cube = (request->shape & cudaTextureTypeCubemap) == cudaTextureTypeCubemap;
    float at = is_central ? between(0.15F, 0.85F)
               : is_cube  ? between(-1, 1)
               : below(4) ? between(0, 1)
                          : between(-5, 5);
    if (!below(3))
        at = roundf(at * (float)size * 2) / 2 / (float)size;
    return BIT_CAST(uint32_t, at *(float)(sampler->is_normalized ? 1 : size));
}

static void make_reads(struct cushim_texture_request *request, struct cushim_texture_warp *warp)
{
    uint32_t shape = request->shape, operation = below(2) ? CUSHIM_TEXTURE_SAMPLE : below(5);
    if (operation == CUSHIM_TEXTURE_GATHER && shape == cudaTextureType3D)
        operation = CUSHIM_TEXTURE_SAMPLE;
    int axes = shape & 8 ? 3 : (int)shape & 3;
    bool is_central = below(2);
    request->operation = operation;
    request->channels = 1 + below(CUSHIM_TEXEL_CHANNELS);
    request->lanes = below(2) ? UINT32_MAX : (any_word() & (uint32_t)scramble(~state)) | 1U << below(LANES);
    request->given = (1U << axes) - 1;
    request->given |= (uint32_t)(shape >= cudaTextureType1DLayered) << CUSHIM_TEXTURE_LAYER;
    request->given |= 1U << CUSHIM_TEXTURE_LEVEL;
    request->given |= (uint32_t)(operation <= CUSHIM_TEXTURE_GATHER && !below(4) && axes < 3 + (shape == 3))
                      << CUSHIM_TEXTURE_OFFSETS;
    for (int lane = 0; lane < LANES; lane++) {
        for (int axis = 0; axis < 3; axis++)
            warp->operands[axis][lane] = random_coordinate(request, axis, is_central);
        warp->operands[CUSHIM_TEXTURE_LAYER][lane] = below(7) - 1;
        warp->operands[CUSHIM_TEXTURE_OFFSETS][lane] = below(1U << CUSHIM_OFFSET_BITS * axes);
        uint32_t level = below(8) ? BIT_CAST(uint32_t, below(2) ? between(-1, 4) : (float)below(4)) : extreme_float();
        warp->operands[CUSHIM_TEXTURE_LEVEL][lane] = operation == CUSHIM_TEXTURE_SAMPLE ? level : below(5);
    }
    request->operands = (const uint32_t *)warp->operands;
    request->results = (uint32_t *)warp->results;
}

static void compare(const char *name, const struct cushim_texture_request *request, const uint64_t *objects)
{
    FOR_EACH_BIT (lane, request->lanes) {
        uint32_t in[CUSHIM_TEXTURE_OPERANDS] = {0};
        FOR_EACH_BIT (i, request->given)
            in[i] = request->operands[i * LANES + lane];
        union cushim_texel want;
        cushim_texture_read(&want, objects ? objects[lane] : (uintptr_t)request->sampler, request->operation,
                            request->shape, in[0], in[1], in[2], in[3], in[4], in[5]);
        for (uint32_t channel = 0; channel < request->channels; channel++) {
            uint32_t got = request->results[channel * LANES + lane];
            if (got == want.bits[channel])
                continue;
            printf("%s: operation %d of shape %#x at (%#x, %#x, %#x) gives %#x for %#x in channel %u, of encoding %d\n",
                   name, request->operation, request->shape, in[0], in[1], in[2], got, want.bits[channel], channel,
                   request->sampler->encodings[channel]);
            exit(EXIT_FAILURE);
        }
    }
}

static void try_sampler(cushim_sample_function *sample, const char *name, const struct cushim_texture_request *request)
{
    memset(request->results, 0x5a, sizeof(uint32_t[CUSHIM_TEXEL_CHANNELS][LANES]));
    sample(request);
    compare(name, request, NULL);
}

/* Some lanes read the texture with other address modes, and some as if it were too large for the warp's samplers. */
static void try_mixed_objects(const struct cushim_texture_request *request, struct cushim_texture_warp *warp)
{
    struct cushim_sampler others[] = {*request->sampler, *request->sampler, *request->sampler};
    others[1].modes[0] = others[1].modes[1] = cudaAddressModeClamp;
    others[2].sample_warp =
        cushim_sampler_for(&(struct cushim_texture_image){.size = {1 << 30, 1, 1}, .texel_bytes = 4});
    for (int lane = 0; lane < LANES; lane++)
        warp->objects[lane] = request->lanes >> lane & 1 ? (uintptr_t)&others[below(COUNT_OF(others))] : 0;
    cushim_texture_read_warp(warp, request->lanes, request->given | CUSHIM_TEXTURE_GIVES_OBJECTS, request->operation,
                             request->shape, request->channels);
    compare("mixed objects", request, warp->objects);
}

int main(int argc, char **argv)
{
    static char memory[2 * MOST_BYTES] __attribute__((aligned(CUSHIM_TEXTURE_ALIGNMENT)));
    long textures = argc > 1 ? strtol(argv[1], NULL, 10) : 2000;
    for (long i = 0; i < textures; i++) {
        struct cushim_sampler sampler;
        struct cushim_texture_warp warp;
        struct cushim_texture_request request = {.sampler = &sampler, .shape = make_texture(&sampler, memory)};
        for (int j = 0; j < WARPS_PER_TEXTURE; j++) {
            make_reads(&request, &warp);
            try_sampler(cushim_sample_warp, "16-byte registers", &request);
#ifdef __x86_64__
            if (__builtin_cpu_supports("avx2"))
                try_sampler(cushim_sample_warp_avx2, "AVX2", &request);
            if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq"))
                try_sampler(cushim_sample_warp_avx512, "AVX-512", &request);
#endif
            try_mixed_objects(&request, &warp);
        }
    }
    printf("%ld textures agree\n", textures);
    return EXIT_SUCCESS;
}
