"""The options choose a front end, and what nvcc compiles keeps the promises of what clang does."""

import shutil

from harness import FRONTENDS, Folder, main, require, test, test_each_frontend
from programs import COUNT, printing

SQUARE = 'extern "C" __global__ void square(int *value) { *value *= *value; }\n'
ARCHITECTURE = "#ifdef __CUDA_ARCH__\n#define ARCH __CUDA_ARCH__\n#else\n#define ARCH 0\n#endif"
LOADER = """\
#include <cuda.h>
#include <stdio.h>
int main(int argc, char **argv)
{
    CUcontext context;
    cuInit(0);
    cuDevicePrimaryCtxRetain(&context, 0);
    cuCtxSetCurrent(context);
    int *value;
    cuMemAllocManaged((CUdeviceptr *)&value, sizeof *value, CU_MEM_ATTACH_GLOBAL);
    *value = 2;
    for (int i = 1; i < argc; i++) {
        CUmodule module;
        CUfunction square;
        if (cuModuleLoad(&module, argv[i]) == CUDA_ERROR_INVALID_IMAGE)
            return puts("invalid") < 0;
        if (cuModuleGetFunction(&square, module, "square") ||
            cuLaunchKernel(square, 1, 1, 1, 1, 1, 1, 0, 0, (void *[]){&value}, 0) || cuCtxSynchronize())
            return 1;
        printf("%d ", *value);
        cuModuleUnload(module);
    }
}
"""
BY_NAME = """\
#include <cushim.h>
#include <stdio.h>
int main(void)
{
    cushim_device *device;
    void *memory;
    int value = 7;
    if (cushim_open(&device, "emu") || cushim_alloc(device, &memory, 4) || cushim_upload(device, memory, &value, 4))
        return 1;
    __set_CUDAConfig(1, 1);
    if (cushim_launch(device, "square", (void *[]){&memory}) || cushim_download(device, &value, memory, 4))
        return 2;
    printf("%d", value);
}
"""


def chosen_by(folder: Folder, *options: str) -> str:
    listing = folder.run("cushim-cc", "--dryrun", "-c", "main.cu", *options).stderr
    return "nvcc" if " -gencode " in listing else "clang" if " --cuda-device-only " in listing else "neither"


@test
def options_choose_the_front_end(folder: Folder) -> None:
    require("nvcc" in FRONTENDS, "configure found no nvcc")
    folder.write("main.cu", SQUARE)
    del folder.environment["CUSHIM_FRONTEND"]
    assert chosen_by(folder) == chosen_by(folder, "--cpu=native") == chosen_by(folder, "-G", "-dopt=on") == "nvcc"
    for option in (
        "--check",
        "--coverage",
        "-Xcompiler=--coverage",
        "-Xcompiler=-static",
        "-G",
        "--backend=all",
        "--frontend=clang",
    ):
        assert chosen_by(folder, option) == "clang", option
    assert chosen_by(folder, "--engine=portable") == "neither"
    for option in ("--check", "--coverage", "--cpu=x86-64", "--target=aarch64-linux-gnu"):
        folder.refuses(
            f"{option.split('=')[0]} needs --frontend=clang", "cushim-cc", "--frontend=nvcc", option, "main.cu"
        )
    folder.refuses("cannot have --frontend=nvcc", "cushim-cc", "--frontend=nvcc", "--engine=portable", "main.cu")

    folder.environment["CUSHIM_FRONTEND"] = "clang"
    assert chosen_by(folder) == "clang"
    assert chosen_by(folder, "--frontend=nvcc", "-G") == chosen_by(folder, "--exact-math") == "nvcc"
    assert " -gencode " in folder.run("cushim", "exec", "--frontend=nvcc", "--", "nvcc", "-dryrun", "main.cu").stderr
    folder.refuses("takes nvcc or clang", "env", "CUSHIM_FRONTEND=gcc", "cushim-cc", "main.cu")


@test
def without_an_nvcc_the_refusal_says_how_to_get_one(folder: Folder) -> None:
    require(FRONTENDS == ["clang"], "needs LLVM, and no nvcc")
    folder.write("main.cu", SQUARE)
    for option in ("--frontend=nvcc", "--exact-math"):
        folder.refuses("--with-nvcc", "cushim-cc", option, "main.cu")


@test
def nvcc_is_asked_for_ptx_alone_and_its_shell_gets_no_say(folder: Folder) -> None:
    folder.use_frontend("nvcc")
    folder.write("main.cu", printing("ARCH + __CUSHIM__", ARCHITECTURE))
    options = ("-arch=all", "-dlto", "-maxrregcount=32", "-res-usage", "-Werror=all-warnings", "-Xptxas=-Werror")
    result = folder.run("cushim-cc", "-v", *options, "main.cu", "-o", "$program")
    assert result.stderr.count("-gencode") == result.stderr.count("-gencode arch=compute_90,code=compute_90") > 0
    assert "\nmain.cu:7: note: kernel show() runs as simd" in result.stderr, result.stderr
    folder.prints("901\n", "./$program")
    folder.refuses("or use --frontend=clang", "cushim-cc", "-DNAME=$(id)", "main.cu")


@test
def the_engine_travels_with_the_ptx_in_a_program_that_is_moved(folder: Folder) -> None:
    folder.use_frontend("nvcc")
    folder.write("main.cu", printing("1"))
    for engine in ("simd", "fiber"):
        folder.run("cushim-cc", f"--engine={engine}", "-cudart=static", "main.cu")
        shutil.move(folder.path / "a.out", folder.path / "moved")
        said = folder.prints("1\n", "env", "-i", "CUSHIM_WARN_FIBERS=1", "./moved").stderr
        assert ("run on fibers" in said) == (engine == "fiber"), said


@test
def objects_of_both_front_ends_share_one_device(folder: Folder) -> None:
    folder.use_frontend("nvcc")
    folder.write("count.cu", COUNT + "void clear(int *value) { add_one<<<1, 3>>>(value); }")
    folder.write(
        "main.cu",
        f"""#include <cstdio>\n{SQUARE}void clear(int *);
int main()
{{
    int *value;
    cudaMallocManaged(&value, sizeof *value);
    *value = 0;
    clear(value);
    square<<<1, 1>>>(value);
    cudaDeviceSynchronize();
    printf("%d", *value);
}}
""",
    )
    folder.run("cushim-cc", "--frontend=clang", "-c", "count.cu")
    folder.prints("9", "cushim", "run", "main.cu", "count.o", "-cudart=shared")


@test
def the_launch_layer_finds_nvccs_kernels(folder: Folder) -> None:
    folder.use_frontend("nvcc")
    folder.write("square.cu", SQUARE)
    folder.write("main.c", BY_NAME)
    for backend in ("emu", "all"):
        folder.prints(
            "49", "cushim", "run", "--frontend=nvcc", f"--backend={backend}", "-std=c11", "square.cu", "main.c"
        )


@test_each_frontend
def images_load(folder: Folder) -> None:
    require("clang" in FRONTENDS, "needs LLVM")
    folder.write("square.cu", SQUARE)
    folder.write("load.c", LOADER)
    for kind in ("ptx", "cubin", "fatbin"):
        folder.run("cushim-cc", f"-{kind}", "-arch=sm_80", "square.cu")
    folder.prints("4 16 256 ", "cushim", "run", "load.c", "-lcuda", "--", "square.ptx", "square.cubin", "square.fatbin")


@test
def a_damaged_image_from_clang_is_refused(folder: Folder) -> None:
    require("clang" in FRONTENDS, "needs LLVM")
    folder.write("square.cu", SQUARE)
    folder.write("load.c", LOADER)
    folder.run("cushim-cc", "-ptx", "square.cu")
    folder.write("square.ptx", folder.read("square.ptx").replace("00000000", "", 1))
    folder.prints("invalid\n", "cushim", "run", "load.c", "-lcuda", "--", "square.ptx")


@test
def builds_can_ask_for_the_host_compiler_and_the_architectures(folder: Folder) -> None:
    version = folder.run("cushim-cc", "-ccbin=g++", ".c", "-Xcompiler", "-dumpfullversion -dumpversion").stdout
    folder.prints(version, "g++", "-dumpfullversion")
    assert "sm_90" in folder.run("cushim-cc", "--list-gpu-code").stdout.split()


@test
def relocatable_code_may_have_static_objects(folder: Folder) -> None:
    folder.use_frontend("nvcc")
    folder.write(
        "a.cu",
        "#include <cstdio>\n"
        'struct last { ~last() { puts("destroyed"); } } object;\n'
        "__global__ void idle() {}\n"
        "int main() { idle<<<1, 1>>>(); return cudaDeviceSynchronize(); }\n",
    )
    folder.run("cushim-cc", "-rdc=true", "a.cu", "-o", "program")
    assert folder.run("./program").stdout == "destroyed\n"


main()
