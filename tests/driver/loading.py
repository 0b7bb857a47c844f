"""Programs that others linked, and those that call dlopen, find our libraries under NVIDIA's sonames."""

import os
from pathlib import Path

from harness import BACKENDS, Folder, main, require, test
from programs import COUNT

EXEC = ("cushim", "exec", "--")
# It makes an allocation and a plan with the functions that it was linked to, and ends them with those that it loads.
LOADER = """\
#include <cuda_runtime_api.h>
#include <cufft.h>
#include <dlfcn.h>
#include <stdio.h>
void *cuInit; /* as a client that loads the driver has */
static void *find(const char *library, const char *name) { return dlsym(dlopen(library, RTLD_NOW | RTLD_LOCAL), name); }
int main(void)
{
    void *memory;
    cufftHandle plan;
    cudaMalloc(&memory, 4);
    cufftCreate(&plan);
    int (*release)(void *) = find("libcudart.so.13", "cudaFree");
    int (*destroy)(int) = find("libcufft.so.12", "cufftDestroy");
    printf("%d %d ", release(memory), destroy(plan));
    printf("%d %d\\n", cudaFree(memory), cufftDestroy(plan));
}
"""
CTYPES = """\
from ctypes import *
driver, runtime, memory = CDLL("libcuda.so.1"), CDLL("libcudart.so.13"), c_void_p()
print(runtime.cudaMalloc(byref(memory), 4), driver.cuInit(0), driver.cuMemFree_v2(memory), runtime.cudaFree(memory))"""
STUBS = """\
from ctypes import *
runtime = CDLL("libcudart.so.13")
print(runtime.cudaGLGetDevices(), runtime.cudaGLGetDevices(), runtime.cudaGetLastError(),
      CDLL("libcuda.so.1").cuGLInit(), CDLL("libcublas.so.13").cublasXtCreate(),
      CDLL("libcufft.so.12").cufftXtSetGPUs())"""
DEVICES = """\
#include <stdio.h>
int cudaGetDeviceCount(int *), cudaThreadSynchronize(void);
int main(void) { int count = 0; cudaGetDeviceCount(&count); printf("%d\\n", count); return END; }
"""
COUNTER = COUNT + '#include <cstdio>\nint main() { printf("%d\\n", count(5)); return cudaGetLastError(); }\n'


def write_impostor(folder: Folder, soname: str) -> None:
    """It stands for NVIDIA's library, and finds no device."""
    folder.write("nvidia/impostor.c", "int cudaGetDeviceCount(int *count) { return 100; }\n")
    options = f"-Wl,-soname,{soname},--default-symver"
    folder.run("cc", "-shared", "-fPIC", options, "nvidia/impostor.c", "-o", f"nvidia/{soname}")


@test
def what_we_link_has_one_device_and_ignores_nvidias_libraries(folder: Folder) -> None:
    folder.write("load.c", LOADER)
    for soname in ("libcudart.so.13", "libcufft.so.12"):
        write_impostor(folder, soname)
    for runtime in ("static", "shared"):
        folder.run("cushim-cc", "--backend=emu", "-cudart", runtime, "load.c", "-lcufft")
        assert not folder.prints("0 0 1 1\n", "env", "LD_LIBRARY_PATH=nvidia", "./a.out").stderr


@test
def the_driver_and_the_runtime_share_a_device(folder: Folder) -> None:
    assert not folder.prints("0 0 0 1\n", *EXEC, "python3", "-c", CTYPES).stderr


@test
def what_we_lack_says_its_name_once(folder: Folder) -> None:
    said = folder.prints("801 801 801 801 15 16\n", *EXEC, "python3", "-c", STUBS).stderr
    names = [line.partition("cushim lacks ")[2].partition(";")[0] for line in said.splitlines()]
    assert names == ["cudaGLGetDevices", "cuGLInit", "cublasXtCreate", "cufftXtSetGPUs"], said


@test
def exec_comes_before_a_programs_own_search_path(folder: Folder) -> None:
    folder.write("devices.c", DEVICES)
    write_impostor(folder, "libcudart.so.13")
    for tags in ("--enable-new-dtags", "--disable-new-dtags"):
        folder.run("cc", "-DEND=0", "devices.c", "nvidia/libcudart.so.13", f"-Wl,{tags},-rpath,$ORIGIN/nvidia")
        folder.prints("0\n", "./a.out")
        assert not folder.prints("1\n", *EXEC, "./a.out").stderr


@test
def a_program_with_no_kernels_is_linked_for_the_emulator(folder: Folder) -> None:
    folder.write("devices.c", DEVICES)
    write_impostor(folder, "libcudart.so")
    for libraries in (["-lcuda"], ["-Lnvidia", "-lcublas", "-lcudart"], ["-lcublas", "-lcudart_static"]):
        folder.run(*EXEC, "cc", "-DEND=cudaThreadSynchronize()", "devices.c", *libraries)
        folder.prints("1\n", "./a.out")
    assert "libcudart" not in folder.run("readelf", "-d", "a.out").stdout


def build_with_nvcc(folder: Folder, *options: str, source: str = COUNTER) -> None:
    folder.use_frontend("nvcc")
    folder.write("count.cu", source)
    folder.run(os.environ["FRONTEND_NVCC"], "-ccbin", "g++", "-Wno-deprecated-gpu-targets", *options, "count.cu")


@test
def exec_runs_what_nvcc_built(folder: Folder) -> None:
    search_path = f"-Xlinker=--disable-new-dtags,-rpath,{os.environ.get('FRONTEND_LIBDIR')}"
    build_with_nvcc(folder, "-cudart=shared", search_path)
    assert not folder.prints("5\n", *EXEC, "./a.out").stderr
    said = folder.refuses("start the program itself with `cushim exec --`", *EXEC, "sh", "-c", "./a.out").stderr
    assert len(said.splitlines()) == 1, said


@test
def a_static_runtime_is_told_how_to_rebuild(folder: Folder) -> None:
    build_with_nvcc(folder)
    said = folder.refuses("-cudart shared", *EXEC, "./a.out").stderr
    assert len(said.splitlines()) == 1, said


@test
def machine_code_alone_is_told_how_to_rebuild(folder: Folder) -> None:
    build_with_nvcc(folder, "-cudart=shared", "-gencode=arch=compute_90,code=sm_90")
    said = folder.refuses("holds no PTX", *EXEC, "./a.out").stderr
    assert len(said.splitlines()) == 1, said


@test
def each_call_on_code_for_another_gpu_fails_as_it_does_there(folder: Folder) -> None:
    source = Path(__file__).resolve().with_name("no_image.cu")
    build_with_nvcc(folder, "-cudart=shared", "-gencode=arch=compute_80,code=sm_80", source=source.read_text())
    folder.prints(source.with_suffix(".expected").read_text(), *EXEC, "./a.out")


@test
def a_managed_variable_without_ptx_ends_with_that_advice(folder: Folder) -> None:
    source = '#include <cstdio>\n__managed__ int both = 3;\nint main() { puts("before"); return both; }\n'
    build_with_nvcc(folder, "-cudart=shared", "-gencode=arch=compute_90,code=sm_90", source=source)
    result = folder.refuses("holds no PTX", *EXEC, "./a.out")
    assert (result.returncode, result.stdout, len(result.stderr.splitlines())) == (1, "before\n", 1), result


@test
def a_program_for_the_gpu_keeps_the_real_driver(folder: Folder) -> None:
    require("cuda" in BACKENDS, "needs the cuda back end")
    folder.write("count.cu", COUNT + '#include <cstdio>\nint main() { puts(getenv("LD_LIBRARY_PATH")); }\n')
    folder.run("cushim-cc", "--backend=cuda", "count.cu")
    folder.environment["LD_LIBRARY_PATH"] = "mine"
    folder.prints("mine\n", *EXEC, "./a.out")


main()
