"""Runs the commands that the README and docs/ show, and follows their links, as docs/reference/testing.md says."""

import contextlib
import functools
import os
import re
import shutil
import subprocess
from pathlib import Path

from chart import chart
from harness import BACKENDS, ENGINES, Folder, SkipError, main, sccache_server, test
from jobs import run_job
from markdown import Block, Page

HERE = Path(__file__).resolve().parent
PROJECT = HERE.parent.parent
BUILD = Path.cwd()
PAGES = [
    Page(path) for path in [PROJECT / "README.md", PROJECT / "CONTRIBUTING.md", *sorted(PROJECT.glob("docs/**/*.md"))]
]

COMMAND_LANGUAGES = {"sh", "console", "yaml"}
OTHER_LANGUAGES = {"text", "cuda", "c", "cpp", "cmake", "make", "json", "llvm"}
NEVER_AT_HAND = {
    "checkout": "a checkout of its own to build, install or test",
    "download": "another project's sources",
    "minutes": "minutes of an idle machine",
}
# Ranks talk over shared memory and loopback alone, also as root in a container.
MPI_SETTINGS = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_btl_vader_single_copy_mechanism": "none",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_MCA_plm": "isolated",
    "OMPI_MCA_mpi_yield_when_idle": "1",
}
SEPARATOR = "\x1e"


@functools.cache
def output_of(*command: str) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


@functools.cache
def is_at_hand(need: str) -> bool:
    if need == "gpu":
        return re.search(r"^cuda:0", output_of("cushim", "info"), re.MULTILINE) is not None
    if need == "cccl":
        return "\nCCCL " in output_of("cushim", "info")
    if need == "ptrace":
        return subprocess.run(["gdb", "-batch", "-ex=run", "true"], capture_output=True).returncode == 0
    known = {"llvm": "simd" in ENGINES, "nvcc": "cuda" in BACKENDS} | dict.fromkeys(NEVER_AT_HAND, False)
    return known.get(need, shutil.which(need) is not None)


def lack_of(block: Block) -> str:
    return next((NEVER_AT_HAND.get(need, need) for need in block.needs if not is_at_hand(need)), "")


def exchanges(block: Block) -> list[tuple[str, str]]:
    """A console block's commands, each with the output shown for it."""
    return re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", block.body, re.MULTILINE)


def matches(shown: str, output: str) -> bool:
    lines = (
        r"(?:.*\n)*?" if line == "..." else ".*".join(map(re.escape, line.split("..."))) + "\n"
        for line in shown.splitlines()
    )
    return re.fullmatch("".join(lines), output) is not None


def run_console(folder: Folder, block: Block) -> None:
    # One shell runs them all, so that settings last. The marks carry each status, and leave it for `echo $?`.
    script = f'exec 2>&1; mark() {{ set -- $?; echo "{SEPARATOR}$1"; return $1; }}\n'
    script += "".join(f"{command}\nmark\n" for command, _ in exchanges(block))
    results = re.findall(rf"(.*?){SEPARATOR}(\d+)\n", folder.attempt("bash", "-c", script).stdout, re.DOTALL)
    for (command, shown), (output, status) in zip(exchanges(block), results, strict=True):
        output = re.sub(r"(?m)^cushim: warning: still lowering .*\n", "", output)  # only a busy machine says that
        assert matches(shown, output), f"line {block.line}: `{command}` printed\n{output}"
        assert shown or status == "0", f"line {block.line}: `{command}` gave status {status}"


def furnish(folder: Folder) -> None:
    shutil.copytree(HERE / "files", folder.path, dirs_exist_ok=True, copy_function=shutil.copyfile)
    folder.path.chmod(0o700)  # a release's sources may be read-only
    os.symlink(PROJECT / "tests", folder.path / "tests")
    os.symlink(BUILD / "kernels", folder.path / "kernels")
    # The build stands in for an installation.
    places = f"libdir={BUILD}/lib\nincludedir={PROJECT}/runtime\n"
    folder.write(
        "cushim.pc", places + re.sub(r"(?m)^(lib|include)dir=.*", "", (BUILD / "runtime/cushim.pc").read_text())
    )
    # The manual holds for the front end that a user gets.
    del folder.environment["CUSHIM_FRONTEND"]
    folder.environment |= {"PKG_CONFIG_PATH": str(folder.path)} | MPI_SETTINGS


def run_page(page: Page, folder: Folder) -> None:
    furnish(folder)
    needs_server = any("meson" in block.body or "sccache" in block.body for block in page.blocks)
    with sccache_server(folder) if needs_server else contextlib.nullcontext():
        for block in page.blocks:
            if block.file:
                folder.write(block.file, block.body)
            elif block.language == "sh" and not lack_of(block):
                folder.run("bash", "-e", "-o", "pipefail", "-c", block.body)
            elif block.language == "console" and not lack_of(block):
                run_console(folder, block)
            elif block.language == "yaml" and not lack_of(block):
                run_job(folder, block.body, BUILD)


def skip(folder: Folder, script: str, lack: str) -> None:
    folder.run("bash", "-n", "-c", script)
    raise SkipError(f"needs {lack}")


def add_tests(page: Page) -> None:
    name = page.path.relative_to(PROJECT)
    blocks = [block for block in page.blocks if block.language in COMMAND_LANGUAGES and not block.file]
    if not all(map(lack_of, blocks)):
        test(functools.partial(run_page, page), f"the commands of {name}")
    for block in filter(lack_of, blocks):
        script = block.body if block.language == "sh" else "\n".join(command for command, _ in exchanges(block))
        test(functools.partial(skip, script=script, lack=lack_of(block)), f"the commands at {name}:{block.line}")


@test
def no_command_hides_from_this_test(_: Folder) -> None:
    command = re.compile(r"^\s*(\$ |\./|(cushim|cushim-cc|nvcc|make|cmake) )", re.MULTILINE)
    for page in PAGES:
        assert not re.search(r"```|~~~|\n\n {4}", page.prose), f"{page.path} has code outside a plain fence"
        for block in page.blocks:
            place = f"{page.path}:{block.line}"
            assert block.language in COMMAND_LANGUAGES | OTHER_LANGUAGES, f"{place}: name the block's language"
            assert block.language != "console" or block.body.startswith("$ "), f"{place}: start with a command"
            assert block.language != "text" or not command.search(block.body), f"{place}: use an sh or console block"


@test
def commands_within_sentences_name_what_exists(_: Folder) -> None:
    usage = output_of("cushim", "--help")
    table = (PROJECT / "tools/cc/options.def").read_text()
    options = set(re.findall(r"--([\w-]+)", usage) + re.findall(r'\("([\w-]+)"', table))
    targets = " ".join(re.findall(r"^([\w -]+):", (BUILD / "Makefile").read_text(), re.MULTILINE)).split()
    for page in PAGES:
        for span in page.spans():
            place = f"{page.path}: `{span}`"
            if match := re.match(r"cushim ([a-z]+)", span):
                assert f"  {match[0]}" in usage, f"{place} is not a command"
            if match := re.match(r"cushim(-cc)? (.*?)( -- |$)", span):
                assert set(re.findall(r"--(\w[\w-]*)", match[2])) <= options, f"{place} has an unknown option"
            if match := re.match(r"make ([a-z][\w-]*)( |$)", span):
                assert match[1] in targets, f"{place} is not a target"


@test
def links_lead_somewhere_and_reach_every_page(_: Folder) -> None:
    anchors = {page.path: page.anchors() for page in PAGES}
    for page in PAGES:
        for path, anchor in page.links():
            assert path.exists(), f"{page.path} links to {path}"
            assert not anchor or anchor in anchors[path], f"{page.path} links to {path}#{anchor}"
    unlisted = set(anchors) - {path for path, _ in PAGES[0].links()} - {PAGES[0].path}
    assert not unlisted, f"the README does not list {unlisted}"


@test
def the_chart_shows_the_table(_: Folder) -> None:
    assert (PROJECT / "docs" / "performance.svg").read_text() == chart(), "run make performance-chart"


for each in PAGES:
    add_tests(each)
main()
