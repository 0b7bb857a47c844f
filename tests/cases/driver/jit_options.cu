// The options of a load and of a link: which are refused, what they write back, and the linker's own misuses.
// flags: -lcuda
#include "parts/show.h"
#include <initializer_list>

static char good[] = PTX_HEAD ".visible .entry idle() { ret; }\n", bad[] = PTX_HEAD "\n.entry k() { frobnicate; }\n";

static void with(CUjit_option option, size_t value) {
    CUmodule module;
    CUlinkState state;
    void *values[] = {(void *)value};
    CUresult loaded = cuModuleLoadDataEx(&module, good, 1, &option, values);
    values[0] = (void *)value;
    printf("option %d = %zu: load %s, link %s\n", option, value, name(loaded), name(cuLinkCreate(1, &option, values, &state)));
}

int main() {
    CUmodule module;
    CUlinkState state;
    void *image, *again;
    size_t size;
    cuInit(0);
    SHOW(cuLinkCreate(0, nullptr, nullptr, &state));
    start();
    with(CU_JIT_MAX_REGISTERS, 32), with(CU_JIT_THREADS_PER_BLOCK, 64), with(CU_JIT_TARGET_FROM_CUCONTEXT, 0);
    with(CU_JIT_OPTIMIZATION_LEVEL, 4), with(CU_JIT_OPTIMIZATION_LEVEL, 5), with(CU_JIT_FALLBACK_STRATEGY, 2);
    with(CU_JIT_CACHE_MODE, 3), with(CU_JIT_GENERATE_LINE_INFO, 1), with(CU_JIT_GENERATE_DEBUG_INFO, 1), with(CU_JIT_FMA, 0);
    with(CU_JIT_NUM_OPTIONS, 0), with(CUjit_option(999), 0);
    for (size_t target : {0, 7, 75, 80, 90, 0x1005a, 120}) with(CU_JIT_TARGET, target);
    SHOW(cuModuleLoadDataEx(&module, good, 1, nullptr, nullptr));

    char info[256], errors[256];
    CUjit_option options[] = {CU_JIT_INFO_LOG_BUFFER, CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES, CU_JIT_ERROR_LOG_BUFFER,
                              CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, CU_JIT_WALL_TIME};
    for (int round = 0; round < 6; round++) {
        const size_t room = round % 3 == 2 ? 10 : sizeof errors;
        void *values[] = {info, (void *)sizeof info, errors, (void *)room, (void *)-1};
        char *text = round % 3 ? bad : good;
        memset(info, '?', sizeof info), memset(errors, '?', sizeof errors);
        if (round < 3) {
            SHOW(cuModuleLoadDataEx(&module, text, 5, options, values));
        } else {
            cuLinkCreate(5, options, values, &state);
            SHOW(cuLinkAddData(state, CU_JIT_INPUT_PTX, text, strlen(text), "mine.ptx", 0, nullptr, nullptr));
            SHOW(cuLinkComplete(state, &image, &size));
            cuLinkDestroy(state);
        }
        const size_t length = strnlen(errors, sizeof errors);
        VALUE(info[0]), VALUE((size_t)values[1]), VALUE(length ? length < room : -1), VALUE((size_t)values[3] - length);
        VALUE(values[4] != (void *)-1);
    }

    SHOW(cuLinkCreate(0, nullptr, nullptr, nullptr));
    cuLinkCreate(0, nullptr, nullptr, &state);
    SHOW(cuLinkAddData(nullptr, CU_JIT_INPUT_PTX, good, sizeof good, nullptr, 0, nullptr, nullptr));
    SHOW(cuLinkAddData(state, CU_JIT_INPUT_PTX, nullptr, 10, nullptr, 0, nullptr, nullptr));
    SHOW(cuLinkAddData(state, CU_JIT_INPUT_PTX, good, 0, nullptr, 0, nullptr, nullptr));
    SHOW(cuLinkAddData(state, CUjitInputType(9), good, sizeof good, nullptr, 0, nullptr, nullptr));
    for (int type : {0, 2, 5}) {
        cuLinkDestroy(state), cuLinkCreate(0, nullptr, nullptr, &state);
        printf("as %d: ", type), SHOW(cuLinkAddData(state, CUjitInputType(type), bad, sizeof bad, nullptr, 0, nullptr, nullptr));
    }
    cuLinkDestroy(state), cuLinkCreate(0, nullptr, nullptr, &state);
    SHOW(cuLinkAddFile(state, CU_JIT_INPUT_PTX, "no/such/file", 0, nullptr, nullptr));
    SHOW(cuLinkAddData(state, CU_JIT_INPUT_PTX, good, sizeof good, nullptr, 0, nullptr, nullptr));
    SHOW(cuLinkComplete(state, &image, nullptr));
    SHOW(cuLinkComplete(state, &again, &size));
    SHOW(cuModuleLoadData(&module, image));
    SHOW(cuLinkDestroy(state));
    SHOW(cuLinkDestroy(nullptr));
}
