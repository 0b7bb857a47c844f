/* array_types.h: the part of driver_types.h that describes arrays, and the resources that textures read. */
#ifndef CUSHIM_ARRAY_TYPES_H
#define CUSHIM_ARRAY_TYPES_H

#include <stddef.h>

#define cudaArrayDefault 0x00
#define cudaArrayLayered 0x01
#define cudaArraySurfaceLoadStore 0x02
#define cudaArrayCubemap 0x04
#define cudaArrayTextureGather 0x08
#define cudaArrayColorAttachment 0x20

enum cudaChannelFormatKind {
    cudaChannelFormatKindSigned,
    cudaChannelFormatKindUnsigned,
    cudaChannelFormatKindFloat,
    cudaChannelFormatKindNone,
};

/* The bits of each channel; those that are in use come first and are equal. */
struct cudaChannelFormatDesc {
    int x, y, z, w;
    enum cudaChannelFormatKind f;
};

typedef struct cudaArray *cudaArray_t;
typedef const struct cudaArray *cudaArray_const_t;
typedef struct cudaMipmappedArray *cudaMipmappedArray_t;
typedef const struct cudaMipmappedArray *cudaMipmappedArray_const_t;

enum cudaResourceType {
    cudaResourceTypeArray,
    cudaResourceTypeMipmappedArray,
    cudaResourceTypeLinear,
    cudaResourceTypePitch2D,
};

struct cudaResourceDesc {
    enum cudaResourceType resType;
    union {
        struct {
            cudaArray_t array;
        } array;
        struct {
            cudaMipmappedArray_t mipmap;
        } mipmap;
        struct {
            void *devPtr;
            struct cudaChannelFormatDesc desc;
            size_t sizeInBytes;
        } linear;
        struct {
            void *devPtr;
            struct cudaChannelFormatDesc desc;
            size_t width, height, pitchInBytes;
        } pitch2D;
        struct {
            int reserved[32];
        } reserved;
    } res;
    unsigned flags;
};

/* After None, each element type has three entries: for 1, 2 and 4 channels. */
#define CUSHIM_VIEW_FORMATS(type) cudaResViewFormat##type##1, cudaResViewFormat##type##2, cudaResViewFormat##type##4
enum cudaResourceViewFormat {
    cudaResViewFormatNone,
    CUSHIM_VIEW_FORMATS(UnsignedChar),
    CUSHIM_VIEW_FORMATS(SignedChar),
    CUSHIM_VIEW_FORMATS(UnsignedShort),
    CUSHIM_VIEW_FORMATS(SignedShort),
    CUSHIM_VIEW_FORMATS(UnsignedInt),
    CUSHIM_VIEW_FORMATS(SignedInt),
    CUSHIM_VIEW_FORMATS(Half),
    CUSHIM_VIEW_FORMATS(Float),
};
#undef CUSHIM_VIEW_FORMATS

struct cudaResourceViewDesc {
    enum cudaResourceViewFormat format;
    size_t width, height, depth;
    unsigned firstMipmapLevel, lastMipmapLevel;
    unsigned firstLayer, lastLayer;
    unsigned reserved[16];
};

#endif
