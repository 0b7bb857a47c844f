/* host_calls.h: runtime calls that were renamed, or whose arguments or results changed. For C and C++. */
#ifndef CUSHIM_COMPAT_HOST_CALLS_H
#define CUSHIM_COMPAT_HOST_CALLS_H

#include <stddef.h>

static __inline__ cudaError_t cudaThreadSynchronize(void)
{
    return cudaDeviceSynchronize();
}

static __inline__ cudaError_t cudaThreadExit(void)
{
    return cudaDeviceReset();
}

static __inline__ cudaError_t cudaThreadSetLimit(enum cudaLimit limit, size_t value)
{
    return cudaDeviceSetLimit(limit, value);
}

static __inline__ cudaError_t cudaThreadGetLimit(size_t *value, enum cudaLimit limit)
{
    return cudaDeviceGetLimit(value, limit);
}

static __inline__ cudaError_t cudaThreadSetCacheConfig(enum cudaFuncCache config)
{
    return cudaDeviceSetCacheConfig(config);
}

static __inline__ cudaError_t cudaThreadGetCacheConfig(enum cudaFuncCache *config)
{
    return cudaDeviceGetCacheConfig(config);
}

#if defined(__cplusplus) && CUDART_VERSION >= 13000
static inline cudaMemLocation cushim_location_of(int device)
{
    cudaMemLocation location = cudaMemLocation();
    location.type = device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice;
    location.id = device;
    return location;
}

/* Templates, so that they give way to a program's own bridge. */
template <class T> cudaError_t cudaMemPrefetchAsync(const T *address, size_t bytes, int device, cudaStream_t stream = 0)
{
    return cudaMemPrefetchAsync(address, bytes, cushim_location_of(device), 0, stream);
}

template <class T> cudaError_t cudaMemAdvise(const T *address, size_t bytes, cudaMemoryAdvise advice, int device)
{
    return cudaMemAdvise(address, bytes, advice, cushim_location_of(device));
}

/* The calls on a graph's edges had no edge data. */
#define CUSHIM_WITHOUT_EDGE_DATA(name, parameters, arguments)                                                          \
    static inline cudaError_t name parameters                                                                          \
    {                                                                                                                  \
        cudaGraphEdgeData *const edges = 0;                                                                            \
        return name arguments;                                                                                         \
    }
CUSHIM_WITHOUT_EDGE_DATA(cudaGraphAddDependencies,
                         (cudaGraph_t graph, const cudaGraphNode_t *from, const cudaGraphNode_t *to, size_t count),
                         (graph, from, to, edges, count))
CUSHIM_WITHOUT_EDGE_DATA(cudaGraphRemoveDependencies,
                         (cudaGraph_t graph, const cudaGraphNode_t *from, const cudaGraphNode_t *to, size_t count),
                         (graph, from, to, edges, count))
CUSHIM_WITHOUT_EDGE_DATA(cudaGraphGetEdges,
                         (cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to, size_t *count),
                         (graph, from, to, edges, count))
CUSHIM_WITHOUT_EDGE_DATA(cudaGraphNodeGetDependencies, (cudaGraphNode_t node, cudaGraphNode_t *nodes, size_t *count),
                         (node, nodes, edges, count))
CUSHIM_WITHOUT_EDGE_DATA(cudaGraphNodeGetDependentNodes, (cudaGraphNode_t node, cudaGraphNode_t *nodes, size_t *count),
                         (node, nodes, edges, count))
CUSHIM_WITHOUT_EDGE_DATA(cudaGraphAddNode,
                         (cudaGraphNode_t * node, cudaGraph_t graph, const cudaGraphNode_t *after, size_t count,
                          cudaGraphNodeParams *parameters),
                         (node, graph, after, edges, count, parameters))
CUSHIM_WITHOUT_EDGE_DATA(cudaStreamUpdateCaptureDependencies,
                         (cudaStream_t stream, cudaGraphNode_t *after, size_t count, unsigned flags = 0),
                         (stream, after, edges, count, flags))
#undef CUSHIM_WITHOUT_EDGE_DATA
#endif

#undef hostNumaMultinodeIpcSupported
#if defined(CUSHIM_RESTORES_PROPERTIES) && CUDART_VERSION >= 13000
/* If a later toolkit stops here, it has put fields where ours are: define CUSHIM_PLAIN_PROPERTIES. */
enum {
    CUSHIM_PROPERTIES_FIT = offsetof(struct cushim_last_properties, reserved) == sizeof(int) &&
                            sizeof(struct cushim_last_properties) == 57 * sizeof(int)
};
typedef char cushim_restored_properties_come_last[CUSHIM_PROPERTIES_FIT ? 1 : -1];

static __inline__ cudaError_t cushim_get_device_properties(struct cudaDeviceProp *properties, int device)
{
    cudaError_t error = cudaGetDeviceProperties(properties, device);
#define CUSHIM_READ_PROPERTY(field, attribute)                                                                         \
    if (error == cudaSuccess)                                                                                          \
        error = cudaDeviceGetAttribute(&properties->field, attribute, device);
    CUSHIM_DROPPED_PROPERTIES(CUSHIM_READ_PROPERTY)
#undef CUSHIM_READ_PROPERTY
    return error;
}
#define cudaGetDeviceProperties cushim_get_device_properties
#endif

#endif
