/* reads.h: the sampler's operations; `serve` is its entry. It is compiled once for each kind of register, as vectors.h
 * tells. */
#include "emu/device/texture/interior.h"
#include "emu/device/texture/quads.h"

RARE_STAGE void sample_levels(const struct read *read)
{
    const floats *wanted = (const floats *)operand(read->request, CUSHIM_TEXTURE_LEVEL);
    ints levels[2][VECTORS], weights[2][VECTORS], takes_two[VECTORS];
    FOR_EACH_VECTOR (v) {
        ints chosen = choose_level(read->sampler, wanted[v]);
        levels[0][v] = chosen >> CUSHIM_FRACTION_BITS;
        levels[1][v] = levels[0][v] + 1;
        weights[1][v] = chosen & (CUSHIM_WHOLE - 1);
        weights[0][v] = CUSHIM_WHOLE - weights[1][v];
        takes_two[v] = read->active[v] & WHERE(weights[1][v] > 0);
    }
    struct blend blend;
    struct layout layout = {.corners = corners_in_quad(read)};
    layout.quads = weigh_levels(blend.quads, read, levels[0], read->active, weights[0]);
    layout.quads += weigh_levels(blend.quads + layout.quads, read, levels[1], takes_two, weights[1]);
    ints blended[CUSHIM_TEXEL_CHANNELS][VECTORS];
    if (read->sampler->is_linear || layout.quads > 1)
        blend_any_channels(read->sampler->is_linear ? read->results : blended, read->channels, read->sampler, &blend,
                           layout);
    /* A lone texel does not pass through the filter. */
    for (uint32_t channel = 0; !read->sampler->is_linear && channel < read->channels; channel++) {
        read_channel(read->results[channel], read->sampler, blend.quads->texels, channel);
        if (layout.quads > 1)
            merge(read->results[channel], blended[channel], takes_two);
    }
}

INLINE void clear_results(const struct cushim_texture_request *request, uint32_t first)
{
    UNROLLED
    for (uint32_t channel = 0; channel < CUSHIM_TEXEL_CHANNELS; channel++)
        if (channel >= first && channel < request->channels)
            IN_EVERY_VECTOR (v)
                ((ints *)request->results)[channel * VECTORS + v] = all(0);
}

/* How many axes a read can move along; 0 if it is not for interior.h. */
INLINE int axes_of_interior(const struct read *read)
{
    if (read->place.offsets || read->sampler->levels[0].size[0] > LONGEST_ARRAY)
        return 0;
    if (read->place.is_volume)
        return is_one_row(read) ? 0 : 3;
    return is_one_row(read) ? 1 : 2;
}

INLINE void sample_linear(const struct read *read)
{
    const struct cushim_sampler *sampler = read->sampler;
    int axes = axes_of_interior(read);
    struct blend blend;
    if (axes == 2 && weigh_interior(&blend, sampler, &read->place, read->active, 2)) {
        blend_channels(read->results, read->channels, sampler, &blend, (struct layout){1, 4});
        return;
    }
    bool is_weighed = axes == 3   ? weigh_interior(&blend, sampler, &read->place, read->active, 3)
                      : axes == 1 ? weigh_interior(&blend, sampler, &read->place, read->active, 1)
                                  : false;
    if (!is_weighed)
        weigh_level(blend.quads, read, sampler->levels, read->active, NULL);
    blend_any_channels(read->results, read->channels, sampler, &blend,
                       (struct layout){quads_in_level(read), corners_in_quad(read)});
}

INLINE void sample_nearest(const struct read *read)
{
    const struct cushim_texture_image *image = read->sampler->levels;
    int axes = axes_of_interior(read);
    struct interior interior;
    struct texels texels;
    if (axes && find_interior(&interior, read->sampler, &read->place, read->active, axes, false))
        load_inside(&texels, image->texels, interior.at, image->texel_bytes);
    else
        load_nearest(&texels, read, image, read->active);
    for (uint32_t channel = 0; channel < read->channels; channel++)
        read_channel(read->results[channel], read->sampler, &texels, channel);
}

INLINE void sample(struct read *read)
{
    find_place(&read->place, read->request);
    if (read->sampler->level_count > 1)
        sample_levels(read);
    else if (read->sampler->is_linear)
        sample_linear(read);
    else
        sample_nearest(read);
}

/* Normalized integers pass through the filter's 16 bits, which shows in signed bytes. */
INLINE void gather_channel(ints *result, const struct cushim_sampler *sampler, const struct texels *texels,
                           uint32_t channel)
{
    if (sampler->encodings[channel] != CUSHIM_AS_SIGNED_UNIT) {
        read_channel(result, sampler, texels, channel);
        return;
    }
    struct field field = field_of(sampler, channel);
    FOR_EACH_VECTOR (v)
        result[v] = bits_of(unit_of_sum(sampler, CUSHIM_WHOLE * extract(texels, field, v), true));
}

/* A channel that the format lacks gives zeros. */
RARE_STAGE void gather(struct read *read)
{
    static const int corners[4] = {2, 3, 1, 0};
    const struct cushim_sampler *sampler = read->sampler;
    struct blend blend;
    find_place(&read->place, read->request);
    read->place.is_seamless = false;
    if (axes_of_interior(read) != 2 || !weigh_interior(&blend, sampler, &read->place, read->active, 2)) {
        struct span x, y;
        distances z[VECTORS];
        find_span(&x, sampler, sampler->levels, &read->place, 0, GATHERING);
        find_span(&y, sampler, sampler->levels, &read->place, 1, GATHERING);
        const distances *slices = find_slices(z, read, sampler->levels);
        for (int i = 0; i < 4; i++)
            load_texels(&blend.quads->texels[i], sampler->levels, read->active,
                        (struct position){x.at[i % 2], y.at[i / 2], slices, read->border});
    }

    const ints *channels = operand(read->request, CUSHIM_TEXTURE_LEVEL);
    read->channels = read->request->channels;
    clear_results(read->request, 0);
    for (uint32_t channel = 0; channel < sampler->channel_count; channel++) {
        ints wanted[VECTORS], value[VECTORS], in_any = all(0);
        lanes_at_level(wanted, channels, read->active, channel);
        FOR_EACH_VECTOR (v)
            in_any |= wanted[v];
        for (uint32_t i = 0; any(in_any) && i < read->channels; i++) {
            gather_channel(value, sampler, &blend.quads->texels[corners[i]], channel);
            merge(read->results[i], value, wanted);
        }
    }
}

/* Whole coordinates, which name a texel of an image or else give zeros. */
RARE_STAGE void load(const struct read *read, const struct cushim_texture_image *image, int axes, bool clamps,
                     const ints *lanes)
{
    distances at[VECTORS] = {0};
    ints is_inside[VECTORS];
    FOR_EACH_VECTOR (v)
        is_inside[v] = lanes[v];
    for (int axis = 0; axis < axes; axis++)
        FOR_EACH_VECTOR (v) {
            ints index = operand(read->request, CUSHIM_TEXTURE_X + axis)[v];
            ints near = clamped(index, 0, (int32_t)image->size[axis] - 1);
            is_inside[v] &= clamps ? all(-1) : WHERE((words)index < image->size[axis]);
            at[v] = (at[v] + near * stride_along(image, axis)) & is_inside[v];
        }
    struct texels texels;
    load_inside(&texels, image->texels, at, image->texel_bytes);
    for (uint32_t channel = 0; channel < read->channels; channel++) {
        ints value[VECTORS];
        read_channel(value, read->sampler, &texels, channel);
        FOR_EACH_VECTOR (v)
            read->results[channel][v] = (value[v] & is_inside[v]) | (clamps ? read->results[channel][v] : all(0));
    }
}

RARE_STAGE void load_from_levels(const struct read *read)
{
    clear_results(read->request, 0);
    for (uint32_t level = 0; level < read->sampler->level_count; level++) {
        ints wanted[VECTORS], in_any = all(0);
        lanes_at_level(wanted, operand(read->request, CUSHIM_TEXTURE_LEVEL), read->active, level);
        FOR_EACH_VECTOR (v)
            in_any |= wanted[v];
        if (any(in_any))
            load(read, &read->sampler->levels[level], 3, true, wanted);
    }
}

INLINE void serve(const struct cushim_texture_request *request)
{
    const struct cushim_sampler *sampler = request->sampler;
    struct read read;
    read.request = request;
    read.sampler = sampler;
    read.border = sampler->has_border ? sampler->border : NULL;
    read.channels = (uint32_t)smaller(request->channels, sampler->channel_count);
    read.results = (ints(*)[VECTORS])request->results;
    IN_EVERY_VECTOR (v)
        read.active[v] = mask_of(request->lanes >> v * WIDTH);
    switch (request->operation) {
    case CUSHIM_TEXTURE_SAMPLE:
        sample(&read);
        break;
    case CUSHIM_TEXTURE_GATHER:
        gather(&read);
        break;
    case CUSHIM_TEXTURE_FETCH:
        if (sampler->levels[0].shape)
            read.channels = 0;
        else
            load(&read, sampler->levels, 1, false, read.active);
        break;
    case CUSHIM_TEXTURE_LOAD:
        load(&read, sampler->levels, 3, false, read.active);
        break;
    case CUSHIM_TEXTURE_LOAD_LEVEL:
        load_from_levels(&read);
        break;
    }
    clear_results(request, read.channels);
}
