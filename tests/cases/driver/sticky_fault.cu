// A fault stops every context of its device, and no new one starts once they are gone.
// flags: -lcuda
#include "parts/show.h"

int main() {
    CUcontext first, second, third;
    CUdeviceptr memory, nowhere = 0;
    CUmodule module;
    CUdevice device;
    unsigned one = 1;
    void *arguments[] = {&nowhere, &one};
    cuInit(0);
    cuCtxCreate(&first, nullptr, 0, 0), cuCtxCreate(&second, nullptr, 0, 0);
    CUfunction add = load_kernel();
    cuFuncGetModule(&module, add);
    launch(add, arguments);
    SHOW(cuCtxSynchronize());
    SHOW(cuCtxGetDevice(&device));
    SHOW(cuModuleUnload(module));
    SHOW(cuCtxPopCurrent(nullptr));
    SHOW(cuMemAlloc(&memory, 4));
    SHOW(cuCtxCreate(&third, nullptr, 0, 0));
    SHOW(cuCtxDestroy(second));
    SHOW(cuMemAlloc(&memory, 4));
    SHOW(cuCtxDestroy(first));
    SHOW(cuCtxDestroy(first));
    SHOW(cuCtxCreate(&third, nullptr, 0, 0));
    SHOW(cuDevicePrimaryCtxRetain(&third, 0));
    SHOW(cudaGetLastError());
}
