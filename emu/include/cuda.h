/* cuda.h: the CUDA driver API, for C and C++, with CUDA 13.0's values and layouts. The functions are listed in
 * cushim/driver_api.def. */
#ifndef __cuda_cuda_h__
#define __cuda_cuda_h__

#include <stdint.h>
#include <stdlib.h>

#define CUDA_VERSION 13000
#define CUDAAPI
#define CUDA_CB

typedef uint32_t cuuint32_t;
typedef uint64_t cuuint64_t;

#ifndef CU_UUID_HAS_BEEN_DEFINED
#define CU_UUID_HAS_BEEN_DEFINED
typedef struct CUuuid_st {
    char bytes[16];
} CUuuid;
#else
typedef struct CUuuid_st CUuuid;
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef enum cudaError_enum {
#define CUSHIM_DRIVER_ERROR(name, value, message) name = (value),
#include <cushim/driver/errors.def>
#undef CUSHIM_DRIVER_ERROR
} CUresult;

/* Each group uses only those before it. */
#include <cushim/driver/handles.h>

#include <cushim/driver/device.h>
#include <cushim/driver/launch.h>
#include <cushim/driver/memory.h>
#include <cushim/driver/module.h>
#include <cushim/driver/tensor_map.h>

#include <cushim/driver/array.h>
#include <cushim/driver/interop.h>

#include <cushim/driver/graph.h>

#define CUSHIM_FAMILY(title)
#define CUSHIM_DRIVER_CALL(support, name, suffix, version, parameters, arguments) CUresult name##suffix parameters;
#define CUSHIM_DRIVER_STREAM_CALL(support, name, suffix, version, form, form_version, parameters, arguments)           \
    CUresult name##suffix parameters;                                                                                  \
    CUresult name##suffix##form parameters;
#define CUSHIM_DRIVER_SYMBOL(name, suffix, version, is_per_thread)
#include <cushim/driver_api.def>
#undef CUSHIM_FAMILY
#undef CUSHIM_DRIVER_CALL
#undef CUSHIM_DRIVER_STREAM_CALL
#undef CUSHIM_DRIVER_SYMBOL

#ifdef __cplusplus
}
#endif

/* The driver itself defines every version of each function. */
#ifndef CUSHIM_INSIDE_DRIVER
#include <cushim/driver/names.h>
#endif

#endif
