#!/usr/bin/env python3
"""A few random kernels of each family pass. For a longer run, see compare.py and floating/measure.py."""

import sys
from functools import partial
from pathlib import Path

from harness import Folder, main, test

HERE = Path(__file__).resolve().parent
# A family, its seeds, those of them that run on fibers, and those in which --check raises a known alarm.
BATCHES = [
    ("computing", "1-40", "", "9 30"),
    ("layouts", "1-8", "", ""),
    ("calling", "66-66", "", ""),
    ("cooperating", "1-50", "", "17 26 47 48"),
    ("cooperating", "51-100", "", "55 67 78"),
    ("teams", "1-20", "", "5"),
    ("tiles", "1-8", "", ""),
]


def compare(family: str, seeds: str, on_fibers: str, alarms: str, folder: Folder) -> None:
    lists = ["--on-fibers", *on_fibers.split(), "--alarms", *alarms.split()]
    folder.run(sys.executable, str(HERE / "compare.py"), seeds, "--family", family, *lists)


def measure(folder: Folder, seeds: str, recording: str, option: str) -> None:
    against = ["--against", str(HERE / "floating" / recording), "--cc", f"cushim-cc --engine=fiber {option}"]
    folder.run(sys.executable, str(HERE / "floating" / "measure.py"), seeds, *against)


for batch in BATCHES:
    test(partial(compare, *batch), " ".join(batch[:2]))


@test
def unfused_floats_have_a_gpus_bits(folder: Folder) -> None:
    measure(folder, "200000-200009", "fmad-false.txt", "-fmad=false")


@test
def fused_floats_have_a_gpus_bits(folder: Folder) -> None:
    folder.use_frontend("nvcc")
    measure(folder, "200200-200259", "fmad-true.txt", "--exact-math")


main()
