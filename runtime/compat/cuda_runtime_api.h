/* cuda_runtime_api.h: stands ahead of the toolkit's header, or the emulator's, and adds the dropped host calls. */
#ifndef CUSHIM_COMPAT_CUDA_RUNTIME_API_H
#define CUSHIM_COMPAT_CUDA_RUNTIME_API_H
#pragma GCC system_header

#include <cushim/compat/prelude.h>

#include_next <cuda_runtime_api.h>

#include <cushim/compat/host_calls.h>

#endif
