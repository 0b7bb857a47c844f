#!/usr/bin/env python3
"""Runs passes of cushim-lower on small IR inputs, and has LLVM's FileCheck judge what they report and print.

A line ";--- NAME" starts a case. Its input is its folder's common.ll, then what its file has before the first case,
then its own text. The "; RUN:" lines of all three are cushim-lower's options, of which the last wins.
"""

import os
import re
import shutil
from functools import partial
from pathlib import Path

from harness import Folder, main, require, test

FILECHECK = shutil.which(os.environ.get("FILECHECK", "FileCheck-19"))
# These leave a kernel's IR as it is written.
SIMD = "retarget_device,wrap_kernels,mark_for_inlining,inline_forced_calls,plan_versions"


def check(text: str, folder: Folder) -> None:
    require(FILECHECK, "LLVM's FileCheck is missing")
    driver = shutil.which("cushim-cc")
    assert driver, "cushim-cc is not on PATH"
    lower = Path(driver).resolve().parents[1] / "lib/cushim/libexec/cushim-lower"
    options = " ".join(re.findall(r"^; RUN:(.*)", text, re.MULTILINE)).replace("%simd", SIMD).split()
    folder.write("case.ll", text)
    result = folder.run(str(lower), *options, "case.ll")
    folder.write("output", result.stderr + result.stdout)
    folder.run(str(FILECHECK), "case.ll", "--input-file=output")


for path in sorted(Path(__file__).parent.glob("*/*.ll")):
    head, *cases = re.split(r"^;--- (.*)\n", path.read_text(), flags=re.MULTILINE)
    common = path.with_name("common.ll").read_text()
    for name, body in zip(cases[::2], cases[1::2], strict=True):
        test(partial(check, common + head + body), f"{path.parent.name}/{path.stem}: {name}")

main()
