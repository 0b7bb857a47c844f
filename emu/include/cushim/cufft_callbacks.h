/* cufft_callbacks.h: runs cuFFT's load and store callbacks. They are device functions, so kernels must call them: one
 * before the transform, which packs its input, and one after it. The file that sets a callback compiles those.
 * It follows cufftXt.h, which may be ours or a toolkit's. */
#ifndef CUSHIM_CUFFT_CALLBACKS_H
#define CUSHIM_CUFFT_CALLBACKS_H

#include <cufft.h>

/* Where the elements of a batch of transforms lie. */
struct cushim_fft_places {
    long long counts[4], steps[4]; /* of columns, rows, planes and batches */
};

struct cushim_fft_callback {
    const void *kernel;
    void *function, *info;
};

#ifdef __cplusplus
extern "C" {
#endif
cufftResult cushim_fft_set_callback(cufftHandle plan, int type, struct cushim_fft_callback callback);
#ifdef __cplusplus
}
#endif

#ifdef __CUDACC__
/* A trace leaves out the kernels of this namespace, as it does those of NVIDIA's libraries. */
namespace cushim_library
{
template <class T, bool stores>
__global__ void run_fft_callback(cushim_fft_callback callback, cushim_fft_places places, void *data, T *packed)
{
    extern __shared__ double2 cushim_fft_shared[];
    long long index = 1LL * blockIdx.x * blockDim.x + threadIdx.x, rest = index, offset = 0;
    for (int axis = 0; axis < 4; rest /= places.counts[axis++])
        offset += rest % places.counts[axis] * places.steps[axis];
    if (rest)
        return;
    typedef T Load(void *, size_t, void *, void *);
    typedef void Store(void *, size_t, T, void *, void *);
    if (stores)
        reinterpret_cast<Store *>(callback.function)(data, offset, packed[index], callback.info, cushim_fft_shared);
    else
        packed[index] = reinterpret_cast<Load *>(callback.function)(data, offset, callback.info, cushim_fft_shared);
}

/* A template, so that only a file that calls it has the kernels. */
template <class Pointer>
cufftResult set_fft_callback(cufftHandle plan, Pointer *functions, cufftXtCallbackType type, void **infos)
{
    const bool loads = sizeof(Pointer) == 0, stores = !loads;
#define CUSHIM_FFT_KERNELS(way)                                                                                        \
    (const void *)run_fft_callback<cufftComplex, way>, (const void *)run_fft_callback<cufftDoubleComplex, way>,        \
        (const void *)run_fft_callback<cufftReal, way>, (const void *)run_fft_callback<cufftDoubleReal, way>
    const void *kernels[] = {CUSHIM_FFT_KERNELS(loads), CUSHIM_FFT_KERNELS(stores)};
    if (!functions || unsigned(type) >= CUFFT_CB_UNDEFINED)
        return functions ? CUFFT_INVALID_TYPE : CUFFT_INVALID_VALUE;
    return cushim_fft_set_callback(plan, type, {kernels[type], *functions, infos ? *infos : nullptr});
}
} // namespace cushim_library

#define cufftXtSetCallback cushim_library::set_fft_callback
#endif

#endif
