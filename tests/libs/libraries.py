#!/usr/bin/env python3
"""Runs each self-checking program, under --check if it can be, then without its host library."""

import os
from functools import partial
from pathlib import Path

from harness import ENGINES, MISSING_LIBRARIES, PROJECT, Folder, main, require, test

# Each program's link flags, and the variable that names its host library.
PROGRAMS = {
    "blas.cu": (["-lcublas", "-lcublasLt"], "CUSHIM_BLAS"),
    "blas_table.cpp": (["-lcublas"], ""),
    "fft.cu": (["-lcufft"], "CUSHIM_FFTW"),
    "rand.cu": (["-lcurand"], ""),
}
HEADERS = {
    "blas.cu": ["cublas_api.h", "cublas_v2.h", "cublasLt.h"],
    "fft.cu": ["cufft.h", "cufftXt.h"],
    "rand.cu": ["curand.h", "curand_kernel.h"],
}


def passes(name: str, flags: list[str], variable: str, folder: Folder) -> None:
    require(MISSING_LIBRARIES.isdisjoint(flags), "configure found no host library for it")
    checking = ["--check"] if "fiber" in ENGINES else []
    folder.run("cushim-cc", *checking, str(Path(__file__).resolve().with_name(name)), *flags, "-o", "program")
    folder.run("./program")
    if variable:
        folder.environment[variable] = str(folder.path / "absent.so")
        assert folder.refuses(f"name its file in {variable}", "./program").returncode == 1


def nvrtc(frontend: str, folder: Folder) -> None:
    folder.use_frontend(frontend)
    require(frontend == "clang" or Path(os.environ["FRONTEND_LIBDIR"], "libnvrtc.so.13").exists(), "needs NVRTC")
    folder.run("cushim-cc", str(Path(__file__).resolve().with_name("rtc.cpp")), "-lnvrtc", "-lcuda", "-o", "program")
    headers = folder.run("cushim", "exec", "--", "printenv", "CUDA_HOME").stdout.strip() + "/include"
    assert folder.run("./program", headers).stderr == ""
    folder.write("copied/cuda_fp16.h", Path(headers, "cuda_fp16.h").read_text())
    assert folder.run("./program", "copied").stderr == ""
    for library in (str(folder.path / "absent.so"), "libnvrtc.so.13"):
        folder.environment["CUSHIM_NVRTC"] = library
        folder.refuses("name its file in CUSHIM_NVRTC", "./program", headers)


def jit_link(folder: Folder) -> None:
    folder.use_frontend("nvcc")
    source = str(Path(__file__).resolve().with_name("jit_link.cpp"))
    folder.run("cushim-cc", source, "-lnvJitLink", "-lnvrtc", "-lcuda", "-o", "program")
    for library in (str(folder.path / "absent.so"), "libnvJitLink.so.13"):
        folder.refuses("name its file in CUSHIM_NVJITLINK", "env", f"CUSHIM_NVJITLINK={library}", "./program")
    beside_nvcc = Path(os.environ["FRONTEND_LIBDIR"], "libnvJitLink.so.13")
    require("CUSHIM_NVJITLINK" in os.environ or beside_nvcc.exists(), "needs nvJitLink")
    folder.run("./program")


def passes_through_nvcc(name: str, headers: list[str], folder: Folder) -> None:
    """Our `headers` stand in for the toolkit's, as they do where it came without them."""
    flags = PROGRAMS[name][0]
    require(MISSING_LIBRARIES.isdisjoint(flags), "configure found no host library for it")
    folder.use_frontend("nvcc")
    for header in headers:
        folder.write(f"ours/{header}", (PROJECT / "emu/include" / header).read_text())
    folder.run("cushim-cc", "-Iours", str(Path(__file__).resolve().with_name(name)), *flags, "-o", "program")
    folder.run("./program")


for source, needs in PROGRAMS.items():
    test(partial(passes, source, *needs), source)
for source, headers in HEADERS.items():
    test(partial(passes_through_nvcc, source, headers), f"{source} through nvcc, with our headers")
test(partial(passes_through_nvcc, "fft.cu", []), "callbacks through nvcc")
for frontend in ("clang", "nvcc"):
    test(partial(nvrtc, frontend), f"NVRTC with {frontend}")
test(jit_link, "nvJitLink")
main()
