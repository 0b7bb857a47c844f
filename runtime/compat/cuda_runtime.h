/* cuda_runtime.h: stands ahead of the toolkit's header, or the emulator's, and adds what toolkits have dropped. */
#ifndef CUSHIM_COMPAT_CUDA_RUNTIME_H
#define CUSHIM_COMPAT_CUDA_RUNTIME_H
#pragma GCC system_header

#include <cushim/compat/prelude.h>

#include_next <cuda_runtime.h>

#include <cushim/compat/host_calls.h>
#ifdef __CUDACC__
#include <cushim/compat/lowering.h>
#include <cushim/compat/reference_reads.h>
#include <cushim/compat/warp.h>
#endif

#endif
