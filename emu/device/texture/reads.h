/* reads.h: the sampler, whose entry is serve. It is compiled once for each kind of register; see vectors.h. */
#include "emu/device/texture/cube.h"
#include "emu/device/texture/interior.h"

/* A request on its way. */
struct read {
    const struct cushim_texture_request *request;
    const struct cushim_sampler *sampler;
    const uint32_t *border; /* null if no address mode leads there */
    uint32_t channels;      /* that are wanted, and that the format has */
    ints (*results)[VECTORS];
    ints active[VECTORS];
    struct place place;
};

/* One level */

/* Returns their distances, which are in `room` unless all are 0. */
INLINE const distances *find_slices(distances *room, const struct read *read, const struct cushim_texture_image *image)
{
    if (!read->place.slices)
        return (const distances *)cushim_texture_zeros;
    IN_EVERY_VECTOR(v)
    room[v] = read->place.slices[v] * stride_along(image, 2);
    return room;
}

/* Whether every y gives the same row. */
INLINE bool is_one_row(const struct read *read)
{
    return read->sampler->levels[0].size[1] == 1 && read->sampler->modes[1] != cudaAddressModeBorder &&
           !read->place.is_seamless;
}

RARE_STAGE void load_nearest(struct texels *texels, const struct read *read, const struct cushim_texture_image *image,
                             const ints *wanted)
{
    struct span x, y, z;
    const distances *rows = (const distances *)cushim_texture_zeros;
    find_span(&x, read->sampler, image, &read->place, 0, NEAREST);
    if (!is_one_row(read)) {
        find_span(&y, read->sampler, image, &read->place, 1, NEAREST);
        rows = y.at[0];
    }
    const distances *slices = z.at[0];
    if (read->place.is_volume)
        find_span(&z, read->sampler, image, &read->place, 2, NEAREST);
    else
        slices = find_slices(z.at[0], read, image);
    load_texels(texels, image, wanted, (struct position){x.at[0], rows, slices, read->border});
}

/* Few quads reach past the edge of a cube's face, so those are put right one by one. */
STAGE void cross_edges(struct quad *quad, const struct read *read, const struct cushim_texture_image *image,
                       const ints *wanted, const struct span *x, const struct span *y)
{
    uint32_t last = image->size[0] - 1;
    FOR_EACH_VECTOR(v)
    {
        ints crosses = wanted[v] & (WHERE((words)x->first[v] >= last) | WHERE((words)y->first[v] >= last));
        for (int i = 0; any(crosses) && i < WIDTH; i++) {
            if (!IN_LANE(int32_t, &crosses, i))
                continue;
            int lane = v * WIDTH + i;
            int32_t weights[4];
            const char *texels[4];
            for (int corner = 0; corner < 4; corner++)
                weights[corner] = IN_LANE(int32_t, quad->weights[corner], lane);
            cushim_cube_find_quad(texels, weights, image, IN_LANE(int32_t, x->first, lane),
                                  IN_LANE(int32_t, y->first, lane), IN_LANE(uint32_t, read->place.slices, lane));
            for (int corner = 0; corner < 4; corner++) {
                uint32_t stored[4] = {0};
                if (weights[corner])
                    memcpy(stored, texels[corner], image->texel_bytes);
                IN_LANE(int32_t, quad->weights[corner], lane) = weights[corner];
                for (uint32_t word = 0; word < words_in(image); word++)
                    IN_LANE(uint32_t, quad->texels[corner].words[word], lane) = stored[word];
            }
        }
    }
}

INLINE void load_row(struct texels *pair, const struct read *read, const struct cushim_texture_image *image,
                     const ints *wanted, const struct span *x, struct position position, bool is_paired)
{
    position.border = read->border;
    position.x = x->at[0];
    is_paired = is_paired && load_pairs(pair, image, wanted, position);
    for (int i = 0; i < 2; i++) {
        position.x = x->at[i];
        if (!is_paired)
            load_texels(&pair[i], image, wanted, position);
        else if (read->border)
            paint_border(&pair[i], words_in(image), position.x, position.y, position.z, read->border);
    }
}

INLINE int corners_in_quad(const struct read *read)
{
    return read->sampler->is_linear && !is_one_row(read) ? 4 : 2;
}

INLINE int quads_in_level(const struct read *read)
{
    return read->sampler->is_linear && read->place.is_volume ? 2 : 1;
}

/* `weights` is null if the level has the whole weight. */
RARE_STAGE void weigh_level(struct quad *quads, const struct read *read, const struct cushim_texture_image *image,
                            const ints *wanted, const ints *weights)
{
    if (!read->sampler->is_linear) {
        load_nearest(quads->texels, read, image, wanted);
        quads->texels[1] = quads->texels[0];
        FOR_EACH_VECTOR(v)
        share_weight(quads, v, weights[v], all(0), all(0));
        return;
    }
    struct span x, y, z;
    int corners = corners_in_quad(read);
    find_span(&x, read->sampler, image, &read->place, 0, LINEAR);
    if (corners == 4)
        find_span(&y, read->sampler, image, &read->place, 1, LINEAR);
    else
        IN_EVERY_VECTOR(v)
    y.at[0][v] = y.weight[v] = all(0);

    const distances *slices[2] = {z.at[0], z.at[1]};
    if (read->place.is_volume) {
        find_span(&z, read->sampler, image, &read->place, 2, LINEAR);
        FOR_EACH_VECTOR(v)
        {
            ints weight = weights ? weights[v] : all(CUSHIM_WHOLE), back = part_of(weight, z.weight[v]);
            share_weight(&quads[0], v, weight - back, x.weight[v], y.weight[v]);
            share_weight(&quads[1], v, back, x.weight[v], y.weight[v]);
        }
    } else {
        slices[0] = find_slices(z.at[0], read, image);
        if (weights)
            FOR_EACH_VECTOR(v)
        share_weight(quads, v, weights[v], x.weight[v], y.weight[v]);
        else IN_EVERY_VECTOR(v) share_whole(quads, v, x.weight[v], y.weight[v]);
    }

    bool is_paired = 2 * image->texel_bytes <= LONGEST_PAIR && are_neighbours(&x, image);
    for (int q = 0; q < quads_in_level(read); q++)
        for (int i = 0; i < corners; i += 2)
            load_row(&quads[q].texels[i], read, image, wanted, &x, (struct position){.y = y.at[i / 2], .z = slices[q]},
                     is_paired);
    if (read->place.is_seamless)
        cross_edges(quads, read, image, wanted, &x, &y);
}

/* Several levels. Each is read for the lanes that want it, and neighbours mostly want the same. */

INLINE void merge(ints *kept, const ints *added, const ints *lanes)
{
    FOR_EACH_VECTOR(v)
    kept[v] = choose(lanes[v], added[v], kept[v]);
}

INLINE void merge_texels(struct texels *kept, const struct texels *added, const struct read *read, const ints *lanes)
{
    for (uint32_t i = 0; i < words_in(read->sampler->levels); i++)
        merge(kept->words[i], added->words[i], lanes);
}

/* A bit for each level that one of these lanes wants. */
INLINE uint32_t levels_among(const ints *levels, const ints *lanes)
{
    ints sets = all(0);
    FOR_EACH_VECTOR(v)
    sets |= all(1) << levels[v] & lanes[v];
    return union_of(sets);
}

INLINE void lanes_at_level(ints *wanted, const ints *levels, const ints *lanes, uint32_t level)
{
    FOR_EACH_VECTOR(v)
    wanted[v] = lanes[v] & WHERE(levels[v] == (int32_t)level);
}

/* Sets the quads of each lane's level, and returns how many. The other lanes' weights must be 0, or of no interest. */
STAGE int weigh_levels(struct quad *kept, const struct read *read, const ints *levels, const ints *lanes,
                       const ints *weights)
{
    struct quad added[2];
    uint32_t present = levels_among(levels, lanes);
    FOR_EACH_BIT (level, present) {
        bool is_first = level == lowest_bit(present);
        ints wanted[VECTORS];
        lanes_at_level(wanted, levels, lanes, level);
        weigh_level(is_first ? kept : added, read, &read->sampler->levels[level], wanted, weights);
        for (int q = 0; !is_first && q < quads_in_level(read); q++)
            for (int i = 0; i < corners_in_quad(read); i++) {
                merge(kept[q].weights[i], added[q].weights[i], wanted);
                merge_texels(&kept[q].texels[i], &added[q].texels[i], read, wanted);
            }
    }
    return present ? quads_in_level(read) : 0;
}

RARE_STAGE void sample_levels(const struct read *read)
{
    const floats *wanted = (const floats *)operand(read->request, CUSHIM_TEXTURE_LEVEL);
    ints levels[2][VECTORS], weights[2][VECTORS], takes_two[VECTORS];
    FOR_EACH_VECTOR(v)
    {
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

/* Operations */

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
    FOR_EACH_VECTOR(v)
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
    for (uint32_t i = 0; i < read->channels; i++)
        FOR_EACH_VECTOR(v)
    read->results[i][v] = all(0);
    for (uint32_t channel = 0; channel < sampler->channel_count; channel++) {
        ints wanted[VECTORS], value[VECTORS], in_any = all(0);
        lanes_at_level(wanted, channels, read->active, channel);
        FOR_EACH_VECTOR(v)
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
    FOR_EACH_VECTOR(v)
    is_inside[v] = lanes[v];
    for (int axis = 0; axis < axes; axis++)
        FOR_EACH_VECTOR(v)
        {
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
        FOR_EACH_VECTOR(v)
        read->results[channel][v] = (value[v] & is_inside[v]) | (clamps ? read->results[channel][v] : all(0));
    }
}

INLINE void clear_results(const struct cushim_texture_request *request, uint32_t first)
{
    UNROLLED
    for (uint32_t channel = 0; channel < CUSHIM_TEXEL_CHANNELS; channel++)
        if (channel >= first && channel < request->channels)
            IN_EVERY_VECTOR(v)
    ((ints *)request->results)[channel * VECTORS + v] = all(0);
}

RARE_STAGE void load_from_levels(const struct read *read)
{
    clear_results(read->request, 0);
    for (uint32_t level = 0; level < read->sampler->level_count; level++) {
        ints wanted[VECTORS], in_any = all(0);
        lanes_at_level(wanted, operand(read->request, CUSHIM_TEXTURE_LEVEL), read->active, level);
        FOR_EACH_VECTOR(v)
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
    IN_EVERY_VECTOR(v)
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
