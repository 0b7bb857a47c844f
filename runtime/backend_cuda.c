/* backend_cuda.c: NVIDIA's GPUs, through the CUDA runtime. */
#include <cuda_runtime_api.h>

#define GPU(name) cuda##name
#define GPU_NAME "cuda"
#define GPU_BACKEND cushim_cuda_backend
#define GPU_REGISTER(prefix) prefix##__cudaRegisterFunction
typedef struct cudaDeviceProp gpu_properties;

#include "runtime/backend_gpu.inc"
