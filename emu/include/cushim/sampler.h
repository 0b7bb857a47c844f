/* sampler.h: the calls by which device code reads textures, and reads and writes surfaces. */
#ifndef CUSHIM_SAMPLER_H
#define CUSHIM_SAMPLER_H

#include <cushim/abi.h>
#include <surface_types.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Four channels, each a float or an integer that has been widened to 32 bits. */
union cushim_texel {
    float real[4];
    uint32_t bits[4];
};

/* A texture object is the address of this: enough to read, without a call, texels that need no conversion. */
struct cushim_plain_texture {
    const char *texels;
    uint32_t width, height, row_bytes;
    /* The CUSHIM_TEXEL_TAG of the type that tex1Dfetch, or a tex2D that clamps to the nearest texel, may read
     * directly; or 0. */
    uint32_t fetch_tag, point_tag;
    uint32_t is_signed; /* its channels are, if they are integers */
};

#define CUSHIM_TEXEL_TAG(bytes, channels) (8 * (bytes) + (channels))

/* One level. No size is 0. Its slices are those of a volume, or layers, or faces. A surface object is the address of
 * one of these. */
struct cushim_texture_image {
    char *texels;
    uint32_t size[3];
    uint32_t texel_bytes;
    size_t row_bytes, slice_bytes;
    uint32_t shape;                  /* an array's cudaTextureType; 0 for plain memory */
    enum cudaChannelFormatKind kind; /* these two are an array's */
    uint32_t channel_bytes;
};

/* Only a cast, to one of those two records. They are in the host's memory, which --check allows where the runtime gave
 * the pointer. */
CUSHIM_DEVICE_CALL __attribute__((const)) const void *cushim_texture_record(uint64_t object);

/* Without a level, a texture is read at its finest one, whatever its bias. */
#define CUSHIM_NO_LEVEL (-__builtin_inff())

enum cushim_texture_operation {
    CUSHIM_TEXTURE_SAMPLE,
    CUSHIM_TEXTURE_GATHER, /* one channel, given as the level, of the four texels that linear filtering would blend */
    /* For the rest, coordinates and levels are integers. They take one texel, unfiltered, whatever the address mode. */
    CUSHIM_TEXTURE_FETCH,      /* zeros outside the texture, and from an array */
    CUSHIM_TEXTURE_LOAD,       /* zeros outside the texture; z is the slice */
    CUSHIM_TEXTURE_LOAD_LEVEL, /* the nearest texel of the level */
};

/* `shape` is the cudaTextureType that the caller takes the texture for; it says which coordinates count, and the others
 * are 0. Floats are given by their bits. `offsets` moves a sample or a gather by whole texels, with a signed number of
 * four bits for each axis. The simd engine makes one call for a warp. */
CUSHIM_DEVICE_CALL void cushim_texture_read(union cushim_texel *result, uint64_t object, uint32_t operation,
                                            uint32_t shape, uint32_t x, uint32_t y, uint32_t z, uint32_t layer,
                                            uint32_t level, uint32_t offsets);
/* The level that suits a position, and its change along the two axes of the picture: three floats each. */
CUSHIM_DEVICE_CALL float cushim_texture_level(uint64_t object, uint32_t shape, const float *position,
                                              const float *across, const float *down);

/* Whether `bytes` at a byte offset x of row y of a slice, layer or face z are aligned, and inside the surface. */
CUSHIM_DEVICE_CALL static inline int cushim_surface_holds(const struct cushim_texture_image *image, uint32_t bytes,
                                                          int32_t x, int32_t y, int32_t z)
{
    return ((uint32_t)x % bytes == 0) & ((uint32_t)x < (uint32_t)image->row_bytes / bytes * bytes) &
           ((uint32_t)y < image->size[1]) & ((uint32_t)z < image->size[2]);
}

/* Where they lie then. */
CUSHIM_DEVICE_CALL static inline void *cushim_surface_place(const struct cushim_texture_image *image, int32_t x,
                                                            int32_t y, int32_t z)
{
    return image->texels + z * image->slice_bytes + y * image->row_bytes + x;
}

/* The same for any access; null if its cudaSurfaceBoundaryMode drops it. */
CUSHIM_DEVICE_CALL void *cushim_surface_address(uint64_t object, uint32_t bytes, int32_t x, int32_t y, int32_t z,
                                                uint32_t boundary);

#ifdef __cplusplus
}
#endif

#endif
