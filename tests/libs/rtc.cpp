/* rtc.cpp: NVRTC's name expressions, headers and options, whichever compiler is behind it. */
#define NVRTC_GET_TYPE_NAME 1
#include "support.cuh"

#include <cuda.h>
#include <nvrtc.h>
#include <string>
#include <vector>

static const char source[] = R"(
#include <stdint.h>
#include "../outside.h"
#include "deep/first.h"
#include <cuda_fp16.h>
#if 0
#include <vector>
#endif
namespace space {
template <class T, int N> __global__ void fill(T *out) { *out = SUM(N, from_outside) + second + own_stdint; }
static __device__ int hidden = 7;
__global__ void built_in(__half *x) { assert(x); printf("%p", malloc(sizeof(ptrdiff_t))); }
}
)";
static const char *const names[] = {"stdint.h", "../outside.h", "deep/first.h", "deep/second.h"};
static const char *const headers[] = {"enum { own_stdint = 1000 };", "enum { from_outside = 20 };",
                                      "#include <deep/second.h>", "enum { second = 300 };"};

static std::string log_of(nvrtcProgram program)
{
    size_t size = 0;
    REQUIRE(nvrtcGetProgramLogSize(program, &size) == NVRTC_SUCCESS);
    std::string log(size, '?');
    REQUIRE(nvrtcGetProgramLog(program, &log[0]) == NVRTC_SUCCESS);
    return log;
}

static void test_names(const char *toolkit_headers)
{
    std::string type;
    REQUIRE(nvrtcGetTypeName<unsigned>(&type) == NVRTC_SUCCESS && type == "unsigned int");
    std::string expression = "space::fill<" + type + ", 2 + 2>";
    const char *options[] = {"-arch",        "sm_90", "-DSUM(a,b)=((a) + (b))", "-D", "UNUSED=a,b",
                             "--fmad=false", "-I",    toolkit_headers};
    const char *kernel_name = nullptr, *variable_name = nullptr;
    nvrtcProgram program;
    REQUIRE(nvrtcCreateProgram(&program, source, "odd \"name\".cu", 4, headers, names) == NVRTC_SUCCESS);
    REQUIRE(nvrtcAddNameExpression(program, expression.c_str()) == NVRTC_SUCCESS);
    REQUIRE(nvrtcAddNameExpression(program, "&space::hidden") == NVRTC_SUCCESS);
    REQUIRE(nvrtcGetLoweredName(program, "&space::hidden", &variable_name) ==
            NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION);
    nvrtcResult result = nvrtcCompileProgram(program, 8, options);
    require(result == NVRTC_SUCCESS, log_of(program).c_str(), __LINE__);
    REQUIRE(nvrtcAddNameExpression(program, "late") == NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION);
    REQUIRE(nvrtcGetLoweredName(program, "other", &kernel_name) == NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID);
    REQUIRE(nvrtcGetLoweredName(program, expression.c_str(), &kernel_name) == NVRTC_SUCCESS);
    REQUIRE(nvrtcGetLoweredName(program, "&space::hidden", &variable_name) == NVRTC_SUCCESS);
    REQUIRE(std::string(kernel_name) == "_ZN5space4fillIjLi4EEEvPT_");

    size_t size = 0;
    REQUIRE(nvrtcGetCUBINSize(program, &size) == NVRTC_SUCCESS);
    std::vector<char> cubin(size);
    REQUIRE(nvrtcGetCUBIN(program, cubin.data()) == NVRTC_SUCCESS);
    Array<unsigned> out;
    CUmodule module;
    CUfunction kernel;
    CUdeviceptr variable;
    void *arguments[] = {&out.data};
    SUCCEEDS(cuModuleLoadData(&module, cubin.data()));
    SUCCEEDS(cuModuleGetFunction(&kernel, module, kernel_name));
    SUCCEEDS(cuModuleGetGlobal(&variable, nullptr, module, variable_name));
    SUCCEEDS(cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
    SUCCEEDS(cuMemcpyDtoH(out + 1, variable, sizeof(int)));
    REQUIRE(out[0] == 1324 && out[1] == 7);
    REQUIRE(nvrtcDestroyProgram(&program) == NVRTC_SUCCESS && !program);
}

static void test_failure(const char *text, const char *expression, const char *part_of_log)
{
    const char *name = "bad.h", *header = "\n\nint broken = ;";
    nvrtcProgram program;
    REQUIRE(nvrtcCreateProgram(&program, text, nullptr, 1, &header, &name) == NVRTC_SUCCESS);
    REQUIRE(!expression || nvrtcAddNameExpression(program, expression) == NVRTC_SUCCESS);
    REQUIRE(nvrtcCompileProgram(program, 0, nullptr) == NVRTC_ERROR_COMPILATION);
    require(log_of(program).find(part_of_log) != std::string::npos, log_of(program).c_str(), __LINE__);
    nvrtcDestroyProgram(&program);
}

int main(int, char **arguments)
{
    test_names(arguments[1]);
    test_failure("#include \"bad.h\"", nullptr, "bad.h");
    test_failure("", "absent<1>", "absent");
}
