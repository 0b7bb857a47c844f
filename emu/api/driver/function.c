/* function.c: describes and configures functions and kernels, and tells their occupancy. */
#include "emu/api/driver/driver.h"
#include "emu/api/module.h"

cudaError_t cushim_driver_find_function(struct cushim_function **found, const void *handle)
{
    cudaError_t err = cushim_api_find_kernel(found, handle);
    /* The runtime also takes a host function, and the driver does not. */
    return err || (*found)->kernel == handle ? err : cudaErrorInvalidResourceHandle;
}

static cudaError_t check(const void *handle)
{
    struct cushim_function *found;
    return cushim_driver_find_function(&found, handle);
}

/* Attributes are kept by device, and a module's function has its own whichever is current. */
static CUcontext owner_of(CUfunction function)
{
    return check(function) ? NULL : cushim_api_context_of_code(cushim_kernel_module((const void *)function));
}

cudaError_t cushim_cuFuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction function)
{
    CUSHIM_DRIVER_WITHIN(owner_of(function));
    struct cudaFuncAttributes all;
    cudaError_t err = IF_VALID(value, AFTER(check(function), cushim_call_func_get_attributes(&all, function)));
    if (err || (unsigned)attribute >= CU_FUNC_ATTRIBUTE_MAX)
        return err ? err : cudaErrorInvalidValue;
    const int values[CU_FUNC_ATTRIBUTE_MAX] = {
        [CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK] = all.maxThreadsPerBlock,
        [CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES] = (int)all.sharedSizeBytes,
        [CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES] = (int)all.constSizeBytes,
        [CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES] = (int)all.localSizeBytes,
        [CU_FUNC_ATTRIBUTE_NUM_REGS] = all.numRegs,
        [CU_FUNC_ATTRIBUTE_PTX_VERSION] = all.ptxVersion,
        [CU_FUNC_ATTRIBUTE_BINARY_VERSION] = all.binaryVersion,
        [CU_FUNC_ATTRIBUTE_CACHE_MODE_CA] = all.cacheModeCA,
        [CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES] = all.maxDynamicSharedSizeBytes,
        [CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT] = all.preferredShmemCarveout,
        [CU_FUNC_ATTRIBUTE_CLUSTER_SIZE_MUST_BE_SET] = all.clusterDimMustBeSet,
        [CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH] = all.requiredClusterWidth,
        [CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT] = all.requiredClusterHeight,
        [CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH] = all.requiredClusterDepth,
        [CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED] = all.nonPortableClusterSizeAllowed,
        [CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE] = all.clusterSchedulingPolicyPreference,
    };
    *value = values[attribute];
    return cudaSuccess;
}

cudaError_t cushim_cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value)
{
    CUSHIM_DRIVER_WITHIN(owner_of(function));
    return AFTER(check(function), cushim_call_func_set_attribute(function, (enum cudaFuncAttribute)attribute, value));
}

FORWARD(cuFuncSetCacheConfig, (CUfunction function, CUfunc_cache config),
        AFTER(check(function), cushim_call_func_set_cache_config(function, (enum cudaFuncCache)config)))
FORWARD(cuFuncSetSharedMemConfig, (CUfunction function, CUsharedconfig config),
        AFTER(check(function), cushim_call_func_set_shared_mem_config(function, (enum cudaSharedMemConfig)config)))
FORWARD(cuFuncGetName, (const char **name, CUfunction function),
        AFTER(check(function), cushim_call_func_get_name(name, function)))
FORWARD(cuFuncGetParamInfo, (CUfunction function, size_t index, size_t *offset, size_t *bytes),
        AFTER(check(function), cushim_call_func_get_param_info(function, index, offset, bytes)))
FORWARD(cuFuncLoad, (CUfunction function), check(function))

cudaError_t cushim_cuFuncIsLoaded(CUfunctionLoadingState *state, CUfunction function)
{
    cudaError_t err = IF_VALID(state, check(function));
    if (!err)
        *state = CU_FUNCTION_LOADING_STATE_LOADED;
    return err;
}

cudaError_t cushim_cuFuncGetModule(CUmodule *module, CUfunction function)
{
    struct cushim_function *found;
    cudaError_t err = IF_VALID(module, cushim_driver_find_function(&found, function));
    if (err)
        return err;
    *module = cushim_api_module_of(found->module);
    return cushim_api_memory_result(*module);
}

/* A library's kernels */

cudaError_t cushim_cuKernelGetFunction(CUfunction *function, CUkernel kernel)
{
    const void *local = kernel;
    struct cushim_function *found;
    cudaError_t err = IF_VALID(function, cushim_driver_find_function(&found, kernel));
    if (!err)
        err = cushim_api_context_of_code(found->module) ? cudaErrorInvalidResourceHandle
                                                        : IN_CONTEXT(cushim_api_localize_kernel(&local));
    if (!err)
        *function = (CUfunction)local;
    return err;
}

cudaError_t cushim_cuKernelGetAttribute(int *value, CUfunction_attribute attribute, CUkernel kernel, CUdevice device)
{
    cudaError_t err = cushim_api_check_ordinal(device);
    if (err)
        return err;
    CUSHIM_DRIVER_WITHIN(cushim_api_primary(device));
    return cushim_cuFuncGetAttribute(value, attribute, (CUfunction)kernel);
}

FORWARD(cuKernelSetAttribute, (CUfunction_attribute attribute, int value, CUkernel kernel, CUdevice device),
        AFTER(check(kernel),
              cushim_call_kernel_set_attribute_for_device(kernel, (enum cudaFuncAttribute)attribute, value, device)))
FORWARD(cuKernelSetCacheConfig, (CUkernel kernel, CUfunc_cache config, CUdevice device),
        AFTER(cushim_api_check_ordinal(device), cushim_cuFuncSetCacheConfig((CUfunction)kernel, config)))
FORWARD(cuKernelGetName, (const char **name, CUkernel kernel), cushim_cuFuncGetName(name, (CUfunction)kernel))
FORWARD(cuKernelGetLibrary, (CUlibrary * library, CUkernel kernel),
        cushim_cuFuncGetModule((CUmodule *)library, (CUfunction)kernel))
FORWARD(cuKernelGetParamInfo, (CUkernel kernel, size_t index, size_t *offset, size_t *bytes),
        IN_CONTEXT(cushim_cuFuncGetParamInfo((CUfunction)kernel, index, offset, bytes)))

/* Occupancy */

FORWARD(cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags,
        (int *blocks, CUfunction function, int block_size, size_t shared_bytes, unsigned flags),
        IN_CONTEXT(cushim_call_occupancy_max_active_blocks_per_multiprocessor_with_flags(blocks, function, block_size,
                                                                                         shared_bytes, flags)))
FORWARD(cuOccupancyMaxActiveBlocksPerMultiprocessor,
        (int *blocks, CUfunction function, int block_size, size_t shared_bytes),
        IN_CONTEXT(cushim_call_occupancy_max_active_blocks_per_multiprocessor(blocks, function, block_size,
                                                                              shared_bytes)))
FORWARD(cuOccupancyAvailableDynamicSMemPerBlock,
        (size_t *shared_bytes, CUfunction function, int blocks, int block_size),
        IN_CONTEXT(cushim_call_occupancy_available_dynamic_shared_per_block(shared_bytes, function, blocks,
                                                                            block_size)))

struct shared_need {
    CUoccupancyB2DSize by_block_size; /* or null */
    size_t bytes;
};

static size_t needed_bytes(void *data, int block_size)
{
    const struct shared_need *need = data;
    return need->by_block_size ? need->by_block_size(block_size) : need->bytes;
}

cudaError_t cushim_cuOccupancyMaxPotentialBlockSizeWithFlags(int *grid_size, int *block_size, CUfunction function,
                                                             CUoccupancyB2DSize by_block_size, size_t shared_bytes,
                                                             int block_size_limit, unsigned flags)
{
    struct shared_need need = {by_block_size, shared_bytes};
    return IN_CONTEXT(
        cushim_api_best_block_size(grid_size, block_size, function, needed_bytes, &need, block_size_limit, flags));
}

FORWARD(cuOccupancyMaxPotentialBlockSize,
        (int *grid_size, int *block_size, CUfunction function, CUoccupancyB2DSize by_block_size, size_t shared_bytes,
         int block_size_limit),
        cushim_cuOccupancyMaxPotentialBlockSizeWithFlags(grid_size, block_size, function, by_block_size, shared_bytes,
                                                         block_size_limit, 0))
