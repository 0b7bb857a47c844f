"""What the tests of cross-checking share: building their programs, and running cushim on them."""

import functools
import json
import os
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from harness import COMMAND_SECONDS
from harness import ENGINES as ENGINES
from harness import SCRATCH as SCRATCH
from harness import Result as Result

HERE = Path(__file__).resolve().parent
TWIN_ENGINES = [engine for engine in ENGINES if engine != "portable"]

Report = dict[str, Any]


def run(*words: str | Path, **settings: str) -> Result:
    environment = os.environ | settings
    return subprocess.run(words, cwd=HERE, env=environment, capture_output=True, text=True, timeout=COMMAND_SECONDS)


@functools.cache
def program(name: str, engine: str, *libraries: str) -> Path:
    path = SCRATCH / f"{name}-{engine}"
    side = ["--backend=cuda"] if engine == "cuda" else ["--backend=emu", f"--engine={engine}"]
    built = run("cushim-cc", *side, "-O2", "--extended-lambda", f"{name}.cu", *libraries, "-o", path)
    assert built.returncode == 0, built.stderr
    return path


@functools.cache
def trace(name: str, engine: str, *arguments: str) -> Path:
    path = SCRATCH / f"{'-'.join([name, engine, *arguments])}.trace"
    recorded = run("cushim", "record", "-o", path, "--", program(name, engine), *arguments)
    assert recorded.returncode == 0, recorded.stderr
    return path


def verify(recorded: Path, built: Path, *options: str, arguments: Sequence[str] = (), **settings: str) -> Report:
    result = run("cushim", "verify", "--json", *options, recorded, "--", built, *arguments, **settings)
    report: Report = json.loads(result.stdout or "{}")
    assert "findings" in report and "error" not in report, result.stderr
    report["errors"] = [finding for finding in report["findings"] if finding["fails"]]
    causes = {error["cause"] for error in report["errors"]}
    assert bool(report["differ"]) == bool(causes - {"uncompared", "status"}), result.stdout
    assert result.returncode == (2 if causes == {"uncompared"} else bool(causes)), result.stdout
    return report


def line(name: str, marker: str) -> str:
    """Where the source has this comment."""
    lines = (HERE / f"{name}.cu").read_text().split("\n")
    return next(f"{name}.cu:{n}" for n, text in enumerate(lines, 1) if text.endswith(f"// {marker}"))
