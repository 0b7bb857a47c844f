// A batch of copies, and 3-D copies that count in an array's elements.
#include <cstdio>

#define SHOW(call) printf("%s -> %s\n", #call, cudaGetErrorName(call))

int main() {
    int *device, sent[4] = {1, 2, 3, 4}, seen[8];
    cudaMalloc(&device, sizeof seen);
    cudaMemset(device, 0, sizeof seen);
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    int *to[] = {device + 6, device}, *from[] = {sent, sent + 1};
    size_t bytes[] = {8, 12};
    cudaMemcpyAttributes attributes = {};
    SHOW(cudaMemcpyBatchAsync(to, from, bytes, 2, attributes, stream));
    attributes.srcAccessOrder = cudaMemcpySrcAccessOrderStream;
    SHOW(cudaMemcpyBatchAsync(to, from, bytes, 2, attributes, 0));
    SHOW(cudaMemcpyBatchAsync(to, from, bytes, 2, attributes, stream));

    cudaArray_t array;
    cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
    cudaMalloc3DArray(&array, &format, make_cudaExtent(3, 2, 2));
    cudaMemcpy3DParms in = {}, out = {}, bad;
    in.srcPtr = make_cudaPitchedPtr(device, 8, 2, 2);
    in.dstArray = out.srcArray = array;
    in.dstPos = out.srcPos = make_cudaPos(1, 0, 0);
    in.extent = out.extent = make_cudaExtent(2, 2, 2);
    in.kind = cudaMemcpyDeviceToDevice;
    out.dstPtr = make_cudaPitchedPtr(seen, 8, 2, 2);
    out.kind = cudaMemcpyDeviceToHost;
    SHOW(cudaMemcpy3D(&in));
    SHOW(cudaMemcpy3D(&out));
    for (int value : seen) printf("%d ", value);
    printf("\n");
#define CHANGED(change) bad = out, change, printf("%s -> %s\n", #change, cudaGetErrorName(cudaMemcpy3D(&bad)))
    CHANGED(bad.srcPos.x = 2);
    CHANGED(bad.srcPos.z = 1);
    CHANGED(bad.dstPtr.pitch = 4);
    CHANGED(bad.srcPtr = in.srcPtr);
    CHANGED(bad.kind = cudaMemcpyHostToDevice);
    CHANGED(bad.kind = cudaMemcpyHostToHost);
    CHANGED(bad.kind = cudaMemcpyDefault);
}
