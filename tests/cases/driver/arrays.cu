// Arrays, the copies that reach them in bytes, and texture and surface objects, through the driver.
// flags: -lcuda
#include "parts/show.h"

__global__ void sample(cudaTextureObject_t unit, cudaTextureObject_t whole, cudaSurfaceObject_t surface) {
    printf("%g %u %u\n", tex2D<float>(unit, 0.5f, 0.5f), tex2D<unsigned short>(whole, 1, 2), surf2Dread<unsigned short>(surface, 6, 3));
}

int main() {
    CUarray array, line, level;
    CUmipmappedArray mipmap;
    CUdeviceptr memory;
    unsigned short texels[16], back[16] = {};
    for (int i = 0; i < 16; i++) texels[i] = 4096 * i;
    start();
    cuMemAlloc(&memory, 512);
    const CUDA_ARRAY3D_DESCRIPTOR shape = {4, 4, 0, CU_AD_FORMAT_UNSIGNED_INT16, 1, CUDA_ARRAY3D_SURFACE_LDST};
    CUDA_ARRAY3D_DESCRIPTOR changed;
    CUDA_ARRAY_DESCRIPTOR flat = {16, 0, CU_AD_FORMAT_UNSIGNED_INT16, 1};
#define WITH(change) (changed = shape, changed.change, printf("%s: ", #change), SHOW(cuArray3DCreate(&array, &changed)))
    WITH(NumChannels = 3), WITH(NumChannels = 0), WITH(Format = CUarray_format(5)), WITH(Width = 0), WITH(Flags = 1 << 20);
    SHOW(cuArray3DCreate(&array, &shape));
    SHOW(cuArrayCreate(&line, &flat));
    SHOW(cuArray3DGetDescriptor(&changed, array)), VALUE(changed.Height), VALUE(changed.Format), VALUE(changed.Flags);
    SHOW(cuArrayGetDescriptor(&flat, line)), VALUE(flat.Height), VALUE(flat.NumChannels);
    SHOW(cuArrayGetDescriptor(&flat, nullptr));
    SHOW(cuMipmappedArrayCreate(&mipmap, &shape, 3));
    SHOW(cuMipmappedArrayGetLevel(&level, mipmap, 3));
    SHOW(cuMipmappedArrayGetLevel(&level, mipmap, 1));
    cuArrayGetDescriptor(&flat, level), VALUE(flat.Width);

    SHOW(cuMemcpyHtoA(line, 0, texels, 32));
    SHOW(cuMemcpyHtoA(line, 2, texels, 32));
    SHOW(cuMemcpyHtoA(line, 1, texels, 2));
    SHOW(cuMemcpyHtoA(line, 0, texels, 3));
    SHOW(cuMemcpyHtoA(nullptr, 0, texels, 2));
    SHOW(cuMemcpyHtoA(array, 0, texels, 32));
    SHOW(cuMemcpyHtoA(array, 8, texels, 8));
    SHOW(cuMemcpyAtoD(memory, line, 8, 4)), VALUE(word_at(memory));
    SHOW(cuMemcpyDtoA(line, 0, memory, 4));
    SHOW(cuMemcpyAtoA(line, 4, line, 30, 2));
    SHOW(cuMemcpyAtoH(back, line, 0, 8)), VALUE(back[0]), VALUE(back[2]);
    CUDA_MEMCPY2D plane = {};
    plane.srcMemoryType = CU_MEMORYTYPE_HOST, plane.srcHost = texels, plane.srcPitch = 8;
    plane.dstMemoryType = CU_MEMORYTYPE_ARRAY, plane.dstArray = array, plane.WidthInBytes = 8, plane.Height = 4;
    SHOW(cuMemcpy2D(&plane));
    plane.dstXInBytes = 2, SHOW(cuMemcpy2D(&plane));
    plane.WidthInBytes = 3, SHOW(cuMemcpy2D(&plane));
    plane.WidthInBytes = 2, plane.Height = 1, SHOW(cuMemcpy2DAsync(&plane, nullptr));

    CUDA_RESOURCE_DESC resource = {CU_RESOURCE_TYPE_ARRAY}, read;
    CUDA_TEXTURE_DESC sampling = {};
    CUtexObject unit, whole, other;
    CUsurfObject surface;
    resource.res.array.hArray = array;
    sampling.flags = CU_TRSF_NORMALIZED_COORDINATES, sampling.filterMode = CU_TR_FILTER_MODE_LINEAR;
    SHOW(cuTexObjectCreate(&unit, &resource, nullptr, nullptr));
    SHOW(cuTexObjectCreate(&unit, &resource, &sampling, nullptr));
    sampling.flags = CU_TRSF_READ_AS_INTEGER;
    SHOW(cuTexObjectCreate(&other, &resource, &sampling, nullptr));
    sampling.filterMode = CU_TR_FILTER_MODE_POINT;
    SHOW(cuTexObjectCreate(&whole, &resource, &sampling, nullptr));
    SHOW(cuSurfObjectCreate(&surface, &resource));
    sample<<<1, 1>>>(unit, whole, surface);
    SHOW(cuCtxSynchronize());
    SHOW(cuTexObjectGetTextureDesc(&sampling, unit)), VALUE(sampling.flags), VALUE(sampling.filterMode);
    SHOW(cuTexObjectGetTextureDesc(&sampling, whole)), VALUE(sampling.flags);
    SHOW(cuSurfObjectGetResourceDesc(&read, surface)), VALUE(read.res.array.hArray == array);
    resource.resType = CU_RESOURCE_TYPE_LINEAR;
    resource.res.linear = {memory, CU_AD_FORMAT_FLOAT, 2, 512};
    for (sampling.flags = 0; sampling.flags < 2; sampling.flags++) {
        SHOW(cuTexObjectCreate(&other, &resource, &sampling, nullptr));
        CUDA_TEXTURE_DESC told;
        cuTexObjectGetTextureDesc(&told, other), VALUE(told.flags);
    }
    SHOW(cuTexObjectGetResourceDesc(&read, other)), VALUE(read.res.linear.format), VALUE(read.res.linear.numChannels), VALUE(read.res.linear.sizeInBytes);
    sampling.flags = 0, resource.res.linear.format = CU_AD_FORMAT_SIGNED_INT32;
    SHOW(cuTexObjectCreate(&other, &resource, &sampling, nullptr));
    sampling.flags = 1 << 20;
    SHOW(cuTexObjectCreate(&other, &resource, &sampling, nullptr));
    SHOW(cuSurfObjectCreate(&surface, &resource));
    SHOW(cuTexObjectDestroy(unit));
    SHOW(cuArrayDestroy(nullptr));
    SHOW(cuArrayDestroy(array)), SHOW(cuArrayDestroy(line)), SHOW(cuMipmappedArrayDestroy(mipmap));
    cuMemFree(memory);
}
