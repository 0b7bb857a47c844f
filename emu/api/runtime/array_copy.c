/* array_copy.c: the copies to and from an array's first slice. An array is dense, so each is a plain copy. */
#include "emu/api/array.h"
#include "emu/api/runtime/copy.h"

/* One side of a copy: a place in an array, or else memory. */
struct end {
    bool is_array;
    cudaArray_const_t array;
    size_t x, y;
    const void *memory;
    size_t pitch;
};

struct request {
    struct end to, from;
    size_t width, height;
    bool is_run; /* of `width` bytes, which may go on in the next row */
    enum cudaMemcpyKind kind;
};

static struct end in_array(cudaArray_const_t array, size_t x, size_t y)
{
    return (struct end){.is_array = true, .array = array, .x = x, .y = y};
}

static struct end in_memory(const void *memory, size_t pitch)
{
    return (struct end){.memory = memory, .pitch = pitch};
}

static struct request rectangle(struct end to, struct end from, size_t width, size_t height, enum cudaMemcpyKind kind)
{
    return (struct request){to, from, width, height, false, kind};
}

static struct request run(struct end to, struct end from, size_t bytes, enum cudaMemcpyKind kind)
{
    return (struct request){to, from, bytes, 1, true, kind};
}

static bool lies_within(const struct request *request, const struct end *end)
{
    const struct cushim_texture_image *image = &end->array->image;
    if (end->x >= image->row_bytes || end->y >= image->size[1])
        return false;
    size_t rows_left = image->size[1] - end->y;
    size_t bytes_left = (request->is_run ? rows_left : 1) * image->row_bytes - end->x;
    return request->width <= bytes_left && request->height <= rows_left;
}

/* `kind_on_host` is the direction that, like host to host, puts this end on the host. */
static cudaError_t locate(struct cudaPitchedPtr *pointer, const struct request *request, const struct end *end,
                          enum cudaMemcpyKind kind_on_host)
{
    *pointer = (struct cudaPitchedPtr){(void *)end->memory, end->pitch, request->width, request->height};
    if (!end->is_array && end->pitch < request->width)
        return cushim_api_result(request->height > 1 ? cudaErrorInvalidPitchValue : cudaErrorInvalidValue);
    if (!end->is_array)
        return cudaSuccess;
    if (request->kind == kind_on_host || request->kind == cudaMemcpyHostToHost)
        return cushim_api_result(cudaErrorInvalidMemcpyDirection);
    cudaError_t err = cushim_array_check(end->array);
    if (err)
        return err;
    const struct cushim_texture_image *image = &end->array->image;
    if (!lies_within(request, end))
        return cushim_api_result(cudaErrorInvalidValue);
    pointer->ptr = image->texels + end->y * image->row_bytes + end->x;
    pointer->pitch = request->is_run ? request->width : image->row_bytes;
    return cudaSuccess;
}

static cudaError_t copy(struct request request, enum cushim_api_manner manner, cudaStream_t stream)
{
    if (request.width == 0 || request.height == 0)
        return cudaSuccess;
    struct cudaMemcpy3DParms plain = {.extent = {request.width, request.height, 1}, .kind = request.kind};
    cudaError_t err = locate(&plain.dstPtr, &request, &request.to, cudaMemcpyDeviceToHost);
    if (!err)
        err = locate(&plain.srcPtr, &request, &request.from, cudaMemcpyHostToDevice);
    return err ? err : cushim_api_copy(&plain, manner, stream);
}

BLOCKING_AND_ASYNC(cudaMemcpy2DToArray,
                   (cudaArray_t to, size_t x, size_t y, const void *from, size_t pitch, size_t width, size_t height,
                    enum cudaMemcpyKind kind),
                   copy, rectangle(in_array(to, x, y), in_memory(from, pitch), width, height, kind))
BLOCKING_AND_ASYNC(cudaMemcpy2DFromArray,
                   (void *to, size_t pitch, cudaArray_const_t from, size_t x, size_t y, size_t width, size_t height,
                    enum cudaMemcpyKind kind),
                   copy, rectangle(in_memory(to, pitch), in_array(from, x, y), width, height, kind))
BLOCKING_AND_ASYNC(cudaMemcpyToArray,
                   (cudaArray_t to, size_t x, size_t y, const void *from, size_t bytes, enum cudaMemcpyKind kind), copy,
                   run(in_array(to, x, y), in_memory(from, bytes), bytes, kind))
BLOCKING_AND_ASYNC(cudaMemcpyFromArray,
                   (void *to, cudaArray_const_t from, size_t x, size_t y, size_t bytes, enum cudaMemcpyKind kind), copy,
                   run(in_memory(to, bytes), in_array(from, x, y), bytes, kind))

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t to, size_t to_x, size_t to_y, cudaArray_const_t from, size_t from_x,
                                     size_t from_y, size_t width, size_t height, enum cudaMemcpyKind kind)
{
    return copy(rectangle(in_array(to, to_x, to_y), in_array(from, from_x, from_y), width, height, kind),
                CUSHIM_API_BLOCKING, NULL);
}

cudaError_t cudaMemcpyArrayToArray(cudaArray_t to, size_t to_x, size_t to_y, cudaArray_const_t from, size_t from_x,
                                   size_t from_y, size_t bytes, enum cudaMemcpyKind kind)
{
    return copy(run(in_array(to, to_x, to_y), in_array(from, from_x, from_y), bytes, kind), CUSHIM_API_BLOCKING, NULL);
}
