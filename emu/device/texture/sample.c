/* sample.c: hands the reads of a warp to the sampler that suits them and the CPU. */
#include "emu/device/texture/request.h"
#include "emu/support/arithmetic.h"

const uint32_t cushim_texture_zeros[CUSHIM_WARP_SIZE] __attribute__((aligned(CUSHIM_TEXTURE_ALIGNMENT))) = {0};

static const struct cushim_sampler *sampler_of(uint64_t object)
{
    return (const struct cushim_sampler *)(uintptr_t)object;
}

const void *cushim_texture_record(uint64_t object)
{
    return sampler_of(object);
}

static void sample_lane_by_lane(const struct cushim_texture_request *request)
{
    FOR_EACH_BIT (lane, request->lanes) {
        uint32_t in[CUSHIM_TEXTURE_OPERANDS] = {0};
        FOR_EACH_BIT (i, request->given)
            in[i] = request->operands[i * CUSHIM_WARP_SIZE + lane];
        union cushim_texel texel;
        cushim_texture_read(&texel, (uintptr_t)request->sampler, request->operation, request->shape, in[0], in[1],
                            in[2], in[3], in[4], in[5]);
        for (uint32_t channel = 0; channel < request->channels; channel++)
            request->results[channel * CUSHIM_WARP_SIZE + lane] = texel.bits[channel];
    }
}

cushim_sample_function *cushim_sampler_for(const struct cushim_texture_image *image)
{
    if (cushim_bytes_in(image) > INT32_MAX - sizeof(uint32_t))
        return sample_lane_by_lane;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq"))
        return cushim_sample_warp_avx512;
    if (__builtin_cpu_supports("avx2"))
        return cushim_sample_warp_avx2;
#endif
    return cushim_sample_warp;
}

/* One or two lanes are read sooner one by one. */
static inline void sample_lanes(const struct cushim_texture_request *request)
{
    uint32_t others = request->lanes & (request->lanes - 1);
    (others & (others - 1) ? request->sampler->sample_warp : sample_lane_by_lane)(request);
}

__attribute__((noinline)) static void sample_each_object(struct cushim_texture_warp *warp,
                                                         struct cushim_texture_request request)
{
    uint32_t results[CUSHIM_TEXEL_CHANNELS][CUSHIM_WARP_SIZE] __attribute__((aligned(CUSHIM_TEXTURE_ALIGNMENT)));
    for (uint32_t all = request.lanes, rest = all; rest; rest &= ~request.lanes) {
        uint64_t object = warp->objects[lowest_bit(rest)];
        request.sampler = sampler_of(object);
        request.lanes = 0;
        FOR_EACH_BIT (lane, rest)
            request.lanes |= (uint32_t)(warp->objects[lane] == object) << lane;
        request.results = (uint32_t *)(rest == all ? warp->results : results);
        sample_lanes(&request);
        for (uint32_t channel = 0; rest != all && channel < request.channels; channel++)
            FOR_EACH_BIT (lane, request.lanes)
                warp->results[channel][lane] = results[channel][lane];
    }
}

void cushim_texture_read_warp(struct cushim_texture_warp *warp, uint32_t lanes, uint32_t given, uint32_t operation,
                              uint32_t shape, uint32_t channels)
{
    struct cushim_texture_request request = {
        .sampler = sampler_of(warp->objects[0]),
        .operation = operation,
        .shape = shape,
        .channels = channels,
        .lanes = lanes,
        .given = given & ~CUSHIM_TEXTURE_GIVES_OBJECTS,
        .operands = (const uint32_t *)warp->operands,
        .results = (uint32_t *)warp->results,
    };
    if (given & CUSHIM_TEXTURE_GIVES_OBJECTS)
        sample_each_object(warp, request);
    else
        sample_lanes(&request);
}
