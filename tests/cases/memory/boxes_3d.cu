// 3-D fills and copies move a box between positions, and refuse boxes that do not fit.
#include <cstdio>

#define SHOW(call) printf("%s -> %s\n", #call, cudaGetErrorName(call))

int main() {
    cudaPitchedPtr volume;
    SHOW(cudaMalloc3D(&volume, make_cudaExtent(6, 4, 3)));
    printf("pitch %zu, %zu x %zu\n", volume.pitch, volume.xsize, volume.ysize);
    SHOW(cudaMemset3D(volume, '.', make_cudaExtent(6, 4, 3)));
    SHOW(cudaMemset3DAsync(volume, '#', make_cudaExtent(2, 1, 3)));
    char letters[2][3][4], result[3][4][6];
    for (int i = 0; i < 24; i++) ((char *)letters)[i] = 'a' + i;
    cudaMemcpy3DParms in = {};
    in.srcPtr = make_cudaPitchedPtr(letters, 4, 4, 3);
    in.srcPos = make_cudaPos(1, 1, 0);
    in.dstPtr = volume;
    in.dstPos = make_cudaPos(3, 2, 1);
    in.extent = make_cudaExtent(3, 2, 2);
    in.kind = cudaMemcpyHostToDevice;
    SHOW(cudaMemcpy3DAsync(&in));
    cudaMemcpy3DParms out = {};
    out.srcPtr = volume;
    out.dstPtr = make_cudaPitchedPtr(result, 6, 6, 4);
    out.extent = make_cudaExtent(6, 4, 3);
    out.kind = cudaMemcpyDefault;
    SHOW(cudaMemcpy3D(&out));
    for (auto &slice : result) printf("%.6s %.6s %.6s %.6s\n", slice[0], slice[1], slice[2], slice[3]);

    cudaMemcpy3DParms bad;
#define CHANGED(change) bad = in, change, printf("%s -> %s\n", #change, cudaGetErrorName(cudaMemcpy3D(&bad)))
    CHANGED(bad.extent.width = 5);
    CHANGED(bad.extent.width = 4);
    CHANGED(bad.extent.height = 4);
    CHANGED(bad.dstPos.y = 3);
    CHANGED(bad.dstPos.z = 2);
    CHANGED(bad.dstPos.x = 511);
    CHANGED(bad.extent.depth = 0);
    CHANGED(bad.srcPtr.ptr = nullptr);
    CHANGED(bad.srcPtr.pitch = 0);
    CHANGED(bad.srcPtr.ysize = 0);
    CHANGED(bad.kind = (cudaMemcpyKind)9);
    in.extent.depth = 1, in.srcPos = in.dstPos = make_cudaPos(0, 0, 0);
    CHANGED(bad.srcPtr.ysize = 0);
    CHANGED(bad.srcPtr.ysize = 1);
    in.extent.height = 1;
    CHANGED(bad.srcPtr.pitch = 0);
    CHANGED(bad.srcPtr.pitch = 2);
    SHOW(cudaMemcpy3D(nullptr));
    SHOW(cudaMemset3D(volume, 0, make_cudaExtent(513, 2, 2)));
    SHOW(cudaMemset3D(volume, 0, make_cudaExtent(6, 5, 2)));
    SHOW(cudaMemset3D(volume, 0, make_cudaExtent(6, 4, 4)));
    SHOW(cudaMemset2D(volume.ptr, 2, 0, 4, 1));
    SHOW(cudaMemset2D(volume.ptr, 512, 0, 4, 13));
    SHOW(cudaMemcpy2D(volume.ptr, 2, letters, 4, 4, 1, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2D(volume.ptr, 2, letters, 4, 4, 0, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2D(volume.ptr, 512, result, 4, 4, 13, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2D(volume.ptr, 512, result, 4, 4, 12, cudaMemcpyHostToDevice));
}
