// Limits for graphics, a link of nothing, verbose logs, and the mapping around small allocations.
// flags: -lcuda
#include "parts/show.h"
#include <initializer_list>

static char good[] = PTX_HEAD ".visible .entry idle() { ret; }\n";

static void place(const char *what, CUdeviceptr address) {
    CUdeviceptr base = 0, start = 0;
    size_t bytes = 0, range = 0;
    CUresult result = cuPointerGetAttribute(&base, CU_POINTER_ATTRIBUTE_MAPPING_BASE_ADDR, address);
    cuPointerGetAttribute(&bytes, CU_POINTER_ATTRIBUTE_MAPPING_SIZE, address);
    cuMemGetAddressRange(&start, &range, address);
    printf("%s: %s, mapping of %zu at a granule: %d, holds it: %d; range of %zu starts there: %d\n", what, name(result),
           bytes, base % (2 << 20) == 0, address - base < bytes, range, start == address);
}

int main() {
    start();
    for (int limit = CU_LIMIT_SHMEM_SIZE; limit <= CU_LIMIT_MAX; limit++) {
        size_t value = 77;
        CUresult got = cuCtxGetLimit(&value, CUlimit(limit));
        printf("limit %d: %s, %zu; set to 0 %s, ", limit, name(got), value, name(cuCtxSetLimit(CUlimit(limit), 0)));
        printf("to 1 %s; ", name(cuCtxSetLimit(CUlimit(limit), 1)));
        printf("by the runtime %s\n", name(cudaDeviceGetLimit(&value, cudaLimit(limit))));
    }

    char info[1024], errors[256];
    CUjit_option options[] = {CU_JIT_INFO_LOG_BUFFER, CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES, CU_JIT_ERROR_LOG_BUFFER,
                              CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, CU_JIT_LOG_VERBOSE};
    for (int inputs = -1; inputs < 2; inputs++) {
        void *values[] = {info, (void *)sizeof info, errors, (void *)sizeof errors, (void *)1}, *image = nullptr;
        CUmodule module = nullptr;
        CUlinkState state;
        size_t size = 0;
        unsigned count = 77;
        *info = *errors = 0;
        if (inputs < 0) {
            SHOW(cuModuleLoadDataEx(&module, good, 5, options, values));
        } else {
            cuLinkCreate(5, options, values, &state);
            if (inputs) cuLinkAddData(state, CU_JIT_INPUT_PTX, good, sizeof good, "mine.ptx", 0, nullptr, nullptr);
            SHOW(cuLinkComplete(state, &image, &size));
            VALUE(size > 0);
            if (image) SHOW(cuModuleLoadData(&module, image));
            cuLinkDestroy(state);
        }
        if (module) cuModuleGetFunctionCount(&count, module);
        VALUE(count), VALUE(*info != 0), VALUE(!!strstr(info, "idle")), VALUE((size_t)values[1] - strlen(info)), VALUE(*errors != 0);
    }

    CUdeviceptr address, first;
    cuMemAlloc(&first, 1000);
    for (size_t bytes : {1000, 3 << 20}) {
        cuMemAlloc(&address, bytes), place("device", address), cuMemFree(address);
    }
    cuMemFree(first);
    cuMemAllocHost((void **)&first, 1000), cuMemAllocHost((void **)&address, 1000), place("pinned", address);
    cuMemFreeHost((void *)first), cuMemFreeHost((void *)address);
}
