"""Where clang reads a source otherwise than nvcc, it is brought into line or says so; and its hints are true."""

from harness import ENGINES, FRONTENDS, Folder, Result, main, require, test

# An H200 gave these answers.
LAMBDAS = r"""
#define ON_DEVICE __device__
#define ON_BOTH __host__ ON_DEVICE
#define LOOP_BODY [=] ON_BOTH
template <int Expected, class F> void is(F) {
    static_assert(Expected == 100 * __nv_is_extended_device_lambda_closure_type(F) +
                               10 * __nv_is_extended_host_device_lambda_closure_type(F) +
                               __nv_is_extended_device_lambda_with_preserved_return_type(F), "");
}
template <class F> struct Holder { F held; };
template <class F> Holder<F> hold(F f) { return {f}; }
void ask() {
    is<0>([](int i) { return i; });
    is<100>([] __device__(int i) { return i; });
    is<101>([] __device__(int i) -> int { return i; });
    is<10>([] __host__ __device__(int i) -> int { return i; });
    is<100>([] ON_DEVICE(int i) { return i; });
    is<10>(LOOP_BODY(int i) { return i; });
    is<0>(hold([] __device__(int i) { return i; }));
    is<0>(1);
}
"""


def build(folder: Folder, source: str, *options: str, name: str = "main.cu") -> Result:
    require("fiber" in ENGINES, "needs LLVM")
    folder.write(name, f"{source}\n")
    return folder.attempt("cushim-cc", "--backend=emu", "--frontend=clang", "--engine=fiber", *options, "-c", name)


def builds_quietly(folder: Folder, source: str, *options: str, name: str = "main.cu") -> None:
    result = build(folder, source, *options, name=name)
    assert (result.returncode, result.stderr) == (0, ""), result.stderr


def refusal(folder: Folder, source: str, *options: str) -> str:
    result = build(folder, source, *options)
    assert result.returncode == 1, result.stderr
    return result.stderr


@test
def lambdas_have_nvccs_traits(folder: Folder) -> None:
    builds_quietly(folder, LAMBDAS, "--extended-lambda", "-std=c++11", name="some folder/a=b.cu")


@test
def the_programs_own_files_see_gcc_and_libraries_see_clang(folder: Folder) -> None:
    hidden = "#if defined(__clang__) || defined __CUDA__ || !defined(__GNUC__) || __GNUC__ < 5\n#error clang\n#endif\n"
    folder.write("own.h", hidden)
    folder.write("library/library.h", "#ifndef __clang__\n#error not clang\n#endif\n")
    builds_quietly(folder, f'#include "own.h"\n#include <library.h>\n{hidden}', "-Ilibrary")


@test
def a_file_that_needs_its_branch_for_clang_gets_it_with_a_warning(folder: Folder) -> None:
    source = "#ifndef __clang__\nint f(int n) { int a[n] = {1}; return *a; }\n#endif\n"
    result = build(folder, source)
    assert result.returncode == 0 and "takes other branches than under nvcc" in result.stderr, result.stderr


@test
def a_mistake_is_not_blamed_on_the_compilers_version(folder: Folder) -> None:
    guard = "#if __GNUC__ < 5\n#error too old\n#endif\n"
    assert "too old" not in refusal(folder, guard + 'int *p = "text" + 0.5;')
    assert refusal(folder, guard + "int x = undeclared;", "-v").count("/clang ") == 2


@test
def long_double_is_the_hosts_until_device_code_computes_with_it(folder: Folder) -> None:
    builds_quietly(folder, 'static_assert(1.0L / 3 != 1.0 / 3, "");')
    result = build(folder, "__global__ void k(double *p) { long double x = *p; *p = x * x; }")
    assert result.returncode == 0 and "computes with long double" in result.stderr, result.stderr


@test
def options_that_only_gcc_knows_are_dropped_and_misspelt_ones_are_not(folder: Folder) -> None:
    folder.environment["CUSHIM_CACHE"] = f"{folder.path}/cache"
    source = 'static_assert(char(-1) > 0, "");'
    for _ in ("asked", "cached"):
        builds_quietly(folder, source, "-Xcompiler=-fno-gnu-unique,-funsigned-char,-fconstexpr-loop-limit=99")
    assert "-fno-such-thing" in refusal(folder, "", "-Xcompiler=-fno-such-thing")


@test
def the_prelude_serves_cxx20(folder: Folder) -> None:
    folder.environment["CUSHIM_CACHE"] = f"{folder.path}/cache"
    source = "#include <cstdio>\nvoid f(int **p) { cudaMalloc(p, 4); *p = new int; }"
    for _ in range(3):
        result = build(folder, source, "-std=c++20", "-v")
        assert result.returncode == 0, result.stderr
    assert result.stderr.count("-include-pch") == result.stderr.count("/clang ") == 2, result.stderr


@test
def a_missing_function_is_refused_only_where_it_is_used(folder: Folder) -> None:
    uses = (
        "#include <curand_kernel.h>\n"
        "inline void close(void *p) { cudaIpcCloseMemHandle(p); }\n"
        "__device__ int draw(curandState *s) { return curand_poisson(s, 1.0); }\n"
        "__device__ void get(int **p) { cudaMalloc(p, 4); }\n"
    )
    builds_quietly(folder, uses)
    for use, message in (
        ("void f() { close(0); }", "main.cu:2: error: cushim lacks cudaIpcCloseMemHandle;"),
        ("__global__ void k(curandState *s) { draw(s); }", "main.cu:3: error: cushim lacks curand_poisson;"),
        ("__global__ void k(int **p) { get(p); }", "cu:4: error: a call of cudaMalloc from device code needs -rdc"),
    ):
        assert message in refusal(folder, uses + use), use


@test
def rdc_is_suggested_only_for_what_another_file_may_define(folder: Folder) -> None:
    assert "-rdc=true" in refusal(folder, "__device__ void f();\n__global__ void k() { f(); }")
    for call in ("*z *= *z", "*z = __builtin_strlen((char *)z)"):
        messages = refusal(folder, f"__global__ void k(_Complex float *z) {{ {call}; }}")
        assert "only the host's libraries" in messages and "-rdc" not in messages, messages


@test
def a_refusal_names_the_other_front_end_if_that_could_serve(folder: Folder) -> None:
    for source in ("int f(int n) { int a[n] = {1}; return *a; }", "__device__ void f();\n__global__ void k() { f(); }"):
        assert ("--frontend=nvcc" in refusal(folder, source)) == ("nvcc" in FRONTENDS)
        assert "--frontend=nvcc" not in refusal(folder, source, "--check")


main()
