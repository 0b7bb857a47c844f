"""clang runs again only for an error that another run may cure, and the errors shown are those that remain."""

import re

from harness import ENGINES, Folder, Result, main, require, test

# A tiny prelude stands in for the real one, which takes far longer to read.
PRELUDE = """\
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __host__ __attribute__((host))
struct dim3 { unsigned x, y, z; };
extern "C" int __cudaPushCallConfiguration(int, int, unsigned long = 0, void * = 0);
extern "C" int cudaLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);
"""
SOUND_TEMPLATE = "template <class T> __device__ T same(T x) { return x; }\n"
BROKEN_TEMPLATE = "template <class T> __device__ T broken(T x) { return x * overlooked; }\n"
UNDECLARED = {
    "a kernel": "__global__ void k(int *p) { *p = same(1) + undeclared; }",
    "device code alone": "__global__ void k(int *p) {\n#ifdef __CUDA_ARCH__\n*p = undeclared;\n#endif\n}",
    "host code": "int main() { return undeclared; }",
    "host code alone": "#ifndef __CUDA_ARCH__\nint main() { return undeclared; }\n#endif",
    "a parameter": "__global__ void k(undeclared *p) {}",
    "a launched template": "template <class T> __global__ void k(T *p) { *p = undeclared; }\n"
    "void run(int *p) { k<<<1, 1>>>(p); }",
    "a template that one calls": "template <class T> __device__ T f(T x) { return x * undeclared; }\n"
    "template <class T> __global__ void k(T *p) { *p = f(*p); }\nvoid run(int *p) { k<int><<<1, 1>>>(p); }",
    "a functor": "template <class T> struct F { __device__ T operator()(T x) { return x * undeclared; } };\n"
    "__global__ void k(int *p) { *p = F<int>()(1); }",
    "a member defined outside": "template <class T> struct S { T get(); };\n"
    "template <class T> T S<T>::get() { return undeclared; }\nint main() { return S<int>().get(); }",
    "an initialiser": "template <class T> struct S { T x; S() : x(undeclared) {} };\nS<int> s;",
    "a template's parameter": "template <class T> __global__ void k(T *p, undeclared n) {}",
    "an overload": "template <class T> T f(T x) { return x; }\ntemplate <class T> T f(T x, T) { return undeclared; }\n"
    "#ifndef SKIP\nint main() { return f(f(1), 2); }\n#endif",
    "a template that a macro calls": "template <class T> T f(T x) { return undeclared(x); }\n"
    "#define CALL f(1)\nint main() { return CALL; }",
    "a template of the host alone": "#ifndef __CUDA_ARCH__\ntemplate <class T> T f(T) { return undeclared; }\n"
    "int x = f(1);\n#endif",
    "a namespace": "namespace n {}\ntemplate <class T> T f(T) { return n::undeclared; }\nint x = f(1);",
}
# nvcc takes all of these, and each looks a little like a mistake that nothing cures.
CURABLE = {
    "unused": BROKEN_TEMPLATE,
    "used by an unused one": BROKEN_TEMPLATE + "template <class T> __device__ T f(T x) { return broken(x); }",
    "used where a macro drops it": BROKEN_TEMPLATE + "#define LOG(x)\n__global__ void k() { LOG(broken(1)); }",
    "used under a false condition": BROKEN_TEMPLATE + "__global__ void k() {\n#if 0\nbroken(1);\n#endif\n}",
    "overloaded": "__device__ void broken(int) {}\n" + BROKEN_TEMPLATE + "__global__ void k() { broken(1); }",
    "declared later": BROKEN_TEMPLATE + "enum { overlooked };\n__global__ void k(int *p) { *p = broken(1); }",
    "a member": "template <class T> struct S { __device__ int f() { return overlooked; } };\nS<int> s;",
    "beside a used member": "template <class T> struct S { int f() { return overlooked; } int g() { return 0; } };\n"
    "int x = S<int>().g();",
    "beside a used overload": "template <class T> T f(T x) { return x; } template <class T> T f(T, T) { overlooked; }\n"
    "int x = f(1);",
    "an initialiser": "template <class T> struct S { S(); int x; };\ntemplate <class T> S<T>::S() : x(overlooked) {}",
    "headed by a macro": "#define GENERIC template <class T>\nGENERIC __device__ T f() { return overlooked; }",
    "with an included body": 'template <class T> __device__ T f() {\n#include "body.h"\n}',
}


def start(folder: Folder) -> None:
    require("fiber" in ENGINES, "needs LLVM")
    folder.write("tiny/cuda_runtime.h", PRELUDE)
    folder.environment |= {"CPATH": f"{folder.path}/tiny", "CUSHIM_CACHE": f"{folder.path}/cache"}


def build(folder: Folder, source: str) -> Result:
    folder.write("main.cu", f"{source}\n")
    return folder.attempt("cushim-cc", "-v", "--backend=emu", "--engine=fiber", "-c", "main.cu")


def runs(result: Result) -> int:
    return len(re.findall(r"^#\$ \S*/clang ", result.stderr, re.MULTILINE))


def errors(result: Result) -> list[str]:
    return re.findall(r"error: (.*)", result.stderr)


@test
def an_undeclared_name_costs_two_runs_whatever_the_cache_holds(folder: Folder) -> None:
    start(folder)
    for successes in range(3):
        for place, source in UNDECLARED.items():
            result = build(folder, SOUND_TEMPLATE + source)
            assert result.returncode == 1 and runs(result) == 2, (place, result.stderr)
            assert ["'undeclared'" in error for error in errors(result)] == [True], (place, result.stderr)
            assert ("-include-pch" in result.stderr) == (successes == 2), result.stderr
        assert build(folder, "").returncode == 0


@test
def errors_that_follow_from_clangs_guess_at_a_name_cost_nothing_more(folder: Folder) -> None:
    start(folder)
    for source in (
        "template <class T> __global__ void k(T *p) { *p = cuont; }\nvoid run(int *p) { k<<<1, 1>>>(p); }",
        "template <class T> T half(T x) { return x / 2; }\nint main() { half(cuont); }",
    ):
        result = build(folder, f"__host__ __device__ void count();\n{source}")
        assert runs(result) == 2 and "did you mean 'count'" in errors(result)[0], result.stderr


@test
def a_missing_header_costs_two_runs(folder: Folder) -> None:
    start(folder)
    result = build(folder, "#define GENERIC template <class T>\n#include <missing.h>")
    assert (runs(result), errors(result)) == (2, ["'missing.h' file not found"]), result.stderr


@test
def errors_that_nvcc_overlooks_in_templates_are_cured(folder: Folder) -> None:
    start(folder)
    folder.write("body.h", "return overlooked;\n")
    for kind, source in CURABLE.items():
        result = build(folder, source)
        assert result.returncode == 0 and not errors(result), (kind, result.stderr)


@test
def only_the_error_that_remains_is_shown(folder: Folder) -> None:
    start(folder)
    repairable = "__device__ int low(void *p) { return (int)p; }\n"
    for cured, most_runs in ((BROKEN_TEMPLATE, 4), (repairable, 4), (BROKEN_TEMPLATE + repairable, 6)):
        result = build(folder, cured + UNDECLARED["host code"])
        assert errors(result) == ["use of undeclared identifier 'undeclared'"] and runs(result) <= most_runs, (
            result.stderr
        )


@test
def repairs_find_their_tokens_in_macros_and_after_line_directives(folder: Folder) -> None:
    start(folder)
    result = build(
        folder,
        "template <class T> struct S { template <class U> __device__ int get(); };\n"
        "#define GET(T) S<T>().get<int>()\n"
        "template <class T> __device__ int f() { return GET(T); }\n"
        "#line 1\n__device__ int low(void *p) { return (int)p + (int)p; }",
    )
    assert (result.returncode, runs(result)) == (0, 4), result.stderr


main()
