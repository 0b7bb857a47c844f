/* fill.c: fills of one, two and three dimensions. */
#include "emu/api/context.h"
#include "emu/api/copy.h"
#include "emu/api/memory.h"
#include "emu/api/operation.h"
#include "emu/api/stream.h"

static cudaError_t check_fill(const struct cushim_fill *fill, const struct cushim_api_place *place)
{
    const struct cushim_box *box = &fill->box;
    bool rows_overlap = (box->rows > 1 || box->slices > 1) && box->row_bytes > fill->pitch.row;
    bool slices_overlap = box->slices > 1 && box->rows * fill->pitch.row > fill->pitch.slice;
    return cushim_api_require(place->type != cudaMemoryTypeUnregistered && !rows_overlap && !slices_overlap &&
                              cushim_api_place_holds(place, box, &fill->pitch));
}

cudaError_t cushim_api_prepare_fill(struct cushim_api_operation *operation, const struct cudaMemsetParams *params)
{
    if (!params)
        return cushim_api_result(cudaErrorInvalidValue);
    unsigned size = params->elementSize;
    size_t row_bytes;
    if ((size != 1 && size != 2 && size != 4) || __builtin_mul_overflow(params->width, size, &row_bytes) ||
        row_bytes == 0 || params->height == 0 || (uintptr_t)params->dst % size)
        return cushim_api_result(cudaErrorInvalidValue);
    operation->type = cudaGraphNodeTypeMemset;
    operation->device = cushim_api_thread.device;
    uint32_t value = params->value & (UINT32_MAX >> (32 - 8 * size));
    operation->fill =
        (struct cushim_fill){params->dst, {row_bytes, params->height, 1}, {params->pitch, 0}, value, size};
    struct cushim_api_place place = cushim_api_place_of(params->dst);
    return check_fill(&operation->fill, &place);
}

cudaError_t cushim_api_fill(struct cudaPitchedPtr to, int value, struct cudaExtent extent,
                            enum cushim_api_manner manner, cudaStream_t stream)
{
    if (extent.width == 0 || extent.height == 0 || extent.depth == 0)
        return cudaSuccess;
    cudaError_t err = cushim_api_stream_enter(&stream);
    if (err)
        return err;
    struct cushim_api_operation operation = {
        .type = cudaGraphNodeTypeMemset,
        .device = stream->device,
        .fill = {to.ptr,
                 {extent.width, extent.height, extent.depth},
                 {to.pitch, to.pitch * to.ysize},
                 (unsigned char)value,
                 1},
    };
    struct cushim_api_place place = cushim_api_place_of(to.ptr);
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
