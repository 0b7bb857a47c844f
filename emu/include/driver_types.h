/* driver_types.h: the handles, flags and records of the CUDA runtime API, with CUDA 13.0's values and layouts. */
#ifndef __DRIVER_TYPES_H__
#define __DRIVER_TYPES_H__

#include <limits.h>
#include <stddef.h>

#include <host_defines.h>
#include <vector_types.h>

#ifndef CUDARTAPI
#define CUDARTAPI
#endif
#define CUDART_CB

enum cudaError {
#define CUSHIM_ERROR(name, value, message) name = (value),
#include <cushim/errors.def>
#undef CUSHIM_ERROR
};
typedef enum cudaError cudaError_t;

typedef struct CUstream_st *cudaStream_t;
typedef struct CUevent_st *cudaEvent_t;
typedef struct CUfunc_st *cudaFunction_t;
typedef struct CUkern_st *cudaKernel_t;
typedef struct CUlib_st *cudaLibrary_t;
typedef struct CUmemPoolHandle_st *cudaMemPool_t;
typedef struct CUgraph_st *cudaGraph_t;
typedef struct CUgraphNode_st *cudaGraphNode_t;
typedef struct CUgraphExec_st *cudaGraphExec_t;
typedef struct CUgraphDeviceUpdatableNode_st *cudaGraphDeviceNode_t;
typedef struct CUuserObject_st *cudaUserObject_t;

#include <cushim/array_types.h>
#include <cushim/device_types.h>
#include <cushim/launch_types.h>
#include <cushim/loading_types.h>
#include <cushim/memory_types.h>
#include <cushim/sharing_types.h>

#include <cushim/graph_types.h>

#endif
