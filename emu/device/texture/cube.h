/* cube.h: the geometry of a cubemap, whose faces are +x, -x, +y, -y, +z and -z. */
#ifndef CUSHIM_DEVICE_CUBE_H
#define CUSHIM_DEVICE_CUBE_H

#include <stdint.h>

/* The face that a direction points at. */
uint32_t cushim_cube_face(const float direction[3]);

/* A direction in a face's own axes: along its rows, down its columns, and out through it. */
void cushim_cube_to_face(float local[3], const float direction[3], uint32_t face);

/* Moves a texel that lies just past one edge of its face to where it is on the next. Each of x, y and face is read and
 * written. */
void cushim_cube_cross_edge(int32_t *x, int32_t *y, uint32_t *face, uint32_t side);

#endif
