#!/usr/bin/env python3
"""Runs seeded random kernels on the simd and fiber engines and under --check, and reports each that fails.

The engines must agree with each other, and with the host, since they share the scalar passes. Kernels of the family
`computing` cover the language, and the host's C++ compiler gives their answer, through the portable engine. Those of
`cooperating` are small, take locks, wait for flags and call warp functions, and oracle.py works out their answer.
Those of `layouts` are like the first, and dwell on local arrays, records and loops that warps take in turns.
Those of `calling` are too, with statements in recursions and behind pointers.
Those of `teams` add named barriers and mbarriers.
Those of `tiles` dwell on the accesses of fragments.
No kernel's result is open, so --check may raise only the alarms that are listed here.

Exits with 0 if all pass, and with 1 if one differs, crashes, hangs, raises an alarm or does not compile.
"""

import argparse
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

import calls
import cooperation
import layouts
import tiles
from harness import SCRATCH
from kernel import Kernel, generate, program

FALLBACK_NOTE = re.compile(r"note: kernel \S*kernel_(\d+).* runs on fibers: (.*?)(?: \(\S+:\d+\))?$", re.MULTILINE)
FALLBACK_WARNING = re.compile(r"run on fibers, in kernel \S*kernel_(\d+)")
FINDING = re.compile(r"^\S+:\d+: (?:error|warning): ([a-z-]+): (.*\n.*)(?s:.*?) in kernel_(\d+)", re.MULTILINE)
# What --check reports in kernels that a GPU runs well: each kind, and words of the lines that raise it.
KNOWN_ALARMS = [
    ("barrier-divergence", "UNALIGNED_BARRIER"),  # threads may pass barrier.sync at different sites
    ("barrier-divergence", "else { __syncthreads();"),  # warps at different sites, which CUDA does not promise
    ("race", "baton"),  # a volatile word that is its own flag
]
HASH_LINE = re.compile(r"^(\d+) (\w{16})$", re.MULTILINE)
BUILD_SECONDS = 900
FAMILIES = {
    "computing": generate,
    "cooperating": cooperation.generate,
    "calling": calls.generate,
    "layouts": layouts.generate,
    "tiles": tiles.generate,
    "teams": cooperation.generate_teams,
}
# A simd build holds the fiber engine's code too.
ENGINES = {"simd": {"CUSHIM_FIBERS": "0", "CUSHIM_WARN_FIBERS": "1"}, "fiber": {"CUSHIM_FIBERS": "1"}}


@dataclass(frozen=True)
class Fault:
    kind: str  # shrinking keeps this the same
    detail: str


@dataclass
class Outcome:
    """What some kernels did in one setting, by seed."""

    environment: dict[str, str] = field(default_factory=dict)
    hashes: dict[int, str] = field(default_factory=dict)
    failures: dict[int, Fault] = field(default_factory=dict)
    fallbacks: dict[int, str] = field(default_factory=dict)  # why it ran on fibers
    alarms: set[int] = field(default_factory=set)  # known ones only


def execute(command: list[str], seconds: float, environment: dict[str, str]) -> tuple[str, str, str | None]:
    """Returns the output, the error output, and what went wrong if anything did."""
    try:
        done = subprocess.run(command, capture_output=True, timeout=seconds, check=False, env=os.environ | environment)
    except subprocess.TimeoutExpired as expired:
        return (expired.stdout or b"").decode(errors="replace"), "", f"no end after {seconds} s"
    output, errors = done.stdout.decode(errors="replace"), done.stderr.decode(errors="replace")
    last_lines = [line for line in errors.splitlines() if ": note: " not in line and line[:2] != "#$"][-6:]
    return output, errors, "\n    ".join([f"status {done.returncode}", *last_lines]) if done.returncode else None


def run_program(binary: Path, seeds: list[int], seconds: float, outcome: Outcome, notes: str) -> None:
    """Starts the program again after each kernel that ends it."""
    reasons = dict(FALLBACK_NOTE.findall(notes))
    while seeds:
        output, errors, problem = execute([str(binary), str(seeds[0])], seconds, outcome.environment)
        outcome.hashes.update((int(seed), text) for seed, text in HASH_LINE.findall(output))
        for seed in FALLBACK_WARNING.findall(errors):
            outcome.fallbacks[int(seed)] = reasons.get(seed, "no version fits its launch")
        findings = FINDING.findall(errors)
        for kind, text, seed in findings:
            if any(kind == known and words in text for known, words in KNOWN_ALARMS):
                outcome.alarms.add(int(seed))
            else:
                outcome.failures[int(seed)] = Fault(f"finds {kind}", text)
        last, seeds = seeds[-1], [seed for seed in seeds if seed not in outcome.hashes]
        if seeds or (problem and not findings):
            outcome.failures[seeds.pop(0) if seeds else last] = Fault("fails to run", problem or "it printed nothing")


def build_and_run(compiler: list[str], kernels: list[Kernel], seconds: float, outcomes: list[Outcome]) -> None:
    """Halves a batch that does not compile, to find the kernels at fault."""
    if not kernels:
        return
    with tempfile.TemporaryDirectory(dir=SCRATCH) as folder:
        source, binary = Path(folder, "kernels.cu"), Path(folder, "kernels")
        source.write_text(program(kernels))
        _, notes, problem = execute([*compiler, "-w", str(source), "-o", str(binary)], BUILD_SECONDS, {})
        if not problem:
            for outcome in outcomes:
                run_program(binary, [kernel.seed for kernel in kernels], seconds, outcome, notes)
            return
    failures = outcomes[0].failures
    if len(kernels) == 1:
        failures[kernels[0].seed] = Fault("fails to compile", problem)
        return
    for half in kernels[: len(kernels) // 2], kernels[len(kernels) // 2 :]:
        build_and_run(compiler, half, seconds, outcomes)
    if not any(kernel.seed in failures and failures[kernel.seed].kind == "fails to compile" for kernel in kernels):
        failures[kernels[0].seed] = Fault("fails to compile, but only in company", problem)


def find_fault(kernel: Kernel, outcomes: dict[str, Outcome]) -> Fault | None:
    for name, outcome in outcomes.items():
        if failure := outcome.failures.get(kernel.seed):
            return Fault(f"{name} {failure.kind}", failure.detail)
    hashes = {name: each.hashes[kernel.seed] for name, each in outcomes.items() if kernel.seed in each.hashes}
    if kernel.answer:
        hashes["the host"] = kernel.answer()
    pairs = [("simd", "fiber"), ("unfused" if "unfused" in hashes else "fiber", "the host"), ("--check", "fiber")]
    for name, judge in pairs + [("fiber", "the reference")] * ("the reference" in hashes):
        if hashes[name] != hashes[judge]:
            return Fault(f"{name} against {judge}", f"{hashes[name]}, not {hashes[judge]}")
    return None


def compare(options: argparse.Namespace, kernels: list[Kernel]) -> Outcome:
    """Returns the faults, the fallbacks and the known alarms of all settings."""
    outcomes = {name: Outcome(environment) for name, environment in ENGINES.items()}
    build_and_run([*options.cc, "--engine=simd", "--verbose"], kernels, options.timeout, list(outcomes.values()))

    def add(name: str, compiler: list[str], chosen: list[Kernel]) -> dict[int, str]:
        outcomes[name] = Outcome()
        build_and_run(compiler, chosen, options.timeout, [outcomes[name]])
        return outcomes[name].hashes

    unanswered = [kernel for kernel in kernels if not kernel.answer]
    host, ours = add("the host", [*options.cc[:1], "--engine=portable"], unanswered), outcomes["fiber"].hashes
    # The host fuses no multiplication with an addition, so a kernel that differs gets a build that fuses none either.
    differing = [kernel for kernel in unanswered if ours.get(kernel.seed) != host.get(kernel.seed)]
    add("unfused", [*options.cc, "--engine=fiber", "-fmad=false"], differing)
    add("--check", [*options.cc, "--engine=fiber", "--check"], kernels)
    if options.reference:
        add("the reference", options.reference, kernels)
    faults = {kernel.seed: fault for kernel in kernels if (fault := find_fault(kernel, outcomes))}
    return Outcome(failures=faults, fallbacks=outcomes["simd"].fallbacks, alarms=outcomes["--check"].alarms)


def shrink(options: argparse.Namespace, kernel: Kernel, fault: Fault) -> None:
    """Deletes each statement without which the fault remains."""
    for candidate in kernel.definition.descendants():
        candidate.deleted = True
        remaining = compare(options, [kernel]).failures.get(kernel.seed)
        candidate.deleted = remaining is not None and remaining.kind == fault.kind


def check_batch(options: argparse.Namespace, seeds: range) -> Outcome:
    kernels = {seed: FAMILIES[options.family](seed) for seed in seeds}
    outcome = compare(options, list(kernels.values()))
    for seed, fault in outcome.failures.items():
        if options.shrink:
            shrink(options, kernels[seed], fault)
        path = options.keep / f"kernel_{seed}.cu"
        options.keep.mkdir(parents=True, exist_ok=True)
        path.write_text(program([kernels[seed]]))
        print(f"{path}: seed {seed}: {fault.kind}: {fault.detail}", flush=True)
    print(f"seeds {seeds[0]}-{seeds[-1]}: {len(outcome.failures)} faulty", flush=True)
    return outcome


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
    parser.add_argument("--on-fibers", type=int, nargs="*", metavar="SEED", help="fail unless just these run on fibers")
    parser.add_argument("--alarms", type=int, nargs="*", metavar="SEED", help="likewise, for known alarms")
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
    faults = sum(len(each.failures) for each in results)
    fallbacks = {seed: reason for each in results for seed, reason in each.fallbacks.items()}
    alarms = sorted(seed for each in results for seed in each.alarms)
    print(f"{len(seeds)} kernels: {faults} faulty, {len(fallbacks)} on fibers; known alarms in {alarms}")
    for seed, reason in fallbacks.items():
        print(f"seed {seed} runs on fibers: {reason}")
    lists = ((options.on_fibers, sorted(fallbacks)), (options.alarms, alarms))
    return int(faults > 0 or any(listed is not None and sorted(listed) != found for listed, found in lists))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except OSError as error:
        sys.exit(f"compare.py: {error}")
