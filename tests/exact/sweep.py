#!/usr/bin/env python3
"""Compares each approximate instruction under --exact-math with a GPU's hashes of its results.

With --all, that is all 2^32 operands of each. Otherwise it is a sample of the parts that sweep.cu divides them into.
"""

import subprocess
import sys
from functools import partial
from pathlib import Path

from harness import SCRATCH, Folder, main, test

HERE = Path(__file__).resolve().parent
PROGRAM = SCRATCH / "sweep"
# Subnormals; 1/2 to 2; -2 to -8; the largest numbers and NaNs.
SAMPLE = [0x00, 0x3F, 0xC0, 0x7F]


def compare(name: str, hashes: list[str], folder: Folder) -> None:
    folder.use_frontend("nvcc")
    if not PROGRAM.exists():
        options = ["--backend=emu", "--engine=simd", "--exact-math", "-arch=sm_90"]
        folder.run("cushim-cc", *options, str(HERE / "sweep.cu"), "-o", str(PROGRAM))
    parts = list(range(len(hashes))) if "--all" in sys.argv else SAMPLE
    # All the operands may take longer than the harness gives a command.
    _, *ours = subprocess.check_output([PROGRAM, name, *map(str, parts)], text=True).split()
    wrong = [f"{part:#x}" for part, got in zip(parts, ours, strict=True) if got != hashes[part]]
    assert not wrong, f"differs in {' '.join(wrong)}"


for instruction, *recorded in map(str.split, (HERE / "sweep.expected").read_text().splitlines()):
    test(partial(compare, instruction, recorded), instruction)
main([word for word in sys.argv[1:] if word != "--all"], jobs=1)
