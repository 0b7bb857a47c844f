#!/usr/bin/env python3
"""The rarer functions that PTX calls by name do what the manual says, and those that cushim lacks are named."""

from pathlib import Path

from harness import Folder, main, test

# An H200 printed this too, but for 0 in place of 99: each cudaMemset*Async in a kernel wrote zeros, whatever its value.
OUTPUT = """\
statuses 0 0 0 0, cache 0
cudaSuccess
 99  99  99  99  99  99  99  99  99  99  99  99  -1  -1  -1  -1
 99  99  99  99  34  35  36  99  38  39  40  99  -1  -1  -1  -1
 99  99  99  99  50  51  52  99  54  55  56  99  -1  -1  -1  -1
 -1  -1  -1  -1  -1  -1  -1  -1  -1  -1  -1  -1  -1  -1  -1  -1
100 103 100 103
cudaSuccess
cudaSuccess
192 255 0
"""
LACKING = """
__global__ void start(cudaGraphExec_t graph) { cudaGraphLaunch(graph, cudaStreamGraphTailLaunch); }
int main() { start<<<1, 1>>>(nullptr); return cudaGetLastError() != cudaSuccess; }
"""


@test
def boxes_buffers_and_grids_work(folder: Folder) -> None:
    folder.use_frontend("nvcc")
    folder.run("cushim-cc", "-rdc=true", str(Path(__file__).resolve().with_suffix(".cu")), "-o", "program")
    assert folder.run("./program").stdout == OUTPUT


@test
def what_is_lacking_is_named(folder: Folder) -> None:
    folder.use_frontend("nvcc")
    folder.write("a.cu", LACKING)
    folder.run("cushim-cc", "a.cu", "-o", "program")
    folder.refuses("cushim lacks cudaGraphLaunch in device code", "./program")


main()
