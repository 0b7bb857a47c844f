#!/usr/bin/env python3
"""Times the benchmarks on cushim, and their OpenCL twins on the CPU runtimes of Intel and PoCL.

The ratio is cushim's time over the fastest peer's, so below 1 is a win. The exit status is 1 if a build fails or a
result is wrong. Time on an idle machine, and compare ratios only.
"""

import argparse
import os
import re
import shlex
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from statistics import geometric_mean

HERE = Path(__file__).resolve().parent
PEERS = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "cushim-peers"
OPENCL_FLAGS = "-std=c++17 -O2 -DBENCH_OPENCL -static-libstdc++ -Wl,--no-as-needed -lOpenCL -xc++"
REPORT = re.compile(r"^best (\S+) s\nverified ", re.MULTILINE)


@dataclass
class Contestant:
    name: str
    compiler: str
    environment: dict[str, str] = field(default_factory=dict)


def cuda_contestant(name: str, compiler: str) -> Contestant:
    return Contestant(name, f"{compiler} -O3 -arch=sm_90")


def opencl_contestants() -> list[Contestant]:
    """The loader is shown one driver at a time, so that no two share a process."""
    compiler = f"{os.environ.get('CXX', 'c++')} {OPENCL_FLAGS}"
    drivers = sorted(PEERS.glob("*/etc/OpenCL/vendors/*.icd"))
    return [Contestant(driver.parents[3].name, compiler, {"OCL_ICD_VENDORS": str(driver)}) for driver in drivers]


def choose_contestants(options: argparse.Namespace) -> list[Contestant]:
    """The first is measured against the others."""
    if options.frontends:
        return [cuda_contestant(name, f"{options.cc} --frontend={name}") for name in ("nvcc", "clang")]
    peers = [cuda_contestant("against", options.against)] if options.against else opencl_contestants()
    return [cuda_contestant("cushim", options.cc), *peers]


def milliseconds(program: Path, contestant: Contestant) -> float:
    report = REPORT.search(subprocess.check_output([program], env=os.environ | contestant.environment, text=True))
    if not report:
        sys.exit(f"{program.name} printed no verified time on {contestant.name}")
    return 1000 * float(report[1])


def best_times(source: Path, contestants: list[Contestant], rounds: int) -> list[float]:
    """They take turns, so that a slow spell of the machine falls on all."""
    with tempfile.TemporaryDirectory() as scratch:
        programs: dict[str, Path] = {}
        for compiler in dict.fromkeys(contestant.compiler for contestant in contestants):
            programs[compiler] = Path(scratch, f"{source.stem}-{len(programs)}")
            subprocess.check_call([*shlex.split(compiler), source, "-o", programs[compiler]])
        times = [[milliseconds(programs[each.compiler], each) for each in contestants] for _ in range(rounds)]
    return [min(column) for column in zip(*times, strict=True)]


def print_row(label: str, cells: list[str]) -> None:
    print(f"{label:14}" + "".join(f"{cell:>11}" for cell in cells), flush=True)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME", help="benchmarks to run (default: all)")
    parser.add_argument("--cc", default=shlex.quote(f"{HERE.parent}/build/bin/cushim-cc"), help="with any flags")
    peer = parser.add_mutually_exclusive_group()
    peer.add_argument("--against", metavar="CC", help="take another CUDA compiler as the only peer")
    peer.add_argument("--frontends", action="store_true", help="time the nvcc front end, with clang's as the only peer")
    parser.add_argument("--rounds", type=int, default=7, help="processes for each contestant (default: 7)")
    parser.add_argument(
        "--install-peers",
        action="store_true",
        help=f"first install the OpenCL runtimes in {PEERS} with micromamba; this accepts Intel's licence",
    )
    options = parser.parse_args()
    known = sorted(source.stem for source in HERE.glob("*.cu"))
    if not set(options.names) <= set(known):
        parser.error(f"the benchmarks are {', '.join(known)}")
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    options.names = options.names or known
    return options


def main() -> None:
    options = parse_options()
    if options.install_peers:
        subprocess.check_call([HERE / "install-peers.sh", PEERS])
    contestants = choose_contestants(options)
    peers = contestants[1:]

    print_row("ms", [contestant.name for contestant in contestants] + (["ratio"] if peers else []))
    ratios = []
    for name in options.names:
        cells = best_times(HERE / f"{name}.cu", contestants, options.rounds)
        if peers:
            ratios.append(cells[0] / min(cells[1:]))
            cells.append(ratios[-1])
        print_row(name, [f"{cell:.2f}" for cell in cells])
    if peers:
        print(f"geometric mean {geometric_mean(ratios):.3f}")
    else:
        print("No peers are installed, so there are no ratios; see bench/run.py --help.")


if __name__ == "__main__":
    try:
        main()
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"run.py: {error}")
