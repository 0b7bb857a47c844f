"""Our headers and libraries have the binary interface of a CUDA 13.0 toolkit's, where there is one to compare with."""

import os
import re
from functools import partial
from pathlib import Path

from declarations import Headers
from harness import PROJECT, Folder, main, require, test

INCLUDE = PROJECT / "emu/include"
# The first header of each is the one that a toolkit must have.
PARTS = {
    "runtime": ["cuda_runtime.h", "cuComplex.h", "math_constants.h"],
    "driver": ["cuda.h"],
    "cuBLAS": ["cublas_v2.h", "cublasLt.h"],
    "cuFFT": ["cufft.h", "cufftXt.h"],
    "cuRAND": ["curand.h"],
    "NVRTC": ["nvrtc.h"],
}
CXX_PARTS = {"narrow types": ["cuda_fp16.h", "cuda_bf16.h", "cuda_fp8.h"], "cuRAND's states": ["curand_kernel.h"]}
PER_THREAD = "-DCUDA_API_PER_THREAD_DEFAULT_STREAM"
# A toolkit's patch releases differ in these.
VERSIONS = re.compile(r".*_VER_(MINOR|PATCH|BUILD)|CU(BLAS|FFT|RAND)_VERSION")
# Members that no program names.
HIDDEN = re.compile(r".*\.(reserved|pad|_|data$|opaque)", re.I)


def toolkit(variable: str) -> Path:
    require(os.environ.get(variable), "needs a toolkit")
    return Path(os.environ[variable])


def both(folder: Folder, headers: list[str], *options: str) -> tuple[Headers, Headers]:
    theirs = toolkit("FRONTEND_INCLUDEDIR")
    require("CUDA_VERSION 13000" in (theirs / "cuda.h").read_text(), "needs a toolkit of CUDA 13.0")
    require((theirs / headers[0]).exists(), f"the toolkit lacks {headers[0]}")
    # So that what we refuse can be looked at too.
    ours = [f"-I{INCLUDE}", "-Dunavailable(message)=unused"]
    return Headers(folder, headers, [*ours, *options]), Headers(folder, headers, [f"-I{theirs}", *options])


def differences(ours: dict[str, str], theirs: dict[str, str]) -> list[str]:
    common = (name for name in ours if name in theirs and not VERSIONS.match(name) and not HIDDEN.match(name))
    return [f"{name}: {ours[name]}, not {theirs[name]}" for name in common if ours[name] != theirs[name]]


def require_none(faults: list[str]) -> None:
    assert not faults, "\n".join(["", *faults])


def types_and_constants(headers: list[str], folder: Folder) -> None:
    # A constant may be a macro on one side, and an enumerator on the other.
    ours, theirs = ({**side.layouts(), **side.constants()} for side in both(folder, headers))
    assert len(ours.keys() & theirs.keys()) > 100
    members = (name for name in theirs if "." in name and not HIDDEN.match(name))
    lacked = [f"{name} is missing" for name in members if name.partition(".")[0] in ours and name not in ours]
    require_none(differences(ours, theirs) + lacked)
    require_none(differences(*(side.linkage_names() for side in both(folder, headers))))


def cxx_types(headers: list[str], folder: Folder) -> None:
    ours, theirs = (side.layouts() for side in both(folder, headers, "-xc++"))
    assert any(re.match("__half|curandState", name) for name in ours.keys() & theirs.keys())
    require_none(differences(ours, theirs))


def calls(headers: list[str], folder: Folder) -> None:
    for options in ([], [PER_THREAD]):
        ours, theirs = both(folder, headers, *options)
        names = ours.functions() & theirs.functions()
        assert len(names) > 20
        require_none(differences(ours.calls(names), theirs.calls(names)))


for part, headers in PARTS.items():
    test(partial(types_and_constants, headers), f"{part}: types and constants")
    test(partial(calls, headers), f"{part}: prototypes and symbols")
for part, headers in CXX_PARTS.items():
    test(partial(cxx_types, headers), part)


@test
def the_driver_declares_every_function(folder: Folder) -> None:
    ours, theirs = both(folder, ["cuda.h"])
    require_none(sorted(theirs.functions() - ours.functions()))


def symbols(folder: Folder, library: Path) -> set[str]:
    """With their versions."""
    lines = folder.run("nm", "-DP", "--defined-only", str(library)).stdout.splitlines()
    return {name for name, kind, *_ in map(str.split, lines) if kind != "A"}


def exports(soname: str, folder: Folder) -> None:
    libraries = toolkit("FRONTEND_LIBDIR")
    theirs = libraries / ("stubs/libcuda.so" if soname == "libcuda.so.1" else soname)
    require(theirs.exists(), f"the toolkit lacks {soname}")
    both(folder, ["cuda.h"])
    ours = own_libraries(folder) / soname
    assert f"soname: [{soname}]" in folder.run("readelf", "-d", str(ours)).stdout
    require_none(sorted(symbols(folder, theirs) - symbols(folder, ours)))


def own_libraries(folder: Folder) -> Path:
    return Path(folder.run("cushim", "exec", "--", "printenv", "CUDA_HOME").stdout.strip()) / "lib64"


for table in sorted(PROJECT.glob("emu/exports/*.def")):
    test(partial(exports, table.stem), f"{table.stem} has NVIDIA's symbols")


@test
def files_that_define_nvidias_symbols_keep_no_state_to_themselves(folder: Folder) -> None:
    """emu/exports/shared.list says why."""
    listing = folder.run("nm", "--format=sysv", str(own_libraries(folder) / "libcudart_static.a")).stdout
    members = [
        member
        for member in listing.split("Symbols from ")
        if re.search(r"^_*(cu|nvrtc)(?!shim)\w+ *\|\w+\| +T ", member, re.M)
    ]
    assert len(members) > 10
    state = r"^(?!cushim_\S* *\|\w+\| +[BD])(\S+) *\|.*\|\.t?(?:bss|data)(?!\.rel\.ro)"
    require_none([f"{member.split()[0]} {name}" for member in members for name in re.findall(state, member, re.M)])


main()
