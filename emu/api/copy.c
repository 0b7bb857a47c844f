/* copy.c: copies and fills of one, two and three dimensions, and when each returns. */
#include "emu/api/copy.h"

#include "emu/api/array.h"
#include "emu/api/context.h"
#include "emu/api/memory.h"
#include "emu/api/properties.h"
#include "emu/api/stream.h"

#include <driver_functions.h>

/* An asynchronous copy from pageable memory takes its source along up to this size; beyond it, the call waits. */
enum { MOST_STAGED_BYTES = 4 << 20 };

/* The source or the destination. */
struct side {
    cudaArray_t array;
    struct cudaPitchedPtr memory;
    struct cudaPos position;
    bool said_on_device, said_on_host;
    /* Found from the above. */
    size_t element_bytes; /* 0 unless it is an array */
    char *start;
    struct cushim_pitch pitch;
    struct cushim_api_place place;
};

static bool is_empty(struct cudaExtent extent)
{
    return extent.width == 0 || extent.height == 0 || extent.depth == 0;
}

static bool exceeds(size_t position, size_t length, size_t limit)
{
    return length > limit || position > limit - length;
}

/* Replaces an array by its memory. */
static cudaError_t open_array(struct side *side, struct cudaExtent extent)
{
    if (!side->array == !side->memory.ptr)
        return cushim_api_result(cudaErrorInvalidValue);
    if (!side->array)
        return cudaSuccess;
    if (side->said_on_host)
        return cushim_api_result(cudaErrorInvalidValue);
    size_t depth;
    cudaError_t err = cushim_api_result(cushim_array_view(side->array, &side->memory, &depth, &side->element_bytes));
    if (err)
        return err;
    if (exceeds(side->position.x, extent.width, side->memory.xsize / side->element_bytes) ||
        exceeds(side->position.y, extent.height, side->memory.ysize) || exceeds(side->position.z, extent.depth, depth))
        return cushim_api_result(cudaErrorInvalidValue);
    side->position.x *= side->element_bytes;
    return cudaSuccess;
}

/* Like a GPU, this takes the width for bytes even where it counts elements; locate has the last word. */
static cudaError_t check_pitch(const struct side *side, struct cudaExtent extent)
{
    size_t pitch = side->memory.pitch;
    bool has_rows = extent.height > 1 || extent.depth > 1;
    if (has_rows && (extent.width > pitch || pitch > CUSHIM_H100(MaxPitch)))
        return cushim_api_result(cudaErrorInvalidPitchValue);
    return extent.depth > 1 && extent.height > side->memory.ysize ? cushim_api_result(cudaErrorInvalidPitchValue)
                                                                  : cudaSuccess;
}

static cudaError_t locate(struct side *side, const struct cushim_box *box, bool writes)
{
    const struct cudaPitchedPtr *memory = &side->memory;
    const struct cudaPos *position = &side->position;
    if ((memory->pitch && exceeds(position->x, box->row_bytes, memory->pitch)) ||
        (memory->ysize && exceeds(position->y, box->rows, memory->ysize)))
        return cushim_api_result(cudaErrorInvalidValue);
    side->pitch = (struct cushim_pitch){memory->pitch, memory->pitch * memory->ysize};
    side->start = (char *)memory->ptr + position->z * side->pitch.slice + position->y * side->pitch.row + position->x;
    side->place = cushim_api_place_of(memory->ptr);
    if (side->said_on_device && side->place.type == cudaMemoryTypeUnregistered)
        return cushim_api_result(cudaErrorInvalidValue);
    struct cushim_box reach = {position->x + box->row_bytes, position->y + box->rows, position->z + box->slices};
    return cushim_api_require(cushim_api_place_holds(&side->place, &reach, &side->pitch, writes));
}

static void read_sides(struct side *to, struct side *from, const struct cudaMemcpy3DParms *request)
{
    enum cudaMemcpyKind kind = request->kind;
    *to = (struct side){.array = request->dstArray, .memory = request->dstPtr, .position = request->dstPos};
    to->said_on_device = kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice;
    to->said_on_host = kind == cudaMemcpyHostToHost || kind == cudaMemcpyDeviceToHost;
    *from = (struct side){.array = request->srcArray, .memory = request->srcPtr, .position = request->srcPos};
    from->said_on_device = kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice;
    from->said_on_host = kind == cudaMemcpyHostToHost || kind == cudaMemcpyHostToDevice;
}

static cudaError_t prepare(struct cushim_api_operation *operation, struct side *to, struct side *from,
                           const struct cudaMemcpy3DParms *request)
{
    if ((unsigned)request->kind > cudaMemcpyDefault)
        return cushim_api_result(cudaErrorInvalidMemcpyDirection);
    read_sides(to, from, request);
    cudaError_t err = open_array(to, request->extent);
    if (!err)
        err = open_array(from, request->extent);
    if (err)
        return err;
    if (to->array && from->array && to->element_bytes != from->element_bytes)
        return cushim_api_result(cudaErrorInvalidValue);

    /* With an array on either side, the width counts its elements. */
    size_t element_bytes = to->array ? to->element_bytes : from->element_bytes;
    struct cushim_box box = {request->extent.width * (element_bytes ? element_bytes : 1), request->extent.height,
                             request->extent.depth};
    err = check_pitch(to, request->extent);
    if (!err)
        err = check_pitch(from, request->extent);
    if (!err)
        err = locate(to, &box, true);
    if (!err)
        err = locate(from, &box, false);
    if (err)
        return err;
    operation->type = cudaGraphNodeTypeMemcpy;
    operation->device = cushim_api_thread.device;
    operation->copy.request = *request;
    operation->copy.transfer = (struct cushim_transfer){to->start, from->start, box, to->pitch, from->pitch, false};
    return cudaSuccess;
}

cudaError_t cushim_api_prepare_copy(struct cushim_api_operation *operation, const struct cudaMemcpy3DParms *request)
{
    struct side to;
    struct side from;
    return request && !is_empty(request->extent) ? prepare(operation, &to, &from, request)
                                                 : cushim_api_result(cudaErrorInvalidValue);
}

/* A blocking copy also follows the default stream of any other context whose memory it touches. */
static bool wait_if_foreign(const struct side *side, cudaStream_t stream)
{
    if (side->place.type != cudaMemoryTypeDevice)
        return false;
    const struct CUctx_st *owner = side->place.context;
    if (owner ? owner->tenant == stream->tenant : side->place.device == stream->device)
        return false;
    cushim_queue_wait(cushim_queue_primary(owner ? owner->tenant : side->place.device));
    return true;
}

static cudaError_t copy_blocking(cudaStream_t stream, const struct cushim_api_operation *operation,
                                 const struct side *to, const struct side *from)
{
    bool crosses = wait_if_foreign(to, stream);
    crosses |= wait_if_foreign(from, stream);
    cudaError_t err = cushim_api_submit_now(stream, operation);
    /* In spite of its name, a copy within one device returns at once. */
    if (err || (!crosses && to->place.type == cudaMemoryTypeDevice && from->place.type == cudaMemoryTypeDevice))
        return err;
    return cushim_api_fault_result(cushim_queue_wait(stream->queue));
}

static bool is_host_memory(const struct side *side)
{
    return side->place.type == cudaMemoryTypeUnregistered || side->place.type == cudaMemoryTypeHost;
}

/* The program may touch pageable memory as soon as the call returns. A GPU also waits for copies within the host. */
static cudaError_t copy_async(cudaStream_t stream, struct cushim_api_operation *operation, const struct side *to,
                              const struct side *from)
{
    if (stream->capture)
        return cushim_api_submit(stream, operation);
    struct cushim_transfer *transfer = &operation->copy.transfer;
    bool from_pageable = from->place.type == cudaMemoryTypeUnregistered;
    bool waits =
        to->place.type == cudaMemoryTypeUnregistered || (is_host_memory(to) && is_host_memory(from)) ||
        (from_pageable && transfer->box.row_bytes * transfer->box.rows * transfer->box.slices > MOST_STAGED_BYTES);
    transfer->staged = from_pageable && !waits;
    cudaError_t err = cushim_api_enqueue(stream->queue, operation);
    return err || !waits ? err : cushim_api_fault_result(cushim_queue_wait(stream->queue));
}

cudaError_t cushim_api_copy(const struct cudaMemcpy3DParms *request, enum cushim_api_manner manner, cudaStream_t stream)
{
    if (!request)
        return cushim_api_result(cudaErrorInvalidValue);
    if (is_empty(request->extent))
        return cudaSuccess;
    struct cushim_api_operation operation;
    struct side to;
    struct side from;
    cudaError_t err = cushim_api_stream_enter(&stream);
    if (err)
        return err;
    err = prepare(&operation, &to, &from, request);
    if (err)
        return err;
    operation.device = stream->device;
    return manner == CUSHIM_API_ASYNC ? copy_async(stream, &operation, &to, &from)
                                      : copy_blocking(stream, &operation, &to, &from);
}

struct cudaMemcpy3DParms cushim_api_planar_copy(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                                                size_t width, size_t height, enum cudaMemcpyKind kind)
{
    return (struct cudaMemcpy3DParms){
        .srcPtr = make_cudaPitchedPtr((void *)from, from_pitch, width, height),
        .dstPtr = make_cudaPitchedPtr(to, to_pitch, width, height),
        .extent = {width, height, 1},
        .kind = kind,
    };
}

struct cudaMemcpy3DParms cushim_api_linear_copy(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind)
{
    return cushim_api_planar_copy(to, bytes, from, bytes, bytes, 1, kind);
}

/* Fills */

static cudaError_t check_fill(const struct cushim_fill *fill, const struct cushim_api_place *place)
{
    const struct cushim_box *box = &fill->box;
    bool rows_overlap = (box->rows > 1 || box->slices > 1) && box->row_bytes > fill->pitch.row;
    bool slices_overlap = box->slices > 1 && box->rows * fill->pitch.row > fill->pitch.slice;
    bool is_aligned = ((uintptr_t)fill->to | (box->rows > 1 ? fill->pitch.row : 0)) % fill->value_bytes == 0;
    return cushim_api_require(place->type != cudaMemoryTypeUnregistered && is_aligned && !rows_overlap &&
                              !slices_overlap && cushim_api_place_holds(place, box, &fill->pitch, true));
}

cudaError_t cushim_api_prepare_fill(struct cushim_api_operation *operation, const struct cudaMemsetParams *params)
{
    if (!params)
        return cushim_api_result(cudaErrorInvalidValue);
    unsigned size = params->elementSize;
    size_t row_bytes;
    if ((size != 1 && size != 2 && size != 4) || __builtin_mul_overflow(params->width, size, &row_bytes) ||
        row_bytes == 0 || params->height == 0)
        return cushim_api_result(cudaErrorInvalidValue);
    operation->type = cudaGraphNodeTypeMemset;
    operation->device = cushim_api_thread.device;
    uint32_t value = params->value & (UINT32_MAX >> (32 - 8 * size));
    operation->fill =
        (struct cushim_fill){params->dst, {row_bytes, params->height, 1}, {params->pitch, 0}, value, size};
    struct cushim_api_place place = cushim_api_place_of(params->dst);
    return check_fill(&operation->fill, &place);
}

cudaError_t cushim_api_fill_box(struct cushim_fill fill, enum cushim_api_manner manner, cudaStream_t stream)
{
    if (fill.box.row_bytes == 0 || fill.box.rows == 0 || fill.box.slices == 0)
        return cudaSuccess;
    cudaError_t err = cushim_api_stream_enter(&stream);
    if (err)
        return err;
    struct cushim_api_operation operation = {.type = cudaGraphNodeTypeMemset, .device = stream->device, .fill = fill};
    struct cushim_api_place place = cushim_api_place_of(fill.to);
    err = check_fill(&operation.fill, &place);
    if (err)
        return err;
    if (manner == CUSHIM_API_ASYNC)
        return cushim_api_submit(stream, &operation);

    /* The host waits only for memory that it can see, or that another device's streams will use. */
    err = cushim_api_submit_now(stream, &operation);
    if (err || (place.type == cudaMemoryTypeDevice && place.device == stream->device))
        return err;
    return cushim_api_fault_result(cushim_queue_wait(stream->queue));
}

cudaError_t cushim_api_fill(struct cudaPitchedPtr to, int value, struct cudaExtent extent,
                            enum cushim_api_manner manner, cudaStream_t stream)
{
    struct cushim_box box = {extent.width, extent.height, extent.depth};
    return cushim_api_fill_box(
        (struct cushim_fill){to.ptr, box, {to.pitch, to.pitch * to.ysize}, (unsigned char)value, 1}, manner, stream);
}
