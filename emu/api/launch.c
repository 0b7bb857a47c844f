/* launch.c: every form of launch, and the shapes that an H100 refuses. */
#include "emu/api/launch.h"

#include "emu/api/context.h"
#include "emu/api/event.h"
#include "emu/api/function.h"
#include "emu/api/graph/capture.h"
#include "emu/api/occupancy.h"
#include "emu/api/stream.h"
#include "emu/core/os/report.h"

#include <string.h>

enum { PORTABLE_CLUSTER_BLOCKS = 8, MOST_CLUSTER_BLOCKS = 16, NAME_BYTES = 256 };

/* A launch's arguments may launch too, so configurations stack. The stack is a ring because an argument that throws
 * leaves its configuration behind. */
enum { CONFIGURATION_RING = 32 };

static __thread struct configuration {
    dim3 grid, block;
    size_t shared_bytes;
    cudaStream_t stream;
} configurations[CONFIGURATION_RING];
static __thread size_t configuration_depth;

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes, cudaStream_t stream)
{
    configurations[configuration_depth++ % CONFIGURATION_RING] =
        (struct configuration){grid, block, shared_bytes, stream};
    return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared_bytes, void *stream)
{
    /* The caller launches whatever this returns, and a grid of no blocks is refused. */
    static const struct configuration missing;
    const struct configuration *top =
        configuration_depth ? &configurations[--configuration_depth % CONFIGURATION_RING] : &missing;
    *grid = top->grid;
    *block = top->block;
    *shared_bytes = top->shared_bytes;
    *(cudaStream_t *)stream = top->stream;
    return top == &missing ? cushim_api_result(cudaErrorMissingConfiguration) : cudaSuccess;
}

static bool is_within(uint32_t size, uint32_t most)
{
    return size >= 1 && size <= most;
}

static bool has_valid_shape(const struct cushim_grid *grid)
{
    struct cushim_xyz size = grid->size;
    struct cushim_xyz block = grid->block_size;
    return is_within(size.x, CUSHIM_MAX_GRID_X) && is_within(size.y, CUSHIM_MAX_GRID_YZ) &&
           is_within(size.z, CUSHIM_MAX_GRID_YZ) && is_within(block.x, CUSHIM_MAX_BLOCK_THREADS) &&
           is_within(block.y, CUSHIM_MAX_BLOCK_THREADS) && is_within(block.z, CUSHIM_MAX_BLOCK_Z) &&
           cushim_xyz_volume(block) <= cushim_api_most_threads(grid->kernel);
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
    operation->grid = (struct cushim_grid){
        .kernel = kernel,
        .size = {config->gridDim.x, config->gridDim.y, config->gridDim.z},
        .block_size = {config->blockDim.x, config->blockDim.y, config->blockDim.z},
        .dynamic_shared_bytes = (uint32_t)config->dynamicSmemBytes,
        .arguments = arguments,
    };
    int most_dynamic =
        cushim_api_function_attribute(found, operation->device, cudaFuncAttributeMaxDynamicSharedMemorySize);
    if (!has_valid_shape(&operation->grid) || most_dynamic < 0 || config->dynamicSmemBytes > (size_t)most_dynamic ||
        (!arguments && kernel->parameter_count > 0) || (!config->attrs && config->numAttrs > 0))
        return cushim_api_result(cudaErrorInvalidValue);
    for (unsigned i = 0; !err && i < config->numAttrs; i++)
        err = cushim_api_apply_attribute(operation, config->attrs[i].id, &config->attrs[i].val);
    return err ? err : check_cluster(&operation->grid, operation->device, required_cluster(found, operation->device));
}

/* These events may be reached before the kernel ends, but need not be. */
static cudaError_t record_attached_events(const cudaLaunchConfig_t *config)
{
    cudaError_t err = cudaSuccess;
    for (unsigned i = 0; !err && i < config->numAttrs; i++) {
        const cudaLaunchAttribute *attribute = &config->attrs[i];
        if (attribute->id == cudaLaunchAttributeProgrammaticEvent)
            err = cudaEventRecord(attribute->val.programmaticEvent.event, config->stream);
        if (attribute->id == cudaLaunchAttributeLaunchCompletionEvent)
            err = cudaEventRecord(attribute->val.launchCompletionEvent.event, config->stream);
    }
    return err;
}

static cudaError_t launch(const cudaLaunchConfig_t *config, const void *function, void **arguments)
{
    cudaStream_t stream = config->stream;
    cudaError_t err = cushim_api_stream_enter(&stream);
    if (err)
        return err;
    if (stream->device != cushim_api_thread.device)
        return cushim_api_result(cudaErrorInvalidResourceHandle);
    struct cushim_api_operation operation;
    err = cushim_api_prepare_launch(&operation, config, function, arguments);
    if (err) {
        cushim_api_capture_spoil(stream);
        return err;
    }
    return cushim_api_submit(stream, &operation);
}

cudaError_t cudaLaunchKernel(const void *function, dim3 grid, dim3 block, void **arguments, size_t shared_bytes,
                             cudaStream_t stream)
{
    return launch(&(cudaLaunchConfig_t){grid, block, shared_bytes, stream, NULL, 0}, function, arguments);
}

cudaError_t cudaLaunchCooperativeKernel(const void *function, dim3 grid, dim3 block, void **arguments,
                                        size_t shared_bytes, cudaStream_t stream)
{
    cudaLaunchAttribute cooperative = {.id = cudaLaunchAttributeCooperative, .val.cooperative = 1};
    return launch(&(cudaLaunchConfig_t){grid, block, shared_bytes, stream, &cooperative, 1}, function, arguments);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *function, void **arguments)
{
    cudaError_t err = config ? launch(config, function, arguments) : cushim_api_result(cudaErrorInvalidValue);
    return err ? err : record_attached_events(config);
}
