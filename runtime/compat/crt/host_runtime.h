/* host_runtime.h: nvcc's last pass reads the toolkit's types afresh through this header, so it needs the prelude too.
 */
#pragma GCC system_header

#include <cushim/compat/prelude.h>

#include_next <crt/host_runtime.h>

#undef hostNumaMultinodeIpcSupported
