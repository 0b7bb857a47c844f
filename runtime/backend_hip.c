/* backend_hip.c: AMD's GPUs, through the HIP runtime. It has been compiled and linked, but never run on a GPU. */
#include <hip/hip_runtime_api.h>

#define GPU(name) hip##name
#define GPU_NAME "hip"
#define GPU_BACKEND cushim_hip_backend
#define GPU_REGISTER(prefix) prefix##__hipRegisterFunction
typedef hipDeviceProp_t gpu_properties;

#include "runtime/backend_gpu.inc"
