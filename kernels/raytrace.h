/* raytrace.h: the colour of one pixel in a picture of shiny spheres on a chequered floor, in C that is also CUDA.
 *
 * It uses only operations that IEEE 754 rounds exactly. Built without fused multiply-adds, as it is here, it gives the
 * same picture, bit for bit, on every back end. */
#ifndef CUSHIM_KERNELS_RAYTRACE_H
#define CUSHIM_KERNELS_RAYTRACE_H

#include <math.h>

#if defined(__CUDACC__) || defined(__HIP__)
#define TRACING static inline __device__
#else
#define TRACING static inline
#endif

enum { BOUNCES = 4 };

typedef struct {
    float x, y, z;
} vector3;

struct sphere {
    vector3 centre, colour;
    float radius, shine;
};

struct ray {
    vector3 origin, direction; /* the direction has length 1 */
};

struct hit {
    float distance, shine; /* the distance is infinite for a miss */
    vector3 normal, colour;
};

TRACING vector3 vector_of(float x, float y, float z)
{
    vector3 vector = {x, y, z};
    return vector;
}

TRACING float dot(vector3 a, vector3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

/* a + factor * b */
TRACING vector3 moved(vector3 a, float factor, vector3 b)
{
    return vector_of(a.x + factor * b.x, a.y + factor * b.y, a.z + factor * b.z);
}

TRACING vector3 unit(vector3 a)
{
    float length = sqrtf(dot(a, a));
    return vector_of(a.x / length, a.y / length, a.z / length);
}

TRACING struct hit hit_floor(struct ray ray)
{
    struct hit hit = {INFINITY, 0.15F, {0, 1, 0}, {0, 0, 0}};
    if (ray.direction.y < -0.001F) {
        hit.distance = -ray.origin.y / ray.direction.y;
        vector3 point = moved(ray.origin, hit.distance, ray.direction);
        float grey = (int)(floorf(point.x) + floorf(point.z)) % 2 ? 0.35F : 0.9F;
        hit.colour = vector_of(grey, grey, grey);
    }
    return hit;
}

TRACING struct hit nearest_hit(struct ray ray, const struct sphere *spheres, int count)
{
    struct hit hit = hit_floor(ray);
    for (int i = 0; i < count; i++) {
        vector3 offset = moved(ray.origin, -1, spheres[i].centre);
        float closest = -dot(offset, ray.direction);
        float half_chord_squared = closest * closest - dot(offset, offset) + spheres[i].radius * spheres[i].radius;
        float distance = half_chord_squared > 0 ? closest - sqrtf(half_chord_squared) : 0;
        if (distance > 0 && distance < hit.distance) {
            hit.distance = distance;
            hit.shine = spheres[i].shine;
            hit.normal = unit(moved(offset, distance, ray.direction));
            hit.colour = spheres[i].colour;
        }
    }
    return hit;
}

TRACING vector3 trace(struct ray ray, const struct sphere *spheres, int count)
{
    vector3 light = {0, 0, 0};
    float share = 1; /* of the pixel's colour that is still to be found */
    for (int bounce = 0; bounce < BOUNCES; bounce++) {
        struct hit hit = nearest_hit(ray, spheres, count);
        if (hit.distance == INFINITY)
            return moved(light, share, moved(vector_of(0.8F, 0.9F, 1), ray.direction.y, vector_of(-0.6F, -0.4F, 0)));
        /* Start a little off the surface, or rounding would let it shade itself. */
        ray.origin = moved(moved(ray.origin, hit.distance, ray.direction), 0.001F, hit.normal);
        struct ray to_sun = {ray.origin, unit(vector_of(-2, 3, -1.5F))};
        float facing = dot(hit.normal, to_sun.direction);
        float sun = facing > 0 && nearest_hit(to_sun, spheres, count).distance == INFINITY ? facing : 0;
        light = moved(light, share * (1 - hit.shine) * (0.25F + 0.75F * sun), hit.colour);
        share *= hit.shine;
        ray.direction = moved(ray.direction, -2 * dot(ray.direction, hit.normal), hit.normal);
    }
    return light;
}

TRACING unsigned byte_of(float level)
{
    return (unsigned)(255 * (level < 0 ? 0 : level < 1 ? level : 1));
}

/* Red is the lowest byte. */
TRACING unsigned pixel_colour(int x, int y, int width, int height, const struct sphere *spheres, int count)
{
    vector3 aim = {((float)x - 0.5F * (float)width) / (float)height, 0.35F - (float)y / (float)height, 1.2F};
    struct ray ray = {{0, 1.6F, -5}, unit(aim)};
    vector3 light = trace(ray, spheres, count);
    return byte_of(light.x) | byte_of(light.y) << 8 | byte_of(light.z) << 16;
}

#endif
