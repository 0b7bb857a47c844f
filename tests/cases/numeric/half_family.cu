// Every exact conversion, operation and comparison of __half and __half2.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

using One = __half;
using Two = __half2;
using Other = __nv_bfloat16;
#define NAME(before, after) before##half##after
#include "parts/float16_family.h"
