/* runtime_overloads.h: the C++ forms of the runtime API, which take typed pointers, symbols and kernels.
 *
 * They are static because what stream 0 means differs between translation units. */
#ifndef CUSHIM_RUNTIME_OVERLOADS_H
#define CUSHIM_RUNTIME_OVERLOADS_H

#include <cuda_runtime_api.h>

extern "C++" {

/* Allocation */

template <class T> static inline cudaError_t cudaMalloc(T **pointer, size_t bytes)
{
    return ::cudaMalloc((void **)pointer, bytes);
}

template <class T> static inline cudaError_t cudaMallocPitch(T **pointer, size_t *pitch, size_t width, size_t height)
{
    return ::cudaMallocPitch((void **)pointer, pitch, width, height);
}

template <class T>
static inline cudaError_t cudaMallocManaged(T **pointer, size_t bytes, unsigned flags = cudaMemAttachGlobal)
{
    return ::cudaMallocManaged((void **)pointer, bytes, flags);
}

template <class T> static inline cudaError_t cudaHostAlloc(T **pointer, size_t bytes, unsigned flags)
{
    return ::cudaHostAlloc((void **)pointer, bytes, flags);
}

template <class T> static inline cudaError_t cudaMallocHost(T **pointer, size_t bytes, unsigned flags = 0)
{
    return ::cudaHostAlloc((void **)pointer, bytes, flags);
}

template <class T> static inline cudaError_t cudaHostGetDevicePointer(T **on_device, void *on_host, unsigned flags)
{
    return ::cudaHostGetDevicePointer((void **)on_device, on_host, flags);
}

template <class T> static inline cudaError_t cudaMallocAsync(T **pointer, size_t bytes, cudaStream_t stream)
{
    return ::cudaMallocAsync((void **)pointer, bytes, stream);
}

template <class T>
static inline cudaError_t cudaMallocAsync(T **pointer, size_t bytes, cudaMemPool_t pool, cudaStream_t stream)
{
    return ::cudaMallocFromPoolAsync((void **)pointer, bytes, pool, stream);
}

template <class T>
static inline cudaError_t cudaMallocFromPoolAsync(T **pointer, size_t bytes, cudaMemPool_t pool, cudaStream_t stream)
{
    return ::cudaMallocFromPoolAsync((void **)pointer, bytes, pool, stream);
}

template <class T>
static inline cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, T *pointer, size_t bytes = 0,
                                                   unsigned flags = cudaMemAttachSingle)
{
    return ::cudaStreamAttachMemAsync(stream, (void *)pointer, bytes, flags);
}

/* Copies */

template <class T, class U>
static inline cudaError_t cudaMemcpyBatchAsync(T *const *to, U *const *from, const size_t *bytes, size_t count,
                                               cudaMemcpyAttributes *attributes, size_t *attribute_starts,
                                               size_t attribute_count, cudaStream_t stream)
{
    return ::cudaMemcpyBatchAsync((void *const *)to, (const void *const *)from, bytes, count, attributes,
                                  attribute_starts, attribute_count, stream);
}

template <class T, class U>
static inline cudaError_t cudaMemcpyBatchAsync(T *const *to, U *const *from, const size_t *bytes, size_t count,
                                               cudaMemcpyAttributes attributes, cudaStream_t stream)
{
    size_t start = 0;
    return ::cudaMemcpyBatchAsync(to, from, bytes, count, &attributes, &start, 1, stream);
}

/* Symbols, which are named by the variable itself */

#define CUSHIM_SYMBOL(variable) ((const void *)__builtin_addressof(variable))

template <class T> static inline cudaError_t cudaGetSymbolAddress(void **address, const T &symbol)
{
    return ::cudaGetSymbolAddress(address, CUSHIM_SYMBOL(symbol));
}

template <class T> static inline cudaError_t cudaGetSymbolSize(size_t *bytes, const T &symbol)
{
    return ::cudaGetSymbolSize(bytes, CUSHIM_SYMBOL(symbol));
}

template <class T>
static inline cudaError_t cudaMemcpyToSymbol(const T &symbol, const void *from, size_t bytes, size_t offset = 0,
                                             cudaMemcpyKind kind = cudaMemcpyHostToDevice)
{
    return ::cudaMemcpyToSymbol(CUSHIM_SYMBOL(symbol), from, bytes, offset, kind);
}

template <class T>
static inline cudaError_t cudaMemcpyFromSymbol(void *to, const T &symbol, size_t bytes, size_t offset = 0,
                                               cudaMemcpyKind kind = cudaMemcpyDeviceToHost)
{
    return ::cudaMemcpyFromSymbol(to, CUSHIM_SYMBOL(symbol), bytes, offset, kind);
}

template <class T>
static inline cudaError_t cudaMemcpyToSymbolAsync(const T &symbol, const void *from, size_t bytes, size_t offset = 0,
                                                  cudaMemcpyKind kind = cudaMemcpyHostToDevice, cudaStream_t stream = 0)
{
    return ::cudaMemcpyToSymbolAsync(CUSHIM_SYMBOL(symbol), from, bytes, offset, kind, stream);
}

template <class T>
static inline cudaError_t cudaMemcpyFromSymbolAsync(void *to, const T &symbol, size_t bytes, size_t offset = 0,
                                                    cudaMemcpyKind kind = cudaMemcpyDeviceToHost,
                                                    cudaStream_t stream = 0)
{
    return ::cudaMemcpyFromSymbolAsync(to, CUSHIM_SYMBOL(symbol), bytes, offset, kind, stream);
}

template <class T>
static inline cudaError_t cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t *node, cudaGraph_t graph,
                                                         const cudaGraphNode_t *dependencies, size_t count,
                                                         const T &symbol, const void *from, size_t bytes, size_t offset,
                                                         cudaMemcpyKind kind)
{
    return ::cudaGraphAddMemcpyNodeToSymbol(node, graph, dependencies, count, CUSHIM_SYMBOL(symbol), from, bytes,
                                            offset, kind);
}

template <class T>
static inline cudaError_t cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t *node, cudaGraph_t graph,
                                                           const cudaGraphNode_t *dependencies, size_t count, void *to,
                                                           const T &symbol, size_t bytes, size_t offset,
                                                           cudaMemcpyKind kind)
{
    return ::cudaGraphAddMemcpyNodeFromSymbol(node, graph, dependencies, count, to, CUSHIM_SYMBOL(symbol), bytes,
                                              offset, kind);
}

template <class T>
static inline cudaError_t cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node, const T &symbol, const void *from,
                                                               size_t bytes, size_t offset, cudaMemcpyKind kind)
{
    return ::cudaGraphMemcpyNodeSetParamsToSymbol(node, CUSHIM_SYMBOL(symbol), from, bytes, offset, kind);
}

template <class T>
static inline cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void *to, const T &symbol,
                                                                 size_t bytes, size_t offset, cudaMemcpyKind kind)
{
    return ::cudaGraphMemcpyNodeSetParamsFromSymbol(node, to, CUSHIM_SYMBOL(symbol), bytes, offset, kind);
}

template <class T>
static inline cudaError_t cudaGraphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                                   const T &symbol, const void *from, size_t bytes,
                                                                   size_t offset, cudaMemcpyKind kind)
{
    return ::cudaGraphExecMemcpyNodeSetParamsToSymbol(exec, node, CUSHIM_SYMBOL(symbol), from, bytes, offset, kind);
}

template <class T>
static inline cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                                     void *to, const T &symbol, size_t bytes,
                                                                     size_t offset, cudaMemcpyKind kind)
{
    return ::cudaGraphExecMemcpyNodeSetParamsFromSymbol(exec, node, to, CUSHIM_SYMBOL(symbol), bytes, offset, kind);
}

#undef CUSHIM_SYMBOL

/* Events and graphs */

static inline cudaError_t cudaEventCreate(cudaEvent_t *event, unsigned flags)
{
    return ::cudaEventCreateWithFlags(event, flags);
}

static inline cudaError_t cudaGraphInstantiate(cudaGraphExec_t *exec, cudaGraph_t graph,
                                               cudaGraphNode_t * /*error_node*/, char * /*log*/, size_t /*log_bytes*/)
{
    return ::cudaGraphInstantiateWithFlags(exec, graph, 0);
}

static inline cudaError_t cudaGraphExecUpdate(cudaGraphExec_t exec, cudaGraph_t graph, cudaGraphNode_t *error_node,
                                              cudaGraphExecUpdateResult *result)
{
    cudaGraphExecUpdateResultInfo info = cudaGraphExecUpdateResultInfo();
    cudaError_t error = ::cudaGraphExecUpdate(exec, graph, &info);
    if (error_node)
        *error_node = info.errorNode;
    if (result)
        *result = info.result;
    return error;
}

namespace cushim_detail
{
template <class T> void delete_object(void *object)
{
    delete static_cast<T *>(object);
}
} // namespace cushim_detail

template <class T>
static inline cudaError_t cudaUserObjectCreate(cudaUserObject_t *object, T *owned, unsigned references, unsigned flags)
{
    return ::cudaUserObjectCreate(object, owned, cushim_detail::delete_object<T>, references, flags);
}

/* Kernels */

template <class T>
static inline cudaError_t cudaLaunchKernel(T *function, dim3 grid, dim3 block, void **arguments,
                                           size_t shared_bytes = 0, cudaStream_t stream = 0)
{
    return ::cudaLaunchKernel((const void *)function, grid, block, arguments, shared_bytes, stream);
}

template <class T>
static inline cudaError_t cudaLaunchCooperativeKernel(T *function, dim3 grid, dim3 block, void **arguments,
                                                      size_t shared_bytes = 0, cudaStream_t stream = 0)
{
    return ::cudaLaunchCooperativeKernel((const void *)function, grid, block, arguments, shared_bytes, stream);
}

#if __cplusplus >= 201103L
template <class... Arguments>
static inline cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *config, cudaKernel_t kernel,
                                             Arguments &&...arguments)
{
    void *addresses[] = {(void *)__builtin_addressof(arguments)..., nullptr};
    return ::cudaLaunchKernelExC(config, kernel, addresses);
}

template <class... Parameters, class... Arguments>
static inline cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *config, void (*function)(Parameters...),
                                             Arguments &&...arguments)
{
    /* Calling through the kernel's own signature converts each argument as a launch would. */
    auto launch = [&](Parameters... converted) {
        return ::cudaLaunchKernelEx(config, (cudaKernel_t)function, converted...);
    };
    return launch(static_cast<Arguments &&>(arguments)...);
}
#endif

template <class T> static inline cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, T *function)
{
    return ::cudaFuncGetAttributes(attributes, (const void *)function);
}

template <class T> static inline cudaError_t cudaFuncSetAttribute(T *function, cudaFuncAttribute attribute, int value)
{
    return ::cudaFuncSetAttribute((const void *)function, attribute, value);
}

template <class T> static inline cudaError_t cudaFuncSetCacheConfig(T *function, cudaFuncCache config)
{
    return ::cudaFuncSetCacheConfig((const void *)function, config);
}

template <class T> static inline cudaError_t cudaFuncSetSharedMemConfig(T *function, cudaSharedMemConfig config)
{
    return ::cudaFuncSetSharedMemConfig((const void *)function, config);
}

template <class T> static inline cudaError_t cudaFuncGetName(const char **name, T *function)
{
    return ::cudaFuncGetName(name, (const void *)function);
}

template <class T> static inline cudaError_t cudaGetKernel(cudaKernel_t *kernel, T *function)
{
    return ::cudaGetKernel(kernel, (const void *)function);
}

/* Occupancy */

template <class T>
static inline cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, T function, int block_size,
                                                                        size_t shared_bytes)
{
    return ::cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void *)function, block_size, shared_bytes);
}

template <class T>
static inline cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, T function,
                                                                                 int block_size, size_t shared_bytes,
                                                                                 unsigned flags)
{
    return ::cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, (const void *)function, block_size,
                                                                    shared_bytes, flags);
}

template <class T>
static inline cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t *shared_bytes, T *function, int blocks,
                                                                    int block_size)
{
    return ::cudaOccupancyAvailableDynamicSMemPerBlock(shared_bytes, (const void *)function, blocks, block_size);
}

namespace cushim_detail
{
template <class Sizer> size_t call_sizer(void *sizer, int block_size)
{
    return (*static_cast<Sizer *>(sizer))(block_size);
}

inline size_t fixed_size(void *bytes, int /*block_size*/)
{
    return *static_cast<size_t *>(bytes);
}
} // namespace cushim_detail

template <class Sizer, class T>
static inline cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(int *grid_size, int *block_size,
                                                                                  T function, Sizer shared_bytes,
                                                                                  int limit = 0, unsigned flags = 0)
{
    return cushim_api_best_block_size(grid_size, block_size, (const void *)function, cushim_detail::call_sizer<Sizer>,
                                      &shared_bytes, limit, flags);
}

template <class Sizer, class T>
static inline cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMem(int *grid_size, int *block_size, T function,
                                                                         Sizer shared_bytes, int limit = 0)
{
    return ::cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(grid_size, block_size, function, shared_bytes,
                                                                     limit);
}

template <class T>
static inline cudaError_t cudaOccupancyMaxPotentialBlockSizeWithFlags(int *grid_size, int *block_size, T function,
                                                                      size_t shared_bytes = 0, int limit = 0,
                                                                      unsigned flags = 0)
{
    return cushim_api_best_block_size(grid_size, block_size, (const void *)function, cushim_detail::fixed_size,
                                      &shared_bytes, limit, flags);
}

template <class T>
static inline cudaError_t cudaOccupancyMaxPotentialBlockSize(int *grid_size, int *block_size, T function,
                                                             size_t shared_bytes = 0, int limit = 0)
{
    return ::cudaOccupancyMaxPotentialBlockSizeWithFlags(grid_size, block_size, function, shared_bytes, limit);
}

} /* extern "C++" */

#endif
