"""The headers survive every macro that is the user's to define, and leave it as it was."""

import re
from functools import cache
from pathlib import Path

from harness import PROJECT, SOURCE_READERS, Folder, main, test

FOLDERS = [PROJECT / "emu/include", PROJECT / "runtime/compat"]
HOST_HEADERS = "cuda.h cuda_runtime.h cublas_v2.h cublasLt.h cufftXt.h curand.h cuda_fp4.h nvtx3/nvToolsExt.h"
DEVICE_HEADERS = "cooperative_groups/reduce.h cooperative_groups/scan.h cuda_pipeline.h curand_kernel.h mma.h cutil.h"
LOWER_CASE = "real size width bytes type value result left index h n mask lane stream data dim"


def read_code(*folders: Path) -> str:
    text = "".join(path.read_text() for top in folders for path in top.rglob("*") if path.suffix in (".h", ".def"))
    return re.sub(r'/\*.*?\*/|"[^"\n]*"', "", text, flags=re.DOTALL)


@cache
def names() -> list[str]:
    """Every word of the headers that starts with a capital, but CUDA's, the C library's and the headers' own macros."""
    code = read_code(*FOLDERS)
    macros = " ".join(re.findall(r"^# *(?:define \w+|(?:el)?if.*)", code, re.MULTILINE))
    words = set(re.findall(r"\b[A-Z][A-Za-z]*\b", code)) - set(re.findall(r"\w+", macros))
    words -= {"EOF", "FILE", "INFINITY", "NAN", "NULL"}
    return sorted(word for word in words if not re.match("CU[a-z]", word)) + LOWER_CASE.split()


def source(headers: str) -> str:
    checks = "".join(f"#if {name} != 7\n#error {name} has changed\n#endif\n" for name in names())
    return "".join(f"#include <{header}>\n" for header in headers.split()) + checks


@test
def the_headers_define_no_plain_name(_: Folder) -> None:
    defined = re.findall(r"^# *(?:define|undef) (\w+)", read_code(FOLDERS[0]), re.MULTILINE)
    plain = {name for name in defined if not re.match("_|cu|nv|cccl_", name, re.IGNORECASE)}
    assert defined and not plain, plain


@test
def in_cuda_sources(folder: Folder) -> None:
    assert {"CUDA", "GNU", "STD", "N"} <= set(names())
    folder.write("main.cu", source(f"{HOST_HEADERS} {DEVICE_HEADERS}"))
    folder.use_frontend("clang")
    for engine in SOURCE_READERS:
        macros = [f"-D{name}=7" for name in names()]
        folder.run("cushim-cc", "--backend=emu", f"--engine={engine}", *macros, "-c", "main.cu")


@test
def in_c_and_cxx(folder: Folder) -> None:
    folder.use_frontend("clang")
    for file in ("main.c", "main.cpp"):
        folder.write(file, "".join(f"#define {name} 7\n" for name in names()) + source(HOST_HEADERS))
        folder.run("cushim-cc", "--backend=emu", "-c", file)


main()
