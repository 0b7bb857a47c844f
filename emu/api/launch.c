/* launch.c: refuses the launches that an H100 refuses, and submits the rest. */
#include "emu/api/launch.h"

#include "emu/api/context.h"
#include "emu/api/function.h"
#include "emu/api/graph/capture.h"
#include "emu/api/module.h"
#include "emu/api/stream.h"
#include "emu/core/os/report.h"

#include <string.h>

enum { PORTABLE_CLUSTER_BLOCKS = 8, MOST_CLUSTER_BLOCKS = 16, NAME_BYTES = 256 };

static bool is_within(uint32_t size, uint32_t most)
{
    return size >= 1 && size <= most;
}

static bool has_valid_shape(const struct cushim_grid *grid)
{
    struct cushim_xyz size = grid->size;
    struct cushim_xyz block = grid->block_size;
    const struct cushim_late_kernel *late = grid->kernel->late;
    if (late && late->required_block.x && memcmp(&late->required_block, &block, sizeof block) != 0)
        return false;
    return is_within(size.x, CUSHIM_MAX_GRID_X) && is_within(size.y, CUSHIM_MAX_GRID_YZ) &&
           is_within(size.z, CUSHIM_MAX_GRID_YZ) && is_within(block.x, CUSHIM_MAX_BLOCK_THREADS) &&
           is_within(block.y, CUSHIM_MAX_BLOCK_THREADS) && is_within(block.z, CUSHIM_MAX_BLOCK_Z) &&
           cushim_xyz_volume(block) <= cushim_api_thread_bound(grid->kernel);
}

static cudaError_t make_cooperative(struct cushim_grid *grid, int device)
{
    uint64_t resident = cushim_api_resident_blocks(cushim_function_by_handle(grid->kernel), device,
                                                   cushim_xyz_volume(grid->block_size), grid->dynamic_shared_bytes);
    if (cushim_xyz_volume(grid->size) > resident * CUSHIM_MULTIPROCESSORS)
        return cushim_api_result(cudaErrorCooperativeLaunchTooLarge);
    grid->cooperative = true;
    return cudaSuccess;
}

static bool divides(uint32_t part, uint32_t whole)
{
    return part != 0 && whole % part == 0;
}

static bool is_given(struct cushim_xyz cluster)
{
    return cluster.x || cluster.y || cluster.z;
}

static struct cushim_xyz required_cluster(const struct cushim_function *function, int device)
{
    const struct cushim_late_kernel *late = function->kernel->late;
    if (late && is_given(late->required_cluster))
        return late->required_cluster;
    return (struct cushim_xyz){cushim_api_function_attribute(function, device, cudaFuncAttributeRequiredClusterWidth),
                               cushim_api_function_attribute(function, device, cudaFuncAttributeRequiredClusterHeight),
                               cushim_api_function_attribute(function, device, cudaFuncAttributeRequiredClusterDepth)};
}

/* What a GPU refuses gets its error. What it would run in clusters of several blocks must not run without them. */
static cudaError_t check_cluster(const struct cushim_grid *grid, int device, struct cushim_xyz cluster)
{
    if (!is_given(cluster))
        return cudaSuccess;
    const struct cushim_function *function = cushim_function_by_handle(grid->kernel);
    struct cushim_xyz required = required_cluster(function, device);
    uint32_t most = cushim_api_function_attribute(function, device, cudaFuncAttributeNonPortableClusterSizeAllowed)
                        ? MOST_CLUSTER_BLOCKS
                        : PORTABLE_CLUSTER_BLOCKS;
    if (!divides(cluster.x, grid->size.x) || !divides(cluster.y, grid->size.y) || !divides(cluster.z, grid->size.z) ||
        cushim_xyz_volume(cluster) > most || (is_given(required) && memcmp(&required, &cluster, sizeof cluster) != 0))
        return cushim_api_result(cudaErrorInvalidClusterSize);
    if (cushim_xyz_volume(cluster) == 1)
        return cudaSuccess;
    char name[NAME_BYTES];
    cushim_report_error(NULL, "cushim lacks thread block clusters, so it cannot launch %s in clusters of %u blocks",
                        cushim_report_name(grid->kernel->name, name, sizeof name),
                        (unsigned)cushim_xyz_volume(cluster));
    return cushim_api_result(cudaErrorNotSupported);
}

cudaError_t cushim_api_apply_attribute(struct cushim_api_operation *operation, cudaLaunchAttributeID id,
                                       const cudaLaunchAttributeValue *value)
{
    switch (id) {
    case cudaLaunchAttributeCooperative:
        operation->grid.cooperative = false;
        return value->cooperative ? make_cooperative(&operation->grid, operation->device) : cudaSuccess;
    case cudaLaunchAttributeClusterDimension:
        return check_cluster(&operation->grid, operation->device,
                             (struct cushim_xyz){value->clusterDim.x, value->clusterDim.y, value->clusterDim.z});
    case cudaLaunchAttributeDeviceUpdatableKernelNode:
        return value->deviceUpdatableKernelNode.deviceUpdatable ? cushim_api_result(cudaErrorNotSupported)
                                                                : cudaSuccess;
    default:
        return cushim_api_require((unsigned)id <= cudaLaunchAttributeNvlinkUtilCentricScheduling);
    }
}

static bool has_registers(const struct cushim_grid *grid)
{
    return cushim_api_has_registers_for(grid->kernel, (uint32_t)cushim_xyz_volume(grid->block_size));
}

cudaError_t cushim_api_check_resources(const struct cushim_grid *grid)
{
    return has_registers(grid) ? cudaSuccess : cushim_api_result(cudaErrorLaunchOutOfResources);
}

/* The core would lower it too, but could not say why that failed. */
static cudaError_t lower(const struct cushim_kernel **code, const struct cushim_grid *grid)
{
    *code = cushim_kernel_with_code(grid->kernel, grid->block_size, grid->size.x);
    return *code ? cudaSuccess : cushim_api_result(cudaErrorInvalidPtx);
}

cudaError_t cushim_api_find_code(const struct cushim_kernel **code, const struct cushim_grid *grid)
{
    cudaError_t err = cushim_api_check_resources(grid);
    return err ? err : lower(code, grid);
}

cudaError_t cushim_api_check_code(const struct cushim_grid *grid)
{
    const struct cushim_kernel *code;
    return has_registers(grid) ? lower(&code, grid) : cudaSuccess;
}

static struct cushim_grid grid_of(const cudaLaunchConfig_t *config, const struct cushim_kernel *kernel)
{
    struct cushim_grid grid = {
        .kernel = kernel,
        .size = {config->gridDim.x, config->gridDim.y, config->gridDim.z},
        .block_size = {config->blockDim.x, config->blockDim.y, config->blockDim.z},
        .dynamic_shared_bytes = (uint32_t)config->dynamicSmemBytes,
    };
    /* A block of one thread asks for the shape that the kernel requires. */
    if (kernel->late && kernel->late->required_block.x && cushim_xyz_volume(grid.block_size) == 1)
        grid.block_size = kernel->late->required_block;
    return grid;
}

void cushim_api_preload(const cudaLaunchConfig_t *config, const void *function)
{
    const struct cushim_function *found =
        cushim_api_localize_kernel(&function) ? NULL : cushim_function_by_handle(function);
    if (!found)
        return;
    struct cushim_grid grid = grid_of(config, found->kernel);
    if (has_valid_shape(&grid))
        cushim_api_check_code(&grid);
}

cudaError_t cushim_api_prepare_launch(struct cushim_api_operation *operation, const cudaLaunchConfig_t *config,
                                      const void *function, void **arguments)
{
    struct cushim_function *found;
    cudaError_t err = cushim_api_find_kernel(&found, function);
    if (err)
        return err;
    const struct cushim_kernel *kernel = found->kernel;
    operation->type = cudaGraphNodeTypeKernel;
    operation->device = cushim_api_thread.device;
    operation->grid = grid_of(config, kernel);
    operation->grid.arguments = arguments;
    int most_dynamic =
        cushim_api_function_attribute(found, operation->device, cudaFuncAttributeMaxDynamicSharedMemorySize);
    if (!has_valid_shape(&operation->grid) || most_dynamic < 0 || config->dynamicSmemBytes > (size_t)most_dynamic ||
        (!arguments && kernel->parameter_count > 0) || (!config->attrs && config->numAttrs > 0))
        return cushim_api_result(cudaErrorInvalidValue);
    for (unsigned i = 0; !err && i < config->numAttrs; i++)
        err = cushim_api_apply_attribute(operation, config->attrs[i].id, &config->attrs[i].val);
    if (!err && (found->attributes || (kernel->late && is_given(kernel->late->required_cluster))))
        err = check_cluster(&operation->grid, operation->device, required_cluster(found, operation->device));
    return err;
}

/* A module's function runs only in the module's context, and a library's or the program's own in any. */
static cudaError_t check_context(const struct cushim_kernel *kernel, cudaStream_t stream)
{
    CUcontext owner = cushim_api_context_of_code(cushim_kernel_module(kernel));
    return !owner || owner == cushim_api_stream_context(stream) ? cudaSuccess
                                                                : cushim_api_result(cudaErrorInvalidResourceHandle);
}

cudaError_t cushim_api_launch(const cudaLaunchConfig_t *config, const void *function, void **arguments)
{
    cudaStream_t stream = config->stream;
    cudaError_t err = cushim_api_stream_enter(&stream);
    if (err)
        return err;
    if (stream->device != cushim_api_thread.device)
        return cushim_api_result(cudaErrorInvalidResourceHandle);
    struct cushim_api_operation operation;
    const struct cushim_kernel *code;
    err = cushim_api_localize_kernel(&function);
    if (!err)
        err = cushim_api_prepare_launch(&operation, config, function, arguments);
    if (!err && function == operation.grid.kernel)
        err = check_context(function, stream);
    if (!err)
        err = cushim_api_find_code(&code, &operation.grid);
    if (err) {
        cushim_api_capture_spoil(stream);
        return err;
    }
    /* A node keeps the kernel as the program knows it. */
    if (stream->capture)
        return cushim_api_capture_operation(stream, &operation);
    operation.grid.kernel = code;
    return cushim_api_enqueue(stream->queue, &operation);
}
