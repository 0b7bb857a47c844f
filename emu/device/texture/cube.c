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

/* In a tie, z wins over y, and y over x. */
uint32_t cushim_cube_face(const float direction[3])
{
    uint32_t axis = 2;
    if (fabsf(direction[1]) > fabsf(direction[axis]))
        axis = 1;
    if (fabsf(direction[0]) > fabsf(direction[axis]))
        axis = 0;
    return 2 * axis + (direction[axis] < 0);
}

void cushim_cube_to_face(float local[3], const float direction[3], uint32_t face)
{
    for (int i = 0; i < 3; i++)
        local[i] = direction[faces[face].axis[i]] * (float)faces[face].sense[i];
}

/* In half texels from the centre, the cube's faces lie at `side`, and the texel one beyond the edge. Folding it over
 * the edge puts it on the next face, one in from this one. */
void cushim_cube_cross_edge(int32_t *x, int32_t *y, uint32_t *face, uint32_t side)
{
    float reach = (float)side, direction[3];
    float local[3] = {(float)(2 * *x + 1) - reach, (float)(2 * *y + 1) - reach, reach - 1};
    for (int i = 0; i < 3; i++)
        direction[faces[*face].axis[i]] = local[i] * (float)faces[*face].sense[i];
    *face = cushim_cube_face(direction);
    cushim_cube_to_face(local, direction, *face);
    *x = (int32_t)(local[0] + reach) / 2;
    *y = (int32_t)(local[1] + reach) / 2;
}
