// Every exact conversion, operation and comparison of __nv_bfloat16 and __nv_bfloat162.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

using One = __nv_bfloat16;
using Two = __nv_bfloat162;
using Other = __half;
#define NAME(before, after) before##bfloat16##after
#include "parts/float16_family.h"
