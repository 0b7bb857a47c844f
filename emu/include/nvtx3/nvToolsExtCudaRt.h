/* nvToolsExtCudaRt.h: NVTX's names for the runtime's objects, which nothing reads. */
#ifndef CUSHIM_NVTOOLSEXT_CUDART_H
#define CUSHIM_NVTOOLSEXT_CUDART_H

#include <driver_types.h>
#include <nvtx3/nvToolsExt.h>

CUSHIM_NVTX_NAMING(NameCudaDevice, int)
CUSHIM_NVTX_NAMING(NameCudaStream, cudaStream_t)
CUSHIM_NVTX_NAMING(NameCudaEvent, cudaEvent_t)

#endif
