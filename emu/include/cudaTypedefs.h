/* cudaTypedefs.h: the type of each function that cuGetProcAddress gives, by the version of CUDA that introduced it. */
#ifndef CUDATYPEDEFS_H
#define CUDATYPEDEFS_H

#include <cuda.h>

#ifdef __cplusplus
extern "C" {
#endif

#define CUSHIM_FAMILY(title)
#define CUSHIM_DRIVER_CALL(support, name, suffix, version, parameters, arguments)                                      \
    typedef CUresult(*PFN_##name##_v##version) parameters;
#define CUSHIM_DRIVER_STREAM_CALL(support, name, suffix, version, form, form_version, parameters, arguments)           \
    typedef CUresult(*PFN_##name##_v##version) parameters;                                                             \
    typedef CUresult(*PFN_##name##_v##form_version##form) parameters;
#define CUSHIM_DRIVER_SYMBOL(name, suffix, version, is_per_thread)
#include <cushim/driver_api.def>
#undef CUSHIM_FAMILY
#undef CUSHIM_DRIVER_CALL
#undef CUSHIM_DRIVER_STREAM_CALL
#undef CUSHIM_DRIVER_SYMBOL

#ifdef __cplusplus
}
#endif

#endif
