/* launch.c: each thread's pending configuration, and the launch that uses it up. */
#include "runtime/backend.h"
#include "runtime/kernel_names.h"

static __thread struct {
    bool is_set;
    cushim_dim3 grid, block;
    size_t shared_bytes;
    cushim_stream *stream;
} pending;

static cushim_dim3 completed(cushim_dim3 size)
{
    return (cushim_dim3){size.x, size.y ? size.y : 1, size.z ? size.z : 1};
}

void cushim_configure(cushim_dim3 grid, cushim_dim3 block, size_t shared_bytes, cushim_stream *stream)
{
    pending.is_set = true;
    pending.grid = completed(grid);
    pending.block = completed(block);
    pending.shared_bytes = shared_bytes;
    pending.stream = stream;
}

static cushim_status explain(cushim_status status, const char *kernel, const struct cushim_launch *launch)
{
    cushim_dim3 grid = launch->grid, block = launch->block;
    return cushim_fail(status, "cannot launch %s<<<(%u, %u, %u), (%u, %u, %u), %zu>>>: %s", kernel, grid.x, grid.y,
                       grid.z, block.x, block.y, block.z, launch->shared_bytes, cushim_status_string(status));
}

cushim_status cushim_launch(cushim_device *device, const char *kernel, void **arguments)
{
    bool is_configured = pending.is_set;
    pending.is_set = false;
    if (!device || !kernel)
        return cushim_fail_on_null(__func__);
    if (!is_configured)
        return cushim_fail(CUSHIM_ERROR_CONFIGURATION,
                           "cannot launch %s: call __set_CUDAConfig before each launch, on the same thread", kernel);

    struct cushim_launch launch = {
        .grid = pending.grid, .block = pending.block, .shared_bytes = pending.shared_bytes, .arguments = arguments};
    cushim_status status = cushim_find_named_kernel(device, kernel, &launch.kernel);
    if (status != CUSHIM_OK)
        return status;
    status = cushim_stream_handle(device, pending.stream, &launch.stream);
    if (status == CUSHIM_OK && (launch.grid.x == 0 || launch.block.x == 0))
        status = cushim_fail(CUSHIM_ERROR_CONFIGURATION, "a size is 0 or out of range");
    if (status == CUSHIM_OK)
        status = device->backend->launch(device->number, &launch);
    return status == CUSHIM_OK ? status : explain(status, kernel, &launch);
}
