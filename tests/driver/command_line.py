"""cushim-cc takes nvcc's options and makes what they ask for; cushim runs what it builds."""

import platform
import shlex

from harness import BACKENDS, ENGINES, PROJECT, SOURCE_READERS, Folder, main, require, test, test_each_frontend
from programs import COUNT, printing

ARCHITECTURE = """\
#ifdef __CUDA_ARCH_SPECIFIC__
#define NAME(number) number##a
#else
#define NAME(number) number
#endif
#define EXPANDED(number) NAME(number)
EXPANDED(__CUDA_ARCH__) of __CUDA_ARCH_LIST__
"""
CLUSTERS = """\
#include <cstdio>
__global__ void kernel() { printf("ran\\n"); }
int main()
{
    cudaLaunchAttribute pair = {cudaLaunchAttributeClusterDimension};
    pair.val.clusterDim = {2, 1, 1};
    cudaLaunchConfig_t config = {4, 1, 0, 0, &pair, 1};
    puts(cudaGetErrorName(cudaLaunchKernelEx(&config, kernel)));

    cudaGraph_t graph;
    cudaGraphNode_t node;
    cudaKernelNodeParams launch = {(void *)kernel, 4, 1};
    cudaGraphCreate(&graph, 0);
    cudaGraphAddKernelNode(&node, graph, nullptr, 0, &launch);
    puts(cudaGetErrorName(cudaGraphKernelNodeSetAttribute(node, pair.id, &pair.val)));

    cudaGetLastError();
    cudaFuncSetAttribute(kernel, cudaFuncAttributeRequiredClusterWidth, 1);
    cudaFuncSetAttribute(kernel, cudaFuncAttributeRequiredClusterHeight, 2);
    cudaFuncSetAttribute(kernel, cudaFuncAttributeRequiredClusterDepth, 1);
    kernel<<<dim3(1, 4), 1>>>();
    puts(cudaGetErrorName(cudaGetLastError()));
    return cudaDeviceSynchronize();
}
"""


@test_each_frontend
def cuda_c_and_cxx_link_together(folder: Folder) -> None:
    folder.write("count.cu", COUNT)
    folder.write("twice.c", "#include <cuda_runtime.h>\nint twice(int class) { cudaFree(0); return 2 * class; }\n")
    folder.write(
        "main.cpp",
        '#include <iostream>\nextern "C" int count(int), twice(int);\nint main() { std::cout << twice(count(21)); }\n',
    )
    folder.run("cushim-cc", "-c", "-std=c++14", "count.cu", "twice.c")
    folder.run("cushim-cc", "-lib", "count.o", "-o", "libcount.a")
    folder.run("cushim-cc", "-L.", "-lcount", "-lcudart", "-lcuda", "twice.o", "main.cpp")
    folder.prints("42", "./a.out")


@test_each_frontend
def device_code_spans_files(folder: Folder) -> None:
    static_kernel = COUNT.replace('extern "C"', "static") + "static int counted = count(1);"
    folder.write(
        "library.cu", static_kernel + "__device__ int base = 40; __device__ int plus(int x) { return base + x; }"
    )
    folder.write("main.cu", printing("plus(2)", static_kernel + "extern __device__ int plus(int);"))
    folder.run("cushim-cc", "-dc", "library.cu", "main.cu")
    folder.run("cushim-cc", "-dlink", "library.o", "main.o", "-o", "link.o")
    folder.prints("42\n", "cushim-cc", "library.o", "main.o", "link.o", "-lcudadevrt", "-run")


@test_each_frontend
def values_are_written_in_all_of_nvccs_ways(folder: Folder) -> None:
    folder.write("a dir/first.h", "#define FIRST 1\n")
    folder.write("second/second.h", "#define SECOND 20\n")
    folder.write("options", '-I"a dir" -isystem=second\n--pre-include first.h\n')
    folder.write("main.cu", printing("FIRST + SECOND + A + B + SUM(C, D) + sizeof TEXT", "#include <second.h>"))
    options = """--options-file options -DA=300,B=4000 -D 'SUM(x,y)=(x+y)' --define-macro=C=50000 '-DTEXT="a,b"'
        -Xcompiler ',"-Wall" -DD=600000' -O 2 -m64 -t0 -lineinfo --ptxas-options=-v -Werror all-warnings"""
    folder.prints("654325\n", "cushim", "run", *shlex.split(options), "main.cu")


@test_each_frontend
def architecture_is_what_an_h100_would_run(folder: Folder) -> None:
    require("simd" in ENGINES, "needs LLVM")
    folder.write("main.cu", ARCHITECTURE)

    def codes(*pairs: str) -> list[str]:
        return [f"-gencode=arch=compute_{pair.replace(' ', ',code=')}" for pair in pairs]

    for options, expected in (
        (["-arch", "sm_20"], "750 of 750"),
        (codes("35 sm_35"), "750 of 750"),
        (["-arch=native"], "900 of 900"),
        (["-arch=all-major"], "900 of 750,800,900,1000,1100,1200"),
        (["-arch=compute_90a"], "900a of 900"),
        (codes("90 sm_90", "90a compute_90a"), "900 of 900"),
        (codes("90 compute_90", "80 sm_90"), "800 of 800,900"),
        (codes("75 compute_75", "86 sm_86", '80 "sm_80,compute_80"'), "800 of 750,800,860"),
    ):
        text = folder.run("cushim-cc", "-E", *options, "main.cu").stdout
        assert text.rstrip().endswith(f"\n{expected}"), f"{options} gave {text[-80:]}"


@test
def what_would_run_differently_is_refused_by_name(folder: Folder) -> None:
    folder.write("main.cu", CLUSTERS)
    folder.refuses("lacks -Xptxas --maxntid", "cushim-cc", "-Xptxas", "-v,-maxntid=64", "main.cu")
    folder.refuses("-Xcicc changes", "cushim-cc", "-forward-unknown-to-host-compiler", "-Xcicc=-ftz=1", "main.cu")
    result = folder.prints("cudaErrorNotSupported\n" * 3, "cushim", "run", "main.cu")
    assert result.stderr.count("lacks thread block clusters") == 3, result.stderr
    folder.write("main.cu", printing("1"))
    assert "add -arch=sm_90" in folder.prints("", "cushim", "run", "-arch=sm_120", "main.cu").stderr


@test
def a_kernel_reports_the_architecture_of_its_own_file(folder: Folder) -> None:
    """CUB refuses to launch if it hears of one that it was not compiled for."""
    version = """__global__ void KERNEL() {}
        int VERSION() { cudaFuncAttributes a; cudaFuncGetAttributes(&a, KERNEL); return a.ptxVersion; }\n"""
    folder.write("old.cu", version.replace("KERNEL", "old_kernel").replace("VERSION", "old"))
    main = '#include <cstdio>\nint old();\nint main() { printf("%d %d\\n", old(), VERSION()); }\n'
    folder.write("main.cu", version + main)
    for engine in SOURCE_READERS:
        folder.run("cushim-cc", f"--engine={engine}", "-arch=sm_60", "-c", "old.cu")
        folder.prints("75 86\n", "cushim", "run", f"--engine={engine}", "-arch=sm_86", "main.cu", "old.o")


@test
def deviceemu_defines_its_macro(folder: Folder) -> None:
    folder.write("main.cu", printing("__DEVICE_EMULATION__ + __CUDACC_VER_MAJOR__"))
    folder.prints("14\n", "cushim", "run", "--backend=cuda", "-deviceemu", "main.cu")


@test
def a_named_cpu_limits_the_instructions(folder: Folder) -> None:
    require("simd" in ENGINES and platform.machine() == "x86_64", "needs LLVM on x86-64")
    folder.write("scale.cu", "__global__ void scale(float *x) { x[threadIdx.x] *= 3; }\n")
    for cpu, has_avx in (("x86-64", False), ("haswell", True)):
        folder.run("cushim-cc", f"--cpu={cpu}", "-c", "scale.cu")
        assert ("%ymm" in folder.run("objdump", "-d", "scale.o").stdout) == has_avx


@test
def run_passes_arguments_and_status(folder: Folder) -> None:
    folder.write("echo.c", "#include <stdio.h>\nint main(int n, char **words) { puts(words[1]); return n; }\n")
    result = folder.attempt("cushim", "run", "echo.c", "--", "$(x) y", "--help")
    assert (result.returncode, result.stdout, folder.files()) == (3, "$(x) y\n", ["echo.c"])


@test
def info_lists_what_was_built(folder: Folder) -> None:
    report = folder.run("cushim", "info").stdout
    assert " ".join(BACKENDS) in report and " ".join(ENGINES) in report


@test_each_frontend
def openmp_runs_beside_kernels(folder: Folder) -> None:
    folder.write(
        "main.cu",
        f"""#include <cstdio>\n#include <omp.h>\n{COUNT}
int main()
{{
    int total = 0;
#pragma omp parallel num_threads(3) reduction(+ : total)
    total += count(omp_get_thread_num() + 1);
#pragma omp parallel for schedule(dynamic) reduction(+ : total)
    for (int i = 0; i < 4; i++)
        total += 10;
    printf("%d", total);
}}
""",
    )
    build = folder.attempt("cushim-cc", "-Xcompiler", "-fopenmp", "main.cu")
    require("libomp" not in build.stderr, "needs LLVM's OpenMP runtime")
    assert build.returncode == 0, build.stderr
    folder.prints("46", "./a.out")
    folder.run("cushim-cc", "-E", "main.cu")  # as with g++, the header is there without the option


@test
def nvcc_gets_rewritten_source_and_a_living_architecture(folder: Folder) -> None:
    require("cuda" in BACKENDS, "needs nvcc")
    folder.write("launch.inc", "{ __set_CUDAConfig(1, THREADS); idle(); }\n")
    folder.write(
        "a b.cu", '__global__ void idle() {}\nint main() {\n#include "launch.inc"\ncudaThreadSynchronize(); }\n'
    )
    options = ["--backend=cuda", "-arch=sm_13", "-DTHREADS=dim3(2,2)", "-Xcompiler", "-Wall,-fPIC", "-MMD"]
    result = folder.run("cushim", "exec", "--", "nvcc", *options, "a b.cu", "-o", "program")
    assert "has dropped sm_13" in result.stderr
    assert "launch.inc" in folder.read("program.d") and str(folder.temporary) not in folder.read("program.d")


@test
def bash_completes_commands_options_and_choices(folder: Folder) -> None:
    script = """. "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
        _cushim "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[*]}" """
    for line, words in (
        ("cushim ru", "run"),
        ("cushim run --eng", "--engine"),
        ("cushim verify --ul", "--ulp"),
        ("cushim verify --eng", ""),
        ("cushim-cc --engine = f", "fiber"),
    ):
        folder.prints(f"{words}\n", "bash", "-c", script, str(PROJECT / "tools/completion.bash"), *line.split())


main()
