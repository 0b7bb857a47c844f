/* for_warp_avx2.c: the sampler for a warp, in the registers of AVX2. */
#ifdef __x86_64__
#define LANES 32
#define WIDTH 8
#define EXTENSIONS "avx2,f16c"
#include "emu/device/texture/reads.h"

FOR_THIS_CPU void cushim_sample_warp_avx2(const struct cushim_texture_request *request)
{
    serve(request);
}
#endif
