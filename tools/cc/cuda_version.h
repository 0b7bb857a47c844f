/* cuda_version.h: the release of nvcc that cushim-cc stands in for. */
#ifndef TOOLS_CC_CUDA_VERSION_H
#define TOOLS_CC_CUDA_VERSION_H

#define NVCC_MAJOR "13"
#define NVCC_MINOR "0"
#define NVCC_BUILD "88"

#endif
