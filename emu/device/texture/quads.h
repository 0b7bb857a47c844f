/* quads.h: finds the texels that any sample takes, and their weights, in one level or in several. */
#ifndef CUSHIM_DEVICE_TEXTURE_QUADS_H
#define CUSHIM_DEVICE_TEXTURE_QUADS_H

#include "emu/device/texture/cube.h"
#include "emu/device/texture/filter.h"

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
    IN_EVERY_VECTOR (v)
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
    FOR_EACH_VECTOR (v) {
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
        FOR_EACH_VECTOR (v)
            share_weight(quads, v, weights[v], all(0), all(0));
        return;
    }
    struct span x, y, z;
    int corners = corners_in_quad(read);
    find_span(&x, read->sampler, image, &read->place, 0, LINEAR);
    if (corners == 4)
        find_span(&y, read->sampler, image, &read->place, 1, LINEAR);
    else
        IN_EVERY_VECTOR (v)
            y.at[0][v] = y.weight[v] = all(0);

    const distances *slices[2] = {z.at[0], z.at[1]};
    if (read->place.is_volume) {
        find_span(&z, read->sampler, image, &read->place, 2, LINEAR);
        FOR_EACH_VECTOR (v) {
            ints weight = weights ? weights[v] : all(CUSHIM_WHOLE), back = part_of(weight, z.weight[v]);
            share_weight(&quads[0], v, weight - back, x.weight[v], y.weight[v]);
            share_weight(&quads[1], v, back, x.weight[v], y.weight[v]);
        }
    } else {
        slices[0] = find_slices(z.at[0], read, image);
        if (weights)
            FOR_EACH_VECTOR (v)
                share_weight(quads, v, weights[v], x.weight[v], y.weight[v]);
        else
            IN_EVERY_VECTOR (v)
                share_whole(quads, v, x.weight[v], y.weight[v]);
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
    FOR_EACH_VECTOR (v)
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
    FOR_EACH_VECTOR (v)
        sets |= all(1) << levels[v] & lanes[v];
    return union_of(sets);
}

INLINE void lanes_at_level(ints *wanted, const ints *levels, const ints *lanes, uint32_t level)
{
    FOR_EACH_VECTOR (v)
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

#endif
