/* jit_link.cpp: nvJitLink joins LTO-IR, PTX and our own cubins, and tells why it cannot. */
#include <cassert>
#include <cstdio>
#include <cuda.h>
#include <nvJitLink.h>
#include <nvrtc.h>
#include <string>
#include <vector>

struct input {
    nvJitLinkInputType type;
    std::string bytes;
};

static input compile(const char *source, nvJitLinkInputType type)
{
    const bool is_lto = type == NVJITLINK_INPUT_LTOIR;
    const char *options[] = {"-arch=sm_90", "-rdc=true", "-dlto"};
    nvrtcProgram program;
    size_t size;
    assert(!nvrtcCreateProgram(&program, source, "a.cu", 0, nullptr, nullptr));
    assert(!nvrtcCompileProgram(program, 2 + is_lto, options));
    assert(!(is_lto ? nvrtcGetLTOIRSize : nvrtcGetCUBINSize)(program, &size));
    input made = {type, std::string(size, '\0')};
    assert(!(is_lto ? nvrtcGetLTOIR : nvrtcGetCUBIN)(program, &made.bytes[0]));
    nvrtcDestroyProgram(&program);
    return made;
}

/* What the kernel stores, or else the error log. */
static std::string run(std::vector<const char *> options, const std::vector<input> &inputs)
{
    nvJitLinkHandle link;
    size_t size;
    nvJitLinkResult result = nvJitLinkCreate(&link, options.size(), options.data());
    for (const input &each : inputs)
        result = result ? result : nvJitLinkAddData(link, each.type, each.bytes.data(), each.bytes.size(), "input");
    result = result ? result : nvJitLinkComplete(link);
    assert(!(result ? nvJitLinkGetErrorLogSize : nvJitLinkGetLinkedCubinSize)(link, &size));
    std::string text(size, '\0');
    assert(!(result ? nvJitLinkGetErrorLog(link, &text[0]) : nvJitLinkGetLinkedCubin(link, &text[0])));
    assert(!nvJitLinkDestroy(&link) && !link);
    if (result)
        return "failed: " + text;

    CUmodule module;
    CUfunction kernel;
    CUdeviceptr out;
    int value;
    assert(!cuModuleLoadData(&module, text.data()) && !cuModuleGetFunction(&kernel, module, "store"));
    assert(!cuModuleGetGlobal(&out, nullptr, module, "out"));
    assert(!cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, nullptr));
    assert(!cuMemcpyDtoH(&value, out, sizeof value));
    return std::to_string(value);
}

int main()
{
    const std::string empty = run({"-no-such-option"}, {});
    if (empty.find("CUSHIM_") != empty.npos)
        return fputs(empty.c_str(), stderr), 1;
    assert(empty.find("failed") == 0);

    CUcontext context;
    assert(!cuInit(0) && !cuCtxCreate(&context, nullptr, 0, 0));
    const char *caller = "__device__ int out, twice(int); extern \"C\" __global__ void store() { out = twice(21); }";
    const char *callee = "__device__ int twice(int x) { return 2 * x; }";
    const input callers[] = {compile(caller, NVJITLINK_INPUT_LTOIR), compile(caller, NVJITLINK_INPUT_CUBIN)};
    const input callees[] = {compile(callee, NVJITLINK_INPUT_LTOIR), compile(callee, NVJITLINK_INPUT_CUBIN)};
    assert(run({"-arch=sm_90", "-lto"}, {callers[0], callees[0]}) == "42");
    assert(run({"-arch=sm_90", "-lto"}, {callers[0], callees[1]}) == "42");
    assert(run({"-arch=sm_90", "-lto", "-O0"}, {{NVJITLINK_INPUT_ANY, callers[0].bytes}, callees[0]}) == "42");
    assert(run({"-arch=sm_90"}, {callers[1], callees[1]}) == "42");
    assert(run({"-arch=sm_90"}, {callers[1]}).find("twice") != empty.npos);
    assert(run({"-arch=sm_90"}, {callers[0], callees[0]}).find("failed") == 0);
}
