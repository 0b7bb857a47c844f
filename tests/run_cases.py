#!/usr/bin/env python3
"""Build each case on each engine, and hold its output against what a GPU printed. Reports in TAP.

A case is NAME.cu beside NAME.expected. In it, a line `// flags: ...` adds compiler options, and
`// engines: ...` names the only engines that can run it. Folders named `parts` hold no cases.
"""

import argparse
import difflib
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

BUILD_SECONDS = 300
RUN_SECONDS = 120
SHOWN_LINES = 20
PORTABLE_REFUSAL = re.compile(r"the portable engine lacks .*")


@dataclass(frozen=True)
class Trial:
    source: Path
    engine: str


@dataclass(frozen=True)
class Verdict:
    fault: str = ""
    skipped_for: str = ""


def directive(source: Path, name: str) -> list[str]:
    match = re.search(rf"^// {name}:(.*)$", source.read_text("latin-1"), re.MULTILINE)
    return shlex.split(match[1]) if match else []


def find_trials(paths: list[Path], engines: list[str]) -> list[Trial]:
    files = (file for path in paths for file in (sorted(path.rglob("*.cu")) if path.is_dir() else [path]))
    sources = [file.resolve() for file in files if file.parent.name != "parts"]
    return [
        Trial(source, engine)
        for source in sources
        for engine in engines
        if engine in (directive(source, "engines") or engines)
    ]


def execute(command: list[str], folder: Path, seconds: int) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command,
        cwd=folder,
        timeout=seconds,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="latin-1",
        check=False,
    )


def judge_build(trial: Trial, errors: str) -> Verdict:
    refusal = PORTABLE_REFUSAL.search(errors) if trial.engine == "portable" else None
    return Verdict(skipped_for=refusal[0]) if refusal else Verdict(f"does not build\n{errors}")


def judge_run(trial: Trial, result: subprocess.CompletedProcess[str]) -> Verdict:
    if result.returncode != 0:
        return Verdict(f"exit status {result.returncode}\n{result.stderr}")
    expected = trial.source.with_suffix(".expected").read_text("latin-1")
    lines = difflib.unified_diff(expected.split("\n"), result.stdout.split("\n"), "gpu", "got", n=0, lineterm="")
    return Verdict("\n".join(lines))


def attempt(trial: Trial, compiler: list[str]) -> Verdict:
    source = trial.source
    if set(directive(source, "flags")) & set(os.environ.get("MISSING_LIBRARIES", "").split()):
        return Verdict(skipped_for="configure found no host library for it")
    with tempfile.TemporaryDirectory() as scratch:
        program = os.path.join(scratch, source.stem)
        options = [f"--engine={trial.engine}", "-arch=sm_90", source.name, *directive(source, "flags"), "-o", program]
        try:
            build = execute(compiler + options, source.parent, BUILD_SECONDS)
            if build.returncode != 0:
                return judge_build(trial, build.stderr)
            return judge_run(trial, execute([program], source.parent, RUN_SECONDS))
        except (OSError, subprocess.TimeoutExpired) as error:
            return Verdict(str(error))


def report(number: int, trial: Trial, verdict: Verdict) -> None:
    line = f"ok {number} {trial.source.parent.name}/{trial.source.stem} on {trial.engine}"
    if verdict.skipped_for:
        line += f" # SKIP {verdict.skipped_for}"
    if verdict.fault:
        line = "\n# ".join([f"not {line}", *verdict.fault.strip().split("\n")[:SHOWN_LINES]])
    print(line, flush=True)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paths", nargs="*", type=Path, default=[Path(__file__).parent / "cases"])
    parser.add_argument("--cc", default="cushim-cc", help="the compiler, with any options")
    parser.add_argument("--engines", default=os.environ.get("ENGINES", "simd fiber portable"))
    parser.add_argument("--jobs", "-j", type=int, default=len(os.sched_getaffinity(0)))
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    compiler = shlex.split(options.cc)
    if "/" in compiler[0]:
        compiler[0] = os.path.abspath(compiler[0])
    trials = find_trials(options.paths, options.engines.split())
    print(f"1..{len(trials)}", flush=True)
    failed = False
    with ThreadPoolExecutor(options.jobs) as pool:
        verdicts = pool.map(lambda trial: attempt(trial, compiler), trials)
        for index, verdict in enumerate(verdicts):
            report(index + 1, trials[index], verdict)
            failed |= bool(verdict.fault)
    return 1 if failed or not trials else 0


if __name__ == "__main__":
    sys.exit(main())
