#!/usr/bin/env python3
"""Runs seeded random kernels on the simd and fiber engines, and reports each kernel on which they differ.

Kernels of the family `computing` cover the language. Those of `cooperating` are small, take locks, wait for flags and
meet at warp functions, and must also give the answer that the host works out.

Exits with 0 if all agree, and with 1 if one differs, crashes, hangs or does not compile.
"""

import argparse
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

import cooperation
from kernel import Kernel, generate, program

FALLBACK_NOTE = re.compile(r"note: kernel \S*kernel_(\d+).* runs on fibers: (.*?)(?: \(\S+:\d+\))?$", re.MULTILINE)
HASH_LINE = re.compile(r"^(\d+) (\w{16})$", re.MULTILINE)
BUILD_SECONDS = 900
FAMILIES = {"computing": generate, "cooperating": cooperation.generate}
# A simd build holds the fiber engine's code too.
ENGINES = {"simd": {"CUSHIM_FIBERS": "0"}, "fiber": {"CUSHIM_FIBERS": "1"}}


@dataclass
class Outcome:
    """What some kernels did in one setting, by seed."""

    environment: dict[str, str] = field(default_factory=dict)
    hashes: dict[int, str] = field(default_factory=dict)
    failures: dict[int, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Fault:
    kind: str  # shrinking keeps this the same
    detail: str


def execute(command: list[str], seconds: float, environment: dict[str, str]) -> tuple[str, str, str | None]:
    """Returns the output, the error output, and what went wrong if anything did."""
    try:
        done = subprocess.run(command, capture_output=True, timeout=seconds, check=False, env=os.environ | environment)
    except subprocess.TimeoutExpired as expired:
        return (expired.stdout or b"").decode(errors="replace"), "", f"no end after {seconds} s"
    output, errors = done.stdout.decode(errors="replace"), done.stderr.decode(errors="replace")
    last_lines = [line for line in errors.splitlines() if ": note: " not in line and line[:2] != "#$"][-6:]
    return output, errors, "\n    ".join([f"status {done.returncode}", *last_lines]) if done.returncode else None


def run_program(binary: Path, seeds: list[int], seconds: float, outcome: Outcome) -> None:
    """Starts the program again after each kernel that ends it."""
    while seeds:
        output, _, problem = execute([str(binary), str(seeds[0])], seconds, outcome.environment)
        outcome.hashes.update((int(seed), text) for seed, text in HASH_LINE.findall(output))
        seeds = [seed for seed in seeds if seed not in outcome.hashes]
        if seeds:
            outcome.failures[seeds.pop(0)] = f"fails to run: {problem or 'it printed nothing'}"


def build_and_run(compiler: list[str], kernels: list[Kernel], seconds: float, outcomes: list[Outcome]) -> list[str]:
    """Returns the reasons for running on fibers. Halves a batch that does not compile, to find the kernels at fault."""
    with tempfile.TemporaryDirectory(prefix="cushim-random-") as folder:
        source, binary = Path(folder, "kernels.cu"), Path(folder, "kernels")
        source.write_text(program(kernels))
        _, notes, problem = execute([*compiler, str(source), "-o", str(binary)], BUILD_SECONDS, {})
        if not problem:
            for outcome in outcomes:
                run_program(binary, [kernel.seed for kernel in kernels], seconds, outcome)
            return [reason for _, reason in FALLBACK_NOTE.findall(notes)]
    failures = outcomes[0].failures
    if len(kernels) == 1:
        failures[kernels[0].seed] = f"fails to compile: {problem}"
        return []
    halves = (kernels[: len(kernels) // 2], kernels[len(kernels) // 2 :])
    reasons = [reason for half in halves for reason in build_and_run(compiler, half, seconds, outcomes)]
    if not any(failures.get(kernel.seed, "").startswith("fails to compile") for kernel in kernels):
        failures[kernels[0].seed] = f"fails to compile, but only in company: {problem}"
    return reasons


def find_fault(kernel: Kernel, outcomes: dict[str, Outcome]) -> Fault | None:
    for name, outcome in outcomes.items():
        if failure := outcome.failures.get(kernel.seed):
            kind, detail = failure.split(": ", 1)
            return Fault(f"{name} {kind}", detail)
    hashes = {name: outcome.hashes[kernel.seed] for name, outcome in outcomes.items()}
    judge, expected = ("the host", kernel.answer()) if kernel.answer else list(hashes.items())[-1]
    if wrong := [name for name, printed in hashes.items() if printed != expected]:
        return Fault(f"{' and '.join(wrong)} against {judge}", f"{hashes[wrong[0]]}, not {expected}")
    return None


def compare(options: argparse.Namespace, kernels: list[Kernel]) -> tuple[dict[int, Fault], list[str]]:
    """Returns the faults by seed, and the reasons for running on fibers."""
    outcomes = {name: Outcome(environment) for name, environment in ENGINES.items()}
    compiler = [*options.cc, "-w", "--engine=simd", "--verbose"]
    fallbacks = build_and_run(compiler, kernels, options.timeout, list(outcomes.values()))
    if options.reference:
        outcomes["the reference"] = Outcome()
        build_and_run(options.reference, kernels, options.timeout, [outcomes["the reference"]])
    return {kernel.seed: fault for kernel in kernels if (fault := find_fault(kernel, outcomes))}, fallbacks


def shrink(options: argparse.Namespace, kernel: Kernel, fault: Fault) -> None:
    """Deletes each statement without which the fault remains."""
    for candidate in kernel.definition.descendants():
        candidate.deleted = True
        remaining = compare(options, [kernel])[0].get(kernel.seed)
        candidate.deleted = remaining is not None and remaining.kind == fault.kind


def check_batch(options: argparse.Namespace, seeds: range) -> tuple[int, list[str]]:
    """Reports the batch's faults, and returns their number and the reasons for running on fibers."""
    kernels = {seed: FAMILIES[options.family](seed) for seed in seeds}
    faults, fallbacks = compare(options, list(kernels.values()))
    for seed, fault in faults.items():
        if options.shrink:
            shrink(options, kernels[seed], fault)
        path = options.keep / f"kernel_{seed}.cu"
        options.keep.mkdir(parents=True, exist_ok=True)
        path.write_text(program([kernels[seed]]))
        print(f"{path}: seed {seed}: {fault.kind}: {fault.detail}", flush=True)
    print(f"seeds {seeds[0]}-{seeds[-1]}: {len(faults)} faulty, {len(fallbacks)} on fibers", flush=True)
    return len(faults), fallbacks


def seed_range(text: str) -> range:
    match = re.fullmatch(r"(\d+)(?:-(\d+))?", text)
    if not match or not (seeds := range(int(match[1]), int(match[2] or match[1]) + 1)):
        raise argparse.ArgumentTypeError(f"'{text}' is neither SEED nor FIRST-LAST")
    return seeds


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seeds", type=seed_range, help="SEED or FIRST-LAST")
    parser.add_argument("--family", choices=FAMILIES, default="computing", help="of kernels (default: computing)")
    parser.add_argument("--cc", type=shlex.split, default=["cushim-cc"], help="cushim-cc, with any options")
    parser.add_argument("--reference", type=shlex.split, help="another compiler to compare with")
    parser.add_argument("--batch", type=positive, default=50, help="kernels in a program (default: 50)")
    parser.add_argument("-j", "--jobs", type=positive, default=1, help="programs at a time")
    parser.add_argument("--timeout", type=positive, default=30, help="seconds that a program may run (default: 30)")
    parser.add_argument("--keep", type=Path, default=Path(), help="the folder for faulty kernels' sources")
    parser.add_argument("--shrink", action="store_true", help="delete the statements that a fault does not need")
    parser.add_argument("--max-fallbacks", type=int, metavar="N", help="fail if more kernels than this run on fibers")
    parser.add_argument("--print", action="store_true", help="only print the program")
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    seeds: range = options.seeds
    if options.print:
        print(program([FAMILIES[options.family](seed) for seed in seeds]), end="")
        return 0
    batches = [seeds[start : start + options.batch] for start in range(0, len(seeds), options.batch)]
    with ThreadPoolExecutor(options.jobs) as pool:
        results = list(pool.map(lambda batch: check_batch(options, batch), batches))
    faults = sum(count for count, _ in results)
    reasons = Counter(reason for _, batch_reasons in results for reason in batch_reasons)
    print(f"{len(seeds)} kernels: {faults} faulty, {reasons.total()} on fibers")
    for reason, count in reasons.most_common():
        print(f"{count:6} {reason}")
    return int(faults > 0 or (options.max_fallbacks is not None and reasons.total() > options.max_fallbacks))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except OSError as error:
        sys.exit(f"compare.py: {error}")
