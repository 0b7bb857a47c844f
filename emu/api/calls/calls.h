/* calls.h: the calls that the runtime and the driver both have. They take the runtime's types, and refuse what a GPU
 * refuses.
 *
 * The driver cannot call them by the runtime's names, since NVIDIA's runtime may be loaded beside it. */
#ifndef CUSHIM_API_CALLS_H
#define CUSHIM_API_CALLS_H

#include <cuda_runtime_api.h>

#define CALL(runtime_name, name, parameters, arguments) cudaError_t cushim_call_##name parameters;
#include "emu/api/calls/calls.def"
#undef CALL

#endif
