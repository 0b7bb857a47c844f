/* copy.c: every form of copy and fill. Each copy is a case of the three-dimensional one, which counts in bytes. */
#include "emu/api/copy.h"
#include "emu/api/array.h"
#include "emu/api/driver/driver.h"
#include "emu/api/stream.h"

/* The source or the destination. */
struct side {
    CUmemorytype type;
    const void *host;
    CUdeviceptr device;
    CUarray array;
    struct cudaPos position;
    size_t pitch, height; /* 0 for as little as will do */
};

#define SIDE_OF_BOX(copy, end)                                                                                         \
    ((struct side){(copy)->end##MemoryType,                                                                            \
                   (copy)->end##Host,                                                                                  \
                   (copy)->end##Device,                                                                                \
                   (copy)->end##Array,                                                                                 \
                   {(copy)->end##XInBytes, (copy)->end##Y, (copy)->end##Z},                                            \
                   (copy)->end##Pitch,                                                                                 \
                   (copy)->end##Height})
#define SIDE_OF_PLANE(copy, end)                                                                                       \
    ((struct side){(copy)->end##MemoryType,                                                                            \
                   (copy)->end##Host,                                                                                  \
                   (copy)->end##Device,                                                                                \
                   (copy)->end##Array,                                                                                 \
                   {(copy)->end##XInBytes, (copy)->end##Y, 0},                                                         \
                   (copy)->end##Pitch,                                                                                 \
                   0})

/* An array is dense, so it is memory like any other. */
static cudaError_t find_memory(struct cudaPitchedPtr *memory, const struct side *side, struct cudaExtent extent)
{
    size_t depth, element_bytes;
    if (side->type == CU_MEMORYTYPE_ARRAY)
        return IF_VALID(side->array, cushim_array_view((cudaArray_t)side->array, memory, &depth, &element_bytes));
    *memory = (struct cudaPitchedPtr){
        .ptr = side->type == CU_MEMORYTYPE_HOST ? (void *)side->host : as_pointer(side->device),
        .pitch = side->pitch ? side->pitch : side->position.x + extent.width,
        .ysize = side->height ? side->height : side->position.y + extent.height,
    };
    return cushim_api_require(side->type >= CU_MEMORYTYPE_HOST && side->type <= CU_MEMORYTYPE_UNIFIED);
}

static enum cudaMemcpyKind kind_of(CUmemorytype to, CUmemorytype from)
{
    if (to == CU_MEMORYTYPE_UNIFIED || from == CU_MEMORYTYPE_UNIFIED)
        return cudaMemcpyDefault;
    if (from == CU_MEMORYTYPE_HOST)
        return to == CU_MEMORYTYPE_HOST ? cudaMemcpyHostToHost : cudaMemcpyHostToDevice;
    return to == CU_MEMORYTYPE_HOST ? cudaMemcpyDeviceToHost : cudaMemcpyDeviceToDevice;
}

static cudaError_t read_sides(struct cudaMemcpy3DParms *request, struct side to, struct side from,
                              struct cudaExtent extent)
{
    *request = (struct cudaMemcpy3DParms){
        .srcPos = from.position, .dstPos = to.position, .extent = extent, .kind = kind_of(to.type, from.type)};
    return AFTER(find_memory(&request->dstPtr, &to, extent), find_memory(&request->srcPtr, &from, extent));
}

/* A graph's node reports its copy, so that names its arrays wherever it can count in their elements. */

static size_t element_bytes_of(cudaArray_const_t array)
{
    return array ? array->image.texel_bytes : 1;
}

static void name_array(cudaArray_t *name, struct cudaPitchedPtr *memory, struct cudaPos *position, cudaArray_t array)
{
    if (array)
        *memory = (struct cudaPitchedPtr){0};
    *name = array;
    position->x /= element_bytes_of(array);
}

cudaError_t cushim_driver_read_copy(struct cudaMemcpy3DParms *request, const CUDA_MEMCPY3D *copy)
{
    cudaError_t err = read_sides(request, SIDE_OF_BOX(copy, dst), SIDE_OF_BOX(copy, src),
                                 (struct cudaExtent){copy->WidthInBytes, copy->Height, copy->Depth});
    if (err)
        return err;
    cudaArray_t to = copy->dstMemoryType == CU_MEMORYTYPE_ARRAY ? (cudaArray_t)copy->dstArray : NULL;
    cudaArray_t from = copy->srcMemoryType == CU_MEMORYTYPE_ARRAY ? (cudaArray_t)copy->srcArray : NULL;
    size_t unit = element_bytes_of(to ? to : from);
    if (copy->WidthInBytes % unit || copy->dstXInBytes % element_bytes_of(to) ||
        copy->srcXInBytes % element_bytes_of(from) || (from && element_bytes_of(from) != unit))
        return cudaSuccess;
    name_array(&request->dstArray, &request->dstPtr, &request->dstPos, to);
    name_array(&request->srcArray, &request->srcPtr, &request->srcPos, from);
    request->extent.width /= unit;
    return cudaSuccess;
}

static CUmemorytype type_of(cudaArray_t array, enum cudaMemcpyKind kind, enum cudaMemcpyKind kind_on_host)
{
    if (array)
        return CU_MEMORYTYPE_ARRAY;
    if (kind == cudaMemcpyDefault)
        return CU_MEMORYTYPE_UNIFIED;
    return kind == kind_on_host || kind == cudaMemcpyHostToHost ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;
}

#define DESCRIBE_SIDE(end, type)                                                                                       \
    .end##XInBytes = request->end##Pos.x * element_bytes_of(request->end##Array), .end##Y = request->end##Pos.y,       \
    .end##Z = request->end##Pos.z, .end##MemoryType = (type),                                                          \
    .end##Host = (type) == CU_MEMORYTYPE_HOST ? request->end##Ptr.ptr : NULL,                                          \
    .end##Device = (type) == CU_MEMORYTYPE_HOST ? 0 : (uintptr_t)request->end##Ptr.ptr,                                \
    .end##Array = (CUarray)request->end##Array, .end##Pitch = request->end##Ptr.pitch,                                 \
    .end##Height = request->end##Ptr.ysize

CUDA_MEMCPY3D cushim_driver_describe_copy(const struct cudaMemcpy3DParms *request)
{
    CUmemorytype from = type_of(request->srcArray, request->kind, cudaMemcpyHostToDevice);
    CUmemorytype to = type_of(request->dstArray, request->kind, cudaMemcpyDeviceToHost);
    size_t unit = element_bytes_of(request->dstArray ? request->dstArray : request->srcArray);
    return (CUDA_MEMCPY3D){DESCRIBE_SIDE(src, from), DESCRIBE_SIDE(dst, to),
                           .WidthInBytes = request->extent.width * unit, .Height = request->extent.height,
                           .Depth = request->extent.depth};
}

/* Copies */

/* An empty copy or fill is not examined, but it needs a context. */
static cudaError_t copy_box(struct side to, struct side from, struct cudaExtent extent, enum cushim_api_manner manner,
                            CUstream stream)
{
    if (extent.width == 0 || extent.height == 0 || extent.depth == 0)
        return cushim_api_stream_find(&stream);
    struct cudaMemcpy3DParms request;
    return AFTER(read_sides(&request, to, from, extent), cushim_api_copy(&request, manner, stream));
}

static cudaError_t copy_run(struct side to, struct side from, size_t bytes, enum cushim_api_manner manner,
                            CUstream stream)
{
    return copy_box(to, from, (struct cudaExtent){bytes, 1, 1}, manner, stream);
}

static cudaError_t copy_2d(const CUDA_MEMCPY2D *copy, enum cushim_api_manner manner, CUstream stream)
{
    return IF_VALID(copy, copy_box(SIDE_OF_PLANE(copy, dst), SIDE_OF_PLANE(copy, src),
                                   (struct cudaExtent){copy->WidthInBytes, copy->Height, 1}, manner, stream));
}

#define COPY_3D(copy, manner, stream)                                                                                  \
    IF_VALID(copy, copy_box(SIDE_OF_BOX(copy, dst), SIDE_OF_BOX(copy, src),                                            \
                            (struct cudaExtent){(copy)->WidthInBytes, (copy)->Height, (copy)->Depth}, manner, stream))

static struct side on_host(const void *pointer)
{
    return (struct side){.type = CU_MEMORYTYPE_HOST, .host = pointer};
}

static struct side on_device(CUdeviceptr address)
{
    return (struct side){.type = CU_MEMORYTYPE_DEVICE, .device = address};
}

static struct side anywhere(CUdeviceptr address)
{
    return (struct side){.type = CU_MEMORYTYPE_UNIFIED, .device = address};
}

static struct side in_array(CUarray array, size_t offset)
{
    return (struct side){.type = CU_MEMORYTYPE_ARRAY, .array = array, .position.x = offset};
}

#define BLOCKING CUSHIM_API_BLOCKING, NULL

/* Defines a call and its Async form. Each gives `function` the arguments, and then its manner and its stream. */
#define WITHOUT_PARENTHESES(...) __VA_ARGS__
#define AND_ASYNC(blocking, async, parameters, function, ...)                                                          \
    FORWARD(blocking, parameters, function(__VA_ARGS__, CUSHIM_API_BLOCKING, NULL))                                    \
    FORWARD(async, (WITHOUT_PARENTHESES parameters, CUstream stream), function(__VA_ARGS__, CUSHIM_API_ASYNC, stream))

AND_ASYNC(cuMemcpy, cuMemcpyAsync, (CUdeviceptr to, CUdeviceptr from, size_t bytes), copy_run, anywhere(to),
          anywhere(from), bytes)
AND_ASYNC(cuMemcpyHtoD_v2, cuMemcpyHtoDAsync_v2, (CUdeviceptr to, const void *from, size_t bytes), copy_run,
          on_device(to), on_host(from), bytes)
AND_ASYNC(cuMemcpyDtoH_v2, cuMemcpyDtoHAsync_v2, (void *to, CUdeviceptr from, size_t bytes), copy_run, on_host(to),
          on_device(from), bytes)
AND_ASYNC(cuMemcpyDtoD_v2, cuMemcpyDtoDAsync_v2, (CUdeviceptr to, CUdeviceptr from, size_t bytes), copy_run,
          on_device(to), on_device(from), bytes)
AND_ASYNC(cuMemcpyHtoA_v2, cuMemcpyHtoAAsync_v2, (CUarray to, size_t offset, const void *from, size_t bytes), copy_run,
          in_array(to, offset), on_host(from), bytes)
AND_ASYNC(cuMemcpyAtoH_v2, cuMemcpyAtoHAsync_v2, (void *to, CUarray from, size_t offset, size_t bytes), copy_run,
          on_host(to), in_array(from, offset), bytes)
FORWARD(cuMemcpyDtoA_v2, (CUarray to, size_t offset, CUdeviceptr from, size_t bytes),
        copy_run(in_array(to, offset), on_device(from), bytes, BLOCKING))
FORWARD(cuMemcpyAtoD_v2, (CUdeviceptr to, CUarray from, size_t offset, size_t bytes),
        copy_run(on_device(to), in_array(from, offset), bytes, BLOCKING))
FORWARD(cuMemcpyAtoA_v2, (CUarray to, size_t to_offset, CUarray from, size_t from_offset, size_t bytes),
        copy_run(in_array(to, to_offset), in_array(from, from_offset), bytes, BLOCKING))
AND_ASYNC(cuMemcpy2D_v2, cuMemcpy2DAsync_v2, (const CUDA_MEMCPY2D *copy), copy_2d, copy)
FORWARD(cuMemcpy2DUnaligned_v2, (const CUDA_MEMCPY2D *copy), copy_2d(copy, BLOCKING))
AND_ASYNC(cuMemcpy3D_v2, cuMemcpy3DAsync_v2, (const CUDA_MEMCPY3D *copy), COPY_3D, copy)

/* Addresses are unified, so a copy between contexts has no use for them. */
AND_ASYNC(cuMemcpy3DPeer, cuMemcpy3DPeerAsync, (const CUDA_MEMCPY3D_PEER *copy), COPY_3D, copy)
AND_ASYNC(cuMemcpyPeer, cuMemcpyPeerAsync,
          (CUdeviceptr to, CUcontext to_context, CUdeviceptr from, CUcontext from_context, size_t bytes), copy_run,
          ((void)to_context, on_device(to)), ((void)from_context, on_device(from)), bytes)

FORWARD(cuMemcpyBatchAsync_v2,
        (CUdeviceptr * to, CUdeviceptr *from, size_t *bytes, size_t count, CUmemcpyAttributes *attributes,
         size_t *attribute_starts, size_t attribute_count, CUstream stream),
        cushim_call_memcpy_batch_async((void *const *)to, (const void *const *)from, bytes, count,
                                       (struct cudaMemcpyAttributes *)attributes, attribute_starts, attribute_count,
                                       stream))

/* Fills */

static cudaError_t fill(CUdeviceptr to, size_t pitch, uint32_t value, uint32_t value_bytes, size_t width, size_t height,
                        enum cushim_api_manner manner, CUstream stream)
{
    if (width == 0 || height == 0)
        return cushim_api_stream_find(&stream);
    struct cushim_fill whole = {as_pointer(to), {width * value_bytes, height, 1}, {pitch, 0}, value, value_bytes};
    return IF_VALID(width <= SIZE_MAX / value_bytes, cushim_api_fill_box(whole, manner, stream));
}

AND_ASYNC(cuMemsetD8_v2, cuMemsetD8Async, (CUdeviceptr to, unsigned char value, size_t count), fill, to, 0, value, 1,
          count, 1)
AND_ASYNC(cuMemsetD16_v2, cuMemsetD16Async, (CUdeviceptr to, unsigned short value, size_t count), fill, to, 0, value, 2,
          count, 1)
AND_ASYNC(cuMemsetD32_v2, cuMemsetD32Async, (CUdeviceptr to, unsigned value, size_t count), fill, to, 0, value, 4,
          count, 1)
AND_ASYNC(cuMemsetD2D8_v2, cuMemsetD2D8Async,
          (CUdeviceptr to, size_t pitch, unsigned char value, size_t width, size_t height), fill, to, pitch, value, 1,
          width, height)
AND_ASYNC(cuMemsetD2D16_v2, cuMemsetD2D16Async,
          (CUdeviceptr to, size_t pitch, unsigned short value, size_t width, size_t height), fill, to, pitch, value, 2,
          width, height)
AND_ASYNC(cuMemsetD2D32_v2, cuMemsetD2D32Async,
          (CUdeviceptr to, size_t pitch, unsigned value, size_t width, size_t height), fill, to, pitch, value, 4, width,
          height)
