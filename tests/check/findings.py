#!/usr/bin/env python3
"""--check reports each planted bug at its line and nothing else, on both engines, and obeys its settings."""

import json
import re

from harness import Folder, Result, main, test
from marks import HERE, build, comments, line_of

FINDING_STATUS = 66
FINDING = re.compile(r"^\S+?:(\d+): ((?:error|warning): [a-z-]+): ", re.MULTILINE)
OTHER_ACCESS = re.compile(r"^\S+?:(\d+): note: that (?:read|write), ", re.MULTILINE)


def findings(result: Result) -> list[tuple[int, str]]:
    return sorted((int(line), finding) for line, finding in FINDING.findall(result.stderr))


def blamed_lines(result: Result) -> set[tuple[int, str]]:
    """A race is reported at whichever access ran second, with a note on the first."""
    return {*findings(result), *((int(line), "error: race") for line in OTHER_ACCESS.findall(result.stderr))}


def marked_findings(name: str) -> list[tuple[int, str]]:
    return [(line, text) for line, text in comments(name).items() if text.startswith(("error: ", "warning: "))]


def run_on_both_engines(folder: Folder, name: str) -> Result:
    """Returns the run on fibers, once simd has run every kernel and found the same."""
    build(folder, name, "--check", "--engine=simd", "-arch=sm_90")
    on_fibers = folder.attempt("env", "CUSHIM_FIBERS=1", "./program")
    on_simd = folder.attempt("env", "CUSHIM_WARN_FIBERS=1", "./program")
    assert "on fibers" not in on_simd.stderr, on_simd.stderr
    assert blamed_lines(on_simd) == blamed_lines(on_fibers), f"{on_simd.stderr}\n{on_fibers.stderr}"
    assert on_simd.returncode == on_fibers.returncode
    return on_fibers


def run_marked(folder: Folder, name: str) -> Result:
    result = run_on_both_engines(folder, name)
    assert findings(result) == marked_findings(name), f"{marked_findings(name)}\n{result.stderr}"
    assert result.returncode == FINDING_STATUS
    return result


def add_defect(name: str) -> None:
    """Its first line is `// defect: KIND`. That kind must be reported at a marked line, with at most one other."""

    def judge(folder: Folder) -> None:
        kind = (HERE / name).read_text().split("\n")[0].removeprefix("// defect: ")
        result = run_on_both_engines(folder, name)
        errors = [(line, finding) for line, finding in findings(result) if finding.startswith("error")]
        if kind == "none":
            assert not errors and result.returncode == 0, result.stderr
            return
        marked = [line for line, text in comments(name).items() if text.startswith("<-- here")]
        assert any((line, f"error: {kind}") in errors for line in marked), result.stderr
        assert len({finding for _, finding in errors}) <= 2, result.stderr
        assert result.returncode == FINDING_STATUS

    test(judge, name)


@test
def bad_pointers_and_masks(folder: Folder) -> None:
    assert run_marked(folder, "pointers.cu").stdout == "cudaSuccess\n"


@test
def streams_events_and_fences(folder: Folder) -> None:
    run_marked(folder, "ordering.cu")


@test
def heap_padding_and_shuffles(folder: Folder) -> None:
    report = run_marked(folder, "values.cu").stderr
    assert "in use_heap(int*)" in report, report
    assert "a value from __shared__ 'bins' is used" in report, report
    for allocation in ("wide", "heap"):
        assert f"values.cu:{line_of('values.cu', allocation)}: note: allocated here" in report, report


@test
def lanes_that_act_together(folder: Folder) -> None:
    # An invalid source reads as zeros, and the valid lanes of the same copy go ahead.
    assert run_marked(folder, "lockstep.cu").stdout == "cudaSuccess 6 0 3\n"
    assert folder.attempt("./program").stdout == "cudaSuccess 6 0 3\n"


@test
def lanes_run_apart_by_default(folder: Folder) -> None:
    build(folder, "apart.cu", "--check")
    assert findings(folder.attempt("./program")) == marked_findings("apart.cu")


@test
def a_library_still_faults_on_host_memory(folder: Folder) -> None:
    build(folder, "library.cu", "--check", "-lcurand")
    folder.prints("cudaSuccess\ncudaErrorIllegalAddress\n", "./program")


def check_suppressions(folder: Folder, race: int) -> None:
    folder.environment["CUSHIM_SUPPRESSIONS"] = "meant"
    folder.refuses("cannot read meant", "./program")
    for text in ("race", "races:draw", "race:"):
        folder.write("meant", f"# A comment\n{text}\n")
        assert folder.refuses("meant:2: error: a suppression is KIND:PATTERN", "./program").returncode == 2
    for text in ("leak:sign", f"race:tickets.cu:{race + 1}"):
        folder.write("meant", text)
        assert findings(folder.attempt("./program")) == marked_findings("tickets.cu"), text
    for pattern in ("sign", "dr*", "tickets.cu", f"tickets.cu:{race}"):
        folder.write("meant", f"\ufeff# A comment\r\n\r\n race: {pattern} # meant\r\n")
        # The leak remains, but a warning fails nothing.
        assert [finding for _, finding in findings(folder.run("./program"))] == ["warning: leak"], pattern
    del folder.environment["CUSHIM_SUPPRESSIONS"]


def check_sarif(folder: Folder) -> None:
    folder.attempt("env", "CUSHIM_SARIF=findings.sarif", "./program")
    log = json.loads(folder.read("findings.sarif"))
    assert log["version"] == "2.1.0"
    listed = []
    for result in log["runs"][0]["results"]:
        place = result["locations"][0]["physicalLocation"]
        assert place["artifactLocation"]["uri"] == "tickets.cu", place
        listed.append((place["region"]["startLine"], f"{result['level']}: {result['ruleId']}"))
    assert listed == marked_findings("tickets.cu"), listed


def check_seeds(folder: Folder) -> None:
    first, again, other = (folder.attempt("env", f"CUSHIM_SEED={seed}", "./program") for seed in (1, 1, 2))
    assert (first.stdout, first.stderr) == (again.stdout, again.stderr)
    assert first.stdout != other.stdout
    assert findings(first) == findings(other) == marked_findings("tickets.cu")


@test
def suppressions_sarif_and_seeds(folder: Folder) -> None:
    run_marked(folder, "tickets.cu")
    build(folder, "tickets.cu", "--check")
    check_suppressions(folder, line_of("tickets.cu", "error: race"))
    check_sarif(folder)
    check_seeds(folder)


@test
def the_portable_engine_refuses(folder: Folder) -> None:
    folder.write("empty.cu", "int main() {}\n")
    for option in ("--check", "--coverage"):
        folder.refuses(f"the portable engine lacks {option}", "cushim-cc", "--engine=portable", option, "empty.cu")


if __name__ == "__main__":
    for defect in sorted(HERE.glob("defects/*.cu")):
        add_defect(f"defects/{defect.name}")
    main()
