// What a module's and a library's kernels and variables say of themselves, and the launches that are refused.
// flags: -lcuda
#include "parts/show.h"
#include <initializer_list>

static const char ptx[] = PTX_HEAD R"(
.visible .global .u32 count = 3;
.global .u32 hidden = 4;
.visible .const .align 4 .u32 table[3] = {7, 8, 9};
.visible .global .attribute(.managed) .u32 both = 5;
.visible .entry bump(.param .u32 amount, .param .u64 unused) .maxntid 256 {
    .shared .align 4 .b8 tile[1000];
    .reg .b32 n, m;
    ld.param.u32 n, [amount];
    st.volatile.shared.u32 [tile], n;
    ld.const.u32 m, [table + 4];
    add.u32 n, n, m;
    red.global.add.u32 [count], n;
    red.global.add.u32 [hidden], 1;
    red.global.add.u32 [both], 1;
}
.visible .entry idle() { ret; }
)";

extern "C" __global__ void own() {}

static size_t per_thread(int threads) { return 200 * threads; }

static void modules() {
    CUmodule module, again;
    CUfunction bump, idle, all[2];
    CUdeviceptr count, address;
    CUmoduleLoadingMode mode;
    size_t size;
    int value, grid, block;
    SHOW(cuModuleGetLoadingMode(&mode)), VALUE(mode);
    SHOW(cuModuleLoadData(nullptr, ptx));
    SHOW(cuModuleLoadData(&module, ""));
    SHOW(cuModuleLoadFatBinary(&module, ptx));
    SHOW(cuModuleLoad(&module, nullptr));
    cuModuleLoadData(&module, ptx), cuModuleLoadData(&again, ptx);
    cuModuleGetFunction(&bump, module, "bump"), cuModuleGetFunction(&idle, module, "idle");
    SHOW(cuModuleGetFunction(&bump, module, nullptr));
    SHOW(cuModuleGetFunction(all, module, ""));
    SHOW(cuModuleGetFunction(all, module, "count"));
    SHOW(cuModuleEnumerateFunctions(all, 1, module));
    SHOW(cuModuleEnumerateFunctions(all, 2, module)), VALUE((all[0] == bump) + (all[1] == bump));
    SHOW(cuModuleGetGlobal(&count, &size, module, "count")), VALUE(size);
    SHOW(cuModuleGetGlobal(nullptr, &size, module, "table")), VALUE(size);
    SHOW(cuModuleGetGlobal(nullptr, nullptr, module, "table"));
    SHOW(cuModuleGetGlobal(&address, nullptr, module, "hidden"));
    SHOW(cuModuleGetGlobal(&address, nullptr, module, "bump"));
    SHOW(cuModuleGetGlobal(&address, nullptr, module, "tile"));
    SHOW(cuModuleGetGlobal(&address, nullptr, nullptr, "count"));
    SHOW(cuMemGetAddressRange(&address, &size, count + 1)), VALUE(address == count), VALUE(size);
    SHOW(cuMemFree(count));
    for (int attribute : {0, 1, 2, 3, 5, 6, 7, 8, 9, 10, 11, 14, 15, 16, 99}) {
        value = -99;
        CUresult result = cuFuncGetAttribute(&value, CUfunction_attribute(attribute), bump);
        printf("attribute %d: %s, %d; set to 1: %s\n", attribute, name(result), value,
               attribute == 11 ? "skipped" : name(cuFuncSetAttribute(idle, CUfunction_attribute(attribute), 1)));
    }
    SHOW(cuFuncGetAttribute(&value, CU_FUNC_ATTRIBUTE_NUM_REGS, nullptr));
    SHOW(cuFuncSetAttribute(bump, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 232448));
    SHOW(cuFuncSetCacheConfig(bump, CUfunc_cache(9)));
    SHOW(cuFuncLoad(bump));
    SHOW(cuOccupancyMaxActiveBlocksPerMultiprocessor(&value, bump, 128, 20000)), VALUE(value);
    SHOW(cuOccupancyMaxActiveBlocksPerMultiprocessor(&value, bump, 0, 0));
    SHOW(cuOccupancyMaxPotentialBlockSize(&grid, &block, bump, nullptr, 0, 0)), VALUE(grid), VALUE(block);
    SHOW(cuOccupancyMaxPotentialBlockSize(&grid, &block, bump, per_thread, 0, 0)), VALUE(grid), VALUE(block);
    SHOW(cuOccupancyMaxPotentialBlockSize(&grid, &block, bump, nullptr, 100, 100)), VALUE(grid), VALUE(block);

    struct { unsigned amount; CUdeviceptr unused; char more[8192]; } arguments = {10};
    void *pointers[] = {&arguments.amount, &arguments.unused}, *missing[] = {&arguments.amount, nullptr};
    void *extra[] = {CU_LAUNCH_PARAM_BUFFER_SIZE, &size, CU_LAUNCH_PARAM_BUFFER_POINTER, &arguments, CU_LAUNCH_PARAM_END};
    for (size_t bytes : {0, 4, 15, 16, 17, 24, 8000})
        size = bytes, printf("%zu bytes: ", size), SHOW(cuLaunchKernel(bump, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, extra));
    VALUE(word_at(count));
    size = 16;
    SHOW(cuLaunchKernel(bump, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, extra + 2));
    SHOW(cuLaunchKernel(idle, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, extra + 4));
    SHOW(cuLaunchKernel(idle, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, extra));
    extra[0] = (void *)7;
    SHOW(cuLaunchKernel(bump, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, extra));
    SHOW(launch(bump, missing));
    SHOW(cuLaunchKernel(idle, 1, 65536, 1, 1, 1, 1, 0, nullptr, nullptr, nullptr));
    SHOW(cuLaunchCooperativeKernel(bump, 100000, 1, 1, 32, 1, 1, 0, nullptr, pointers));
    SHOW(cuLaunchCooperativeKernel(bump, 2, 1, 1, 2, 1, 1, 0, nullptr, pointers));
    CUlaunchAttribute priority = {CU_LAUNCH_ATTRIBUTE_PRIORITY};
    CUlaunchConfig config = {1, 1, 1, 3, 1, 1, 0, nullptr, &priority, 1};
    SHOW(cuLaunchKernelEx(&config, bump, pointers, nullptr));
    SHOW(cuLaunchKernelEx(nullptr, bump, pointers, nullptr));
    VALUE(word_at(count));
    cuModuleGetGlobal(&address, nullptr, module, "both"), VALUE(*(unsigned *)address);
    cuModuleGetGlobal(&address, nullptr, again, "count"), VALUE(word_at(address));

    CUcontext other;
    CUstream foreign;
    cuCtxCreate(&other, nullptr, 0, 0), cuStreamCreate(&foreign, 0);
    SHOW(cuModuleGetFunction(all, module, "idle"));
    SHOW(cuModuleGetGlobal(&address, nullptr, module, "count"));
    SHOW(cuFuncGetAttribute(&value, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, bump));
    SHOW(cuModuleUnload(again));
    cuCtxPopCurrent(nullptr);
    SHOW(launch(idle, nullptr, 1, foreign));
    cuCtxDestroy(other);
    SHOW(cuModuleUnload(module));
}

static void libraries(CUcontext context) {
    CUlibrary library, owner;
    CUkernel bump, all[2];
    CUfunction function, found;
    CUmodule module;
    CUdeviceptr address;
    const char *text;
    size_t size, offset;
    unsigned count, amount = 1;
    int value;
    void *pointers[] = {&amount, &address};
    cuCtxSetCurrent(nullptr);
    SHOW(cuLibraryLoadFromFile(&library, "no/such/file", nullptr, nullptr, 0, nullptr, nullptr, 0));
    SHOW(cuLibraryLoadData(&library, nullptr, nullptr, nullptr, 0, nullptr, nullptr, 0));
    SHOW(cuLibraryLoadData(&library, ptx, nullptr, nullptr, 0, nullptr, nullptr, 0));
    SHOW(cuLibraryGetKernel(&bump, library, "absent"));
    SHOW(cuLibraryGetKernel(&bump, nullptr, "bump"));
    SHOW(cuLibraryGetKernel(&bump, library, "bump"));
    SHOW(cuLibraryGetKernelCount(&count, library)), VALUE(count);
    SHOW(cuLibraryEnumerateKernels(all, 1, library));
    SHOW(cuKernelGetName(&text, bump)), puts(text);
    SHOW(cuKernelGetLibrary(&owner, bump)), VALUE(owner == library);
    SHOW(cuKernelGetParamInfo(bump, 1, &offset, &size));
    SHOW(cuKernelGetAttribute(&value, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, bump, 0)), VALUE(value);
    SHOW(cuKernelGetAttribute(&value, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, bump, 99));
    SHOW(cuKernelSetAttribute(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 60000, bump, 0));
    SHOW(cuKernelGetFunction(&function, bump));
    SHOW(cuLibraryGetModule(&module, library));
    SHOW(cuLibraryGetGlobal(&address, &size, library, "count"));
    SHOW(launch((CUfunction)bump, pointers));
    cuCtxSetCurrent(context);
    SHOW(cuKernelGetFunction(&function, bump));
    SHOW(cuFuncGetAttribute(&value, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, function)), VALUE(value);
    SHOW(cuLibraryGetModule(&module, library));
    SHOW(cuModuleGetFunction(&found, module, "bump")), VALUE(found == function);
    SHOW(cuModuleUnload(module));
    SHOW(launch(function, pointers));
    SHOW(launch((CUfunction)bump, pointers));
    SHOW(cuLibraryGetGlobal(&address, &size, library, "count")), VALUE(word_at(address));
    SHOW(cuLibraryGetGlobal(&address, &size, library, "absent"));
    SHOW(cuLibraryGetManaged(&address, &size, library, "count"));
    SHOW(cuLibraryGetManaged(&address, &size, library, "both")), VALUE(*(unsigned *)address);
    SHOW(cudaLibraryGetKernel((cudaKernel_t *)all, (cudaLibrary_t)library, "absent"));
    SHOW(cudaLibraryGetGlobal((void **)&address, &size, (cudaLibrary_t)library, "table")), VALUE(word_at(address));
    SHOW(cudaGetLastError());
    SHOW(cuLibraryUnload(library));
    SHOW(cuLibraryUnload(nullptr));
    SHOW(cuLibraryLoadData(&library, PTX_HEAD ".entry k() { frobnicate; }", nullptr, nullptr, 0, nullptr, nullptr, 0));
    SHOW(cuLibraryGetKernel(&bump, library, "k"));
    SHOW(cuLibraryUnload(library));

    // The program's own kernels are a library too.
    SHOW(launch((CUfunction)own, nullptr));
    cudaGetFuncBySymbol(&function, (void *)own);
    SHOW(cuFuncGetModule(&module, function));
    SHOW(cuModuleGetFunction(&found, module, "own")), VALUE(found == function);
    SHOW(cuModuleUnload(module));
}

int main() {
    CUcontext context = start();
    modules();
    libraries(context);
}
