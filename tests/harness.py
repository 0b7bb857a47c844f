"""Runs the Python tests, and reports in TAP. Each test gets an empty folder, and they run side by side.

A script registers its tests with `test` and ends with `main()`. Each folder of scripts has a link to this file.
"""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import traceback
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

PROJECT = next(folder for folder in Path(__file__).resolve().parents if (folder / "configure.ac").exists())
COMMAND_SECONDS = 600
CPUS = len(os.sched_getaffinity(0))
BACKENDS = os.environ.get("BACKENDS", "emu").split()
ENGINES = os.environ.get("ENGINES", "simd fiber portable").split()
# One engine for each way of reading a source: through clang's overlay, and from copies.
SOURCE_READERS = [engine for engine in ENGINES if engine != "simd"]
FRONTENDS = os.environ.get("FRONTENDS", "nvcc clang").split()
# The options of cushim-cc, such as -lcublas, for which configure found no library.
MISSING_LIBRARIES = set(os.environ.get("MISSING_LIBRARIES", "").split())

_scratch = tempfile.TemporaryDirectory(prefix="cushim-tests-")
SCRATCH = Path(_scratch.name)  # for what a script's tests share
# make gives the build's own cache. A run by hand leaves the user's alone too.
os.environ.setdefault("CUSHIM_CACHE", str(SCRATCH / "cache"))
os.environ.setdefault("CUSHIM_VERIFY_IR", "1")
# Every build with LLVM has clang. A test that wants nvcc says so, with `use_frontend`.
os.environ.setdefault("CUSHIM_FRONTEND", "clang")

Result = subprocess.CompletedProcess[str]


class SkipError(Exception):
    """The test cannot run in this configuration."""


class KnownFaultError(Exception):
    """An expected failure. The test has made sure that the fault is still there, and is the listed one."""


def require(condition: object, reason: str) -> None:
    if not condition:
        raise SkipError(reason)


class Folder:
    """Where one test works. Its commands get a temporary folder of their own, which they must leave empty."""

    def __init__(self, root: Path) -> None:
        self.path = root / "work"
        self.temporary = root / "tmp"
        self.path.mkdir()
        self.temporary.mkdir()
        self.environment = {**os.environ, "TMPDIR": str(self.temporary), "LC_ALL": "C"}
        for name in ("MAKEFLAGS", "MAKELEVEL", "CC", "CXX"):
            self.environment.pop(name, None)

    def use_frontend(self, name: str) -> None:
        require(name in FRONTENDS, f"configure found no {name}")
        self.environment["CUSHIM_FRONTEND"] = name

    def write(self, name: str, content: str | bytes) -> None:
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)

    def read(self, name: str) -> str:
        return (self.path / name).read_text()

    def files(self) -> list[str]:
        return sorted(path.name for path in self.path.iterdir())

    def attempt(self, *command: str, cwd: Path | None = None) -> Result:
        return subprocess.run(
            command,
            cwd=cwd or self.path,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="backslashreplace",
            timeout=COMMAND_SECONDS,
            check=False,
        )

    def run(self, *command: str, cwd: Path | None = None) -> Result:
        result = self.attempt(*command, cwd=cwd)
        assert result.returncode == 0, f"{command} gave status {result.returncode}\n{result.stdout}{result.stderr}"
        return result

    def prints(self, expected: str, *command: str) -> Result:
        result = self.run(*command)
        assert result.stdout == expected, f"{command} printed {result.stdout!r}, not {expected!r}"
        return result

    def refuses(self, message: str, *command: str) -> Result:
        result = self.attempt(*command)
        assert result.returncode > 0, f"{command} gave status {result.returncode}"
        assert message in result.stderr, f"{command} said {result.stderr!r}, without {message!r}"
        return result


@contextmanager
def sccache_server(folder: Folder) -> Iterator[None]:
    """One of the test's own. Meson uses sccache unasked, and the user's server would outlive the test's TMPDIR."""
    if not shutil.which("sccache"):
        yield
        return
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    folder.write("sccache.toml", "server_startup_timeout_ms = 120000\n")
    folder.environment |= {
        "SCCACHE_CONF": str(folder.path / "sccache.toml"),
        "SCCACHE_DIR": str(folder.path / "sccache"),
        "SCCACHE_SERVER_PORT": str(port),
    }
    folder.run("sccache", "--start-server")
    try:
        yield
    finally:
        folder.run("sccache", "--stop-server")


Test = Callable[[Folder], None]
tests: dict[str, Test] = {}


def test(function: Test, name: str = "") -> Test:
    name = name or function.__name__.replace("_", " ")
    assert name not in tests, f"two tests are named {name}"
    tests[name] = function
    return function


def test_each_frontend(function: Test, name: str = "") -> Test:
    def with_nvcc(folder: Folder) -> None:
        folder.use_frontend("nvcc")
        function(folder)

    name = name or function.__name__.replace("_", " ")
    test(with_nvcc, f"{name} with nvcc")
    return test(function, name)


def verdict(number: int, name: str) -> tuple[bool, str]:
    """Whether the test failed, and its report."""
    line = f"ok {number} {name}"
    with tempfile.TemporaryDirectory() as root:
        folder = Folder(Path(root))
        try:
            tests[name](folder)
            litter = [path.name for path in folder.temporary.iterdir()]
            assert not litter, f"left {litter} in TMPDIR"
        except SkipError as reason:
            return False, f"{line} # SKIP {reason}"
        except KnownFaultError as reason:
            return False, f"not {line} # TODO {reason}"
        except Exception:
            return True, "\n# ".join([f"not {line}", *traceback.format_exc().splitlines()])
    return False, line


def chosen_by(word: str) -> list[str]:
    """The test of that name, or else those whose names hold it. A space and an underscore are alike."""
    word = word.replace("_", " ")
    holders = [name for name in tests if word in name.replace("_", " ")]
    if not holders:
        sys.exit(f"{sys.argv[0]}: no test's name holds '{word}'" if word else f"{sys.argv[0]}: no test is chosen")
    return [name for name in holders if len(name) == len(word)] or holders


def main(words: Sequence[str] = sys.argv[1:], jobs: int = CPUS) -> None:
    """Runs the tests that the words choose, or all, and exits with 1 if one fails."""
    wanted = {name for word in words or [""] for name in chosen_by(word)}
    chosen = [name for name in tests if name in wanted]
    print(f"1..{len(chosen)}", flush=True)
    any_failed = False
    with ThreadPoolExecutor(jobs) as pool:
        for failed, report in pool.map(verdict, range(1, len(chosen) + 1), chosen):
            print(report, flush=True)
            any_failed |= failed
    sys.exit(int(any_failed))
