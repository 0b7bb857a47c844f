/* cuda_array.c: shows the tracer the arrays, texture objects and surface objects on an NVIDIA GPU.
 *
 * An array has no address there, so each is given one, above all that a process has. */
#include "runtime/trace/tap/cuda.h"

#include "emu/support/ranges.h"

#include <pthread.h>
#include <stdlib.h>

/* An array, or a mipmapped array. */
struct image {
    struct cushim_range range; /* the one byte at its handle */
    enum element_type type;
    size_t level_count;
    const void *levels[TRACE_MOST_LEVELS];
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* guards these two */
static struct cushim_ranges images;
static uint64_t next_address = UINT64_C(1) << 55;

static size_t at_least_one(size_t size)
{
    return size ? size : 1;
}

static size_t texel_bytes(const struct cudaChannelFormatDesc *format)
{
    return (size_t)(format->x + format->y + format->z + format->w) / CHAR_BIT;
}

static enum element_type channel_type(const struct cudaChannelFormatDesc *format)
{
    if (format->f == cudaChannelFormatKindFloat)
        return format->x == 16 ? ELEMENT_F16 : ELEMENT_F32;
    return format->x == 8 ? ELEMENT_I8 : format->x == 16 ? ELEMENT_I16 : ELEMENT_I32;
}

/* The other kinds, such as those that are compressed in blocks, are not rows of texels. */
static bool has_plain_texels(const struct cudaChannelFormatDesc *format)
{
    return format->f <= cudaChannelFormatKindFloat || (format->f >= cudaChannelFormatKindUnsignedNormalized8X1 &&
                                                       format->f <= cudaChannelFormatKindSignedNormalized16X4);
}

/* Each piece is part of a row, or whole rows of one slice. */
cudaError_t cushim_trace_cuda_copy_array(const struct trace_memory *array, size_t offset, char *host, size_t size,
                                         bool is_write, cudaStream_t stream)
{
    struct cudaChannelFormatDesc format;
    struct cudaExtent extent;
    unsigned flags;
    cudaError_t error = cudaArrayGetInfo(&format, &extent, &flags, array->own);
    for (size_t done = 0; !error && done < size;) {
        size_t row = (offset + done) / array->pitch, x = (offset + done) % array->pitch;
        size_t height = at_least_one(extent.height), bytes = trace_piece(size, done, array->pitch - x);
        size_t rows = bytes == array->pitch ? trace_piece(height, row % height, (size - done) / bytes) : 1;
        struct cudaPos place = {x / texel_bytes(&format), row % height, row / height};
        struct cudaPitchedPtr staged = {host + done, bytes, bytes, rows};
        struct cudaMemcpy3DParms copy = {.extent = {bytes / texel_bytes(&format), rows, 1}, .kind = cudaMemcpyDefault};
        *(is_write ? &copy.dstArray : &copy.srcArray) = array->own;
        *(is_write ? &copy.dstPos : &copy.srcPos) = place;
        *(is_write ? &copy.srcPtr : &copy.dstPtr) = staged;
        error = cudaMemcpy3DAsync(&copy, stream);
        done += bytes * rows;
    }
    return error;
}

static bool take_image(const void *handle, struct image *copy, bool remove)
{
    pthread_mutex_lock(&lock);
    struct image *image = cushim_ranges_find(&images, handle);
    if (image)
        *copy = *image;
    if (image && remove) {
        cushim_ranges_remove(&images, &image->range);
        free(image);
    }
    pthread_mutex_unlock(&lock);
    return image != NULL;
}

/* A reset frees arrays unseen, and their handles come again. */
static void keep_image(const void *handle, struct image image)
{
    take_image(handle, &(struct image){0}, true);
    struct image *kept = trace_zeroed(1, sizeof *kept);
    *kept = image;
    pthread_mutex_lock(&lock);
    cushim_ranges_add(&images, &kept->range, handle, 1);
    pthread_mutex_unlock(&lock);
}

/* Returns its address, or null if it cannot be traced. */
static const void *announce_array(cudaArray_t array)
{
    struct cudaChannelFormatDesc format;
    struct cudaExtent extent;
    unsigned flags;
    if (cudaArrayGetInfo(&format, &extent, &flags, array) || !has_plain_texels(&format) ||
        flags & (cudaArraySparse | cudaArrayDeferredMapping))
        return NULL;
    size_t pitch = extent.width * texel_bytes(&format);
    size_t size = pitch * at_least_one(extent.height) * at_least_one(extent.depth);
    pthread_mutex_lock(&lock);
    void *address = (void *)(uintptr_t)next_address;
    next_address += size + TRACE_CHUNK_BYTES;
    pthread_mutex_unlock(&lock);
    cushim_trace_cuda_announce_new((struct trace_memory){.kind = TRACE_ARRAY, address, size, pitch, .own = array});
    keep_image(array, (struct image){.type = channel_type(&format), .level_count = 1, .levels = {address}});
    return address;
}

static cudaError_t allocated(cudaError_t error, const cudaArray_t *array)
{
    if (!error && cushim_trace_attach())
        announce_array(*array);
    return error;
}

WRAPPER(cudaError_t, cudaMallocArray, cudaArray_t *array, const struct cudaChannelFormatDesc *format, size_t width,
        size_t height, unsigned flags)
{
    return allocated(__real_cudaMallocArray(array, format, width, height, flags), array);
}

WRAPPER(cudaError_t, cudaMalloc3DArray, cudaArray_t *array, const struct cudaChannelFormatDesc *format,
        struct cudaExtent extent, unsigned flags)
{
    return allocated(__real_cudaMalloc3DArray(array, format, extent, flags), array);
}

/* There is at least one level, and none after a single texel. Layers and faces do not shrink. */
static size_t level_count(struct cudaExtent extent, unsigned levels, unsigned flags)
{
    size_t sizes = extent.width | extent.height | (flags & (cudaArrayLayered | cudaArrayCubemap) ? 0 : extent.depth);
    size_t count = 1;
    while (count < levels && sizes >> count)
        count++;
    return count;
}

WRAPPER(cudaError_t, cudaMallocMipmappedArray, cudaMipmappedArray_t *mipmap, const struct cudaChannelFormatDesc *format,
        struct cudaExtent extent, unsigned levels, unsigned flags)
{
    cudaError_t error = __real_cudaMallocMipmappedArray(mipmap, format, extent, levels, flags);
    if (error || !cushim_trace_attach())
        return error;
    struct image image = {.type = channel_type(format), .level_count = level_count(extent, levels, flags)};
    for (unsigned i = 0; i < image.level_count; i++) {
        cudaArray_t level;
        if (cudaGetMipmappedArrayLevel(&level, *mipmap, i) == cudaSuccess)
            image.levels[i] = announce_array(level);
    }
    keep_image(*mipmap, image);
    return error;
}

static void *freeing(void *handle)
{
    struct image image;
    if (!handle || !cushim_trace_attach())
        return handle;
    TRACER(await_overlap);
    if (take_image(handle, &image, true))
        for (size_t i = 0; i < image.level_count; i++)
            TRACER(freeing, image.levels[i]);
    return handle;
}

WRAPPER(cudaError_t, cudaFreeArray, cudaArray_t array)
{
    return __real_cudaFreeArray(freeing(array));
}

WRAPPER(cudaError_t, cudaFreeMipmappedArray, cudaMipmappedArray_t mipmap)
{
    return __real_cudaFreeMipmappedArray(freeing(mipmap));
}

/* Objects */

/* What a texture reads from an unknown array shows in the kernel's outputs. What a surface writes there would not. */
static cudaError_t created(cudaError_t error, enum trace_buffer_kind kind, const unsigned long long *handle,
                           const struct cudaResourceDesc *resource)
{
    if (error || !cushim_trace_attach())
        return error;
    struct trace_object object = {kind, *handle, .level_count = 1};
    struct image image;
    if (resource->resType == cudaResourceTypeLinear) {
        object.levels[0] = resource->res.linear.devPtr;
        object.type = channel_type(&resource->res.linear.desc);
        object.bytes = resource->res.linear.sizeInBytes;
    } else if (resource->resType == cudaResourceTypePitch2D) {
        object.levels[0] = resource->res.pitch2D.devPtr;
        object.type = channel_type(&resource->res.pitch2D.desc);
        object.bytes = resource->res.pitch2D.pitchInBytes * resource->res.pitch2D.height;
    } else if (take_image(resource->res.array.array, &image, false)) { /* a mipmap's handle is in the same place */
        object.type = image.type;
        object.level_count = image.level_count;
        for (size_t i = 0; i < image.level_count; i++)
            object.levels[i] = image.levels[i];
    } else if (kind == TRACE_SURFACE) {
        TAP_FAIL("cannot trace a surface on an array that is sparse, compressed, or from another API");
    }
    int device = 0;
    cudaGetDevice(&device);
    TRACER(object_created, &cushim_trace_cuda_tap, device, &object);
    return error;
}

static unsigned long long destroying(unsigned long long handle)
{
    if (cushim_trace_attach())
        TRACER(object_destroyed, handle);
    return handle;
}

WRAPPER(cudaError_t, cudaCreateTextureObject, cudaTextureObject_t *object, const struct cudaResourceDesc *resource,
        const struct cudaTextureDesc *sampling, const struct cudaResourceViewDesc *view)
{
    return created(__real_cudaCreateTextureObject(object, resource, sampling, view), TRACE_TEXTURE, object, resource);
}

WRAPPER(cudaError_t, cudaCreateSurfaceObject, cudaSurfaceObject_t *object, const struct cudaResourceDesc *resource)
{
    return created(__real_cudaCreateSurfaceObject(object, resource), TRACE_SURFACE, object, resource);
}

WRAPPER(cudaError_t, cudaDestroyTextureObject, cudaTextureObject_t object)
{
    return __real_cudaDestroyTextureObject(destroying(object));
}

WRAPPER(cudaError_t, cudaDestroySurfaceObject, cudaSurfaceObject_t object)
{
    return __real_cudaDestroySurfaceObject(destroying(object));
}
