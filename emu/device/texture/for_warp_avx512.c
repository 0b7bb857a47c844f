/* for_warp_avx512.c: the sampler for a warp, in the registers of AVX-512. */
#ifdef __x86_64__
#define LANES 32
#define WIDTH 16
#define EXTENSIONS "avx512f,avx512dq"
#include "emu/device/texture/reads.h"

FOR_THIS_CPU void cushim_sample_warp_avx512(const struct cushim_texture_request *request)
{
    serve(request);
}
#endif
