"""Projects that know nothing of cushim build under `cushim exec`."""

import shutil

from harness import ENGINES, Folder, main, require, sccache_server, test, test_each_frontend
from programs import COUNT

FINDING_STATUS = 66
MAIN = """\
#include <cuda_runtime_api.h>
#include <stdio.h>
int count(int threads);
int main(void) { printf("%d %d\\n", count(42), cudaGetLastError()); return 0; }
"""


def write_project(folder: Folder, build_file: str, content: str) -> None:
    folder.write("my project/count.cu", COUNT)
    folder.write("my project/main.c", MAIN)
    folder.write(f"my project/{build_file}", content)


def build(folder: Folder, *command: str) -> str:
    require(shutil.which(command[0]), f"needs {command[0]}")
    return folder.run("cushim", "exec", "--", *command).stdout


@test
def make_links_with_the_host_compiler(folder: Folder) -> None:
    write_project(
        folder,
        "Makefile",
        """\
program: count.o
\t$(CC) -I"$(CUDA_HOME)/include" main.c count.o -L"$(CUDA_HOME)/lib64" -lcudart -lstdc++ -o $@
count.o: count.cu
\tnvcc -O3 -arch sm_60 -Xcompiler -Wall,-fPIC -c $<
""",
    )
    build(folder, "make", "-C", "my project")
    folder.prints("42 0\n", "sh", "-c", 'eval "$(cushim env)" && "my project/program"')


@test_each_frontend
def cmake_takes_cuda_as_a_language(folder: Folder) -> None:
    write_project(
        folder,
        "CMakeLists.txt",
        """\
cmake_minimum_required(VERSION 3.18)
project(count LANGUAGES C CUDA)
find_package(CUDAToolkit REQUIRED)
add_library(count SHARED count.cu)
set_target_properties(count PROPERTIES CUDA_SEPARABLE_COMPILATION ON CUDA_RUNTIME_LIBRARY Shared)
add_executable(shared main.c)
target_link_libraries(shared count CUDA::cudart CUDA::cuda_driver)
add_executable(static main.c count.cu)
target_link_libraries(static CUDA::cudart_static CUDA::cusparse)
add_executable(driver main.c count.cu)
target_link_libraries(driver cuda CUDA::cuda_driver)
install(TARGETS driver DESTINATION .)
""",
    )
    build(folder, "cmake", "-S", "my project", "-B", "my build")
    build(folder, "cmake", "--build", "my build")
    folder.prints("42 0\n", "my build/shared")
    folder.prints("42 0\n", "my build/static")
    build(folder, "cmake", "--install", "my build", "--prefix", "installed")
    folder.prints("42 0\n", "installed/driver")
    folder.write("sparse.cu", "#include <cusparse.h>")
    folder.refuses("cushim lacks cuSPARSE", "cushim-cc", "-c", "sparse.cu")


@test
def cmake_finds_the_toolkit_in_the_old_way(folder: Folder) -> None:
    write_project(
        folder,
        "CMakeLists.txt",
        """\
cmake_minimum_required(VERSION 3.10)
project(count C CXX)
find_package(CUDA REQUIRED)
cuda_add_executable(program main.c count.cu)
""",
    )
    build(folder, "cmake", "-S", "my project", "-B", "build")
    build(folder, "cmake", "--build", "build")
    folder.prints("42 0\n", "build/program")


@test_each_frontend
def meson_takes_cuda_as_a_language(folder: Folder) -> None:
    write_project(
        folder,
        "meson.build",
        """\
project('count', 'c', 'cuda')
executable('program', 'main.c', 'count.cu', dependencies: dependency('cuda'))
""",
    )
    with sccache_server(folder):
        build(folder, "meson", "setup", "build", "my project")
        build(folder, "meson", "compile", "-C", "build")
    folder.prints("42 0\n", "build/program")


@test
def cmake_builds_for_checks_and_traces_by_environment_alone(folder: Folder) -> None:
    require(shutil.which("cmake") and "simd" in ENGINES, "needs cmake and LLVM")
    write_project(
        folder,
        "CMakeLists.txt",
        """\
cmake_minimum_required(VERSION 3.18)
project(count LANGUAGES C CUDA)
find_package(CUDAToolkit REQUIRED)
add_library(count SHARED count.cu)
add_executable(program main.c)
target_link_libraries(program count CUDA::cudart_static)
""",
    )
    folder.write("my project/count.cu", COUNT.replace("atomicAdd(total, 1);", "*total += 1;"))
    build(folder, "cmake", "-S", "my project", "-B", "build")
    folder.run("cushim", "exec", "--check", "--", "cmake", "--build", "build", "-j2")
    folder.refuses("count.cu:1: error: race", "build/program")
    assert folder.attempt("cushim", "record", "-o", "trace", "--", "build/program").returncode == FINDING_STATUS
    assert ", 0 differ" in folder.attempt("cushim", "verify", "trace", "--", "build/program").stdout


main()
