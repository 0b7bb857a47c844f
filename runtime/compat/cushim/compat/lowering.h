/* lowering.h: puts cushim-cc's options into nvcc's PTX, as a pragma that the runtime looks for. nvcc drops an asm at
 * file scope, so it stands in a function that nothing calls. */
#ifndef CUSHIM_COMPAT_LOWERING_H
#define CUSHIM_COMPAT_LOWERING_H

#if defined(__CUSHIM_OPTIONS__) && defined(__CUDA_ARCH__)
static __device__ __attribute__((used)) void __cushim_options()
{
    asm volatile(".pragma \"cushim options: " __CUSHIM_OPTIONS__ "\";");
}
#endif

#endif
