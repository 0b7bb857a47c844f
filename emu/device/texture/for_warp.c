/* for_warp.c: the sampler for a warp, in the 16-byte registers that every CPU has. */
#define LANES 32
#define WIDTH 4
#include "emu/device/texture/reads.h"

void cushim_sample_warp(const struct cushim_texture_request *request)
{
    serve(request);
}
