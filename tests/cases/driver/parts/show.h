// What the cases of the driver API share.
#include <cstdio>
#include <cstring>
#include <cuda.h>
#include <cuda_runtime.h>

static inline const char *name(cudaError_t error) { return cudaGetErrorName(error); }
static inline const char *name(CUresult result) {
    const char *text = "?";
    cuGetErrorName(result, &text);
    return text;
}
#define SHOW(...) (printf("%s -> %s\n", #__VA_ARGS__, name(__VA_ARGS__)), fflush(stdout))
#define VALUE(...) printf("  %s = %lld\n", #__VA_ARGS__, (long long)(__VA_ARGS__))
#define PTX_HEAD ".version 8.0\n.target sm_80\n.address_size 64\n"

static inline CUcontext start() {
    CUcontext context;
    cuInit(0);
    cuDevicePrimaryCtxRetain(&context, 0);
    cuCtxSetCurrent(context);
    return context;
}

static inline unsigned word_at(CUdeviceptr address) {
    unsigned word = 0xdead;
    cuMemcpyDtoH(&word, address, sizeof word);
    return word;
}

static inline CUresult launch(CUfunction function, void **arguments, unsigned threads = 1, CUstream stream = nullptr) {
    return cuLaunchKernel(function, 1, 1, 1, threads, 1, 1, 0, stream, arguments, nullptr);
}

// Its kernel `add` adds its second argument to the word that its first points to, and `peek` only reads that word.
static inline CUfunction load_kernel(const char *kernel = "add") {
    static const char ptx[] = PTX_HEAD R"(
.visible .global .u32 seen;
.visible .entry add(.param .u64 word, .param .u32 amount) {
    .reg .b32 n;
    .reg .b64 at;
    ld.param.u64 at, [word];
    ld.param.u32 n, [amount];
    red.global.add.u32 [at], n;
}
.visible .entry peek(.param .u64 word, .param .u32 unused) {
    .reg .b32 n;
    .reg .b64 at;
    ld.param.u64 at, [word];
    ld.global.u32 n, [at];
    st.global.u32 [seen], n;
})";
    CUmodule module;
    CUfunction function = nullptr;
    if (!cuModuleLoadData(&module, ptx)) cuModuleGetFunction(&function, module, kernel);
    return function;
}
