/* cube.c: projects directions onto the faces of a cube, and walks across its edges. */
#include "emu/device/texture/cube.h"

#include <math.h>

/* For each of a face's own axes, the cube's axis that it follows, and in which sense. */
static const struct {
    uint8_t axis[3];
    int8_t sense[3];
} faces[] = {
    {{2, 1, 0}, {-1, -1, 1}}, {{2, 1, 0}, {1, -1, -1}}, {{0, 2, 1}, {1, 1, 1}},
    {{0, 2, 1}, {1, -1, -1}}, {{0, 1, 2}, {1, -1, 1}},  {{0, 1, 2}, {-1, -1, -1}},
};

/* The face that a direction points at. In a tie, z wins over y, and y over x. */
static uint32_t face_of(const float direction[3])
{
    uint32_t axis = 2;
    if (fabsf(direction[1]) > fabsf(direction[axis]))
        axis = 1;
    if (fabsf(direction[0]) > fabsf(direction[axis]))
        axis = 0;
    return 2 * axis + (direction[axis] < 0);
}

/* A direction in a face's own axes: along its rows, down its columns, and out through it. */
static void to_face(float local[3], const float direction[3], uint32_t face)
{
    for (int i = 0; i < 3; i++)
        local[i] = direction[faces[face].axis[i]] * (float)faces[face].sense[i];
}

/* In half texels from the centre, the cube's faces lie at `side`, and the texel one beyond the edge. Folding it over
 * the edge puts it on the next face, one in from this one. */
static void cross_edge(int32_t *x, int32_t *y, uint32_t *face, uint32_t side)
{
    float reach = (float)side, direction[3];
    float local[3] = {(float)(2 * *x + 1) - reach, (float)(2 * *y + 1) - reach, reach - 1};
    for (int i = 0; i < 3; i++)
        direction[faces[*face].axis[i]] = local[i] * (float)faces[*face].sense[i];
    *face = face_of(direction);
    to_face(local, direction, *face);
    *x = (int32_t)(local[0] + reach) / 2;
    *y = (int32_t)(local[1] + reach) / 2;
}

static const char *find_texel(const struct cushim_texture_image *image, int32_t x, int32_t y, uint32_t slice)
{
    uint32_t side = image->size[0], face = slice % CUSHIM_CUBE_FACES, first_face = slice - face;
    int edges_passed = ((uint32_t)x >= side) + ((uint32_t)y >= side);
    if (edges_passed == 2)
        return NULL;
    if (edges_passed == 1)
        cross_edge(&x, &y, &face, side);
    return image->texels + (first_face + face) * image->slice_bytes + y * image->row_bytes +
           (size_t)x * image->texel_bytes;
}

void cushim_cube_find_quad(const char *texels[4], int32_t weights[4], const struct cushim_texture_image *image,
                           int32_t x, int32_t y, uint32_t slice)
{
    int32_t spare = 0;
    for (int i = 0; i < 4; i++) {
        texels[i] = find_texel(image, x + i % 2, y + i / 2, slice);
        if (!texels[i]) {
            spare = weights[i];
            weights[i] = 0;
        }
    }
    for (int i = 0, others = 3; i < 4 && spare; i++) {
        int32_t share = texels[i] ? spare / others-- : 0;
        weights[i] += share;
        spare -= share;
    }
}

void cushim_cube_step(float step[3], const float direction[3], const float change[3])
{
    float moved[3] = {direction[0] + change[0], direction[1] + change[1], direction[2] + change[2]}, from[3], to[3];
    uint32_t face = face_of(direction);
    float reach = fabsf(moved[face_of(moved) / 2]);
    to_face(from, direction, face);
    to_face(to, moved, face);
    int crossed = fabsf(to[1]) > fabsf(to[0]);
    for (int axis = 0; axis < 2; axis++) {
        float beyond = axis == crossed ? copysignf(1 - to[2] / reach, to[axis]) : 0;
        step[axis] = (to[axis] / reach + beyond - from[axis] / from[2]) / 2;
    }
    step[2] = 0;
}
