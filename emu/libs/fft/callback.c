/* callback.c: launches the kernels of cushim/cufft_callbacks.h around a transform. */
#include "emu/libs/fft/callback.h"

#include <cufftXt.h>

enum { BLOCK_THREADS = 256 };

static long long element_count(const struct cushim_fft_side *side)
{
    const long long *counts = side->places.counts;
    return counts[0] * counts[1] * counts[2] * counts[3];
}

cufftResult cushim_fft_hook_open(struct cushim_fft_hook *hook, const struct cushim_fft_side *side, int type)
{
    static const cudaDataType elements[] = {CUDA_C_32F, CUDA_C_64F, CUDA_R_32F, CUDA_R_64F};
    if (elements[type % CUFFT_CB_ST_COMPLEX] != side->type)
        return CUFFT_INVALID_TYPE;
    return cudaMalloc(&hook->packed, element_count(side) * cushim_fft_element_bytes(side)) ? CUFFT_ALLOC_FAILED
                                                                                           : CUFFT_SUCCESS;
}

/* The side as the transform itself sees it. */
static struct cushim_fft_side behind(const struct cushim_fft_hook *hook, struct cushim_fft_side side)
{
    if (!hook->packed)
        return side;
    side.data = hook->packed;
    for (long long axis = 0, step = 1; axis < 4; step *= side.places.counts[axis++])
        side.places.steps[axis] = step;
    return side;
}

static bool launch(struct cushim_fft_hook hook, struct cushim_fft_side side, cudaStream_t stream)
{
    dim3 grid = {(element_count(&side) + BLOCK_THREADS - 1) / BLOCK_THREADS, 1, 1}, block = {BLOCK_THREADS, 1, 1};
    void *arguments[] = {&hook.callback, &side.places, &side.data, &hook.packed};
    return !hook.packed || !cudaLaunchKernel(hook.callback.kernel, grid, block, arguments, hook.shared_bytes, stream);
}

bool cushim_fft_submit(struct cushim_library_call call, const struct cushim_fft_transform *transform,
                       const struct cushim_fft_hook hooks[2])
{
    struct cushim_fft_transform inner = *transform;
    inner.in = behind(&hooks[0], transform->in);
    inner.out = behind(&hooks[1], transform->out);
    return cushim_library_reaches(inner.in.data) && cushim_library_reaches(inner.out.data) &&
           launch(hooks[0], transform->in, call.stream) &&
           cushim_library_submit(call, cushim_fft_run, &inner, sizeof inner) &&
           launch(hooks[1], transform->out, call.stream);
}
