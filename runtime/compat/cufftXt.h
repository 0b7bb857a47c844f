/* cufftXt.h: stands ahead of the toolkit's header. The emulator runs callbacks in kernels that their file compiles. */
#pragma GCC system_header

#include_next <cufftXt.h>

#ifdef __CUSHIM_NVCC__
#include <cushim/cufft_callbacks.h>
#endif
