/* nvToolsExt.h: NVTX, where toolkits before 12.9 had it. */
#include <nvtx3/nvToolsExt.h>
