/* cube.h: the geometry of a cubemap, whose faces are +x, -x, +y, -y, +z and -z. */
#ifndef CUSHIM_DEVICE_CUBE_H
#define CUSHIM_DEVICE_CUBE_H

#include "emu/device/texture/texture.h"

/* The way across a cube's surface to where a changed direction points, in faces. Past an edge it goes on straight. */
void cushim_cube_step(float step[3], const float direction[3], const float change[3]);

/* The four texels from (x, y) of a face on, which may lie on the next faces. Past a corner there is none: it is null,
 * and its weight goes to the others. */
void cushim_cube_find_quad(const char *texels[4], int32_t weights[4], const struct cushim_texture_image *image,
                           int32_t x, int32_t y, uint32_t slice);

#endif
