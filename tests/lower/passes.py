#!/usr/bin/env python3
"""Runs passes of cushim-lower on small inputs, and has LLVM's FileCheck judge what they report and print.

A line ";--- NAME" starts a case. Its input is its folder's common file, then what its file has before the first case,
then its own text. The "; RUN:" lines of all three are cushim-lower's options, of which the last wins. A case with a
line "; FAILS" must be refused. In PTX all these lines start with "//".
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


def check(text: str, suffix: str, folder: Folder) -> None:
    require(FILECHECK, "LLVM's FileCheck is missing")
    driver = shutil.which("cushim-cc")
    assert driver, "cushim-cc is not on PATH"
    lower = Path(driver).resolve().parents[1] / "lib/cushim/libexec/cushim-lower"
    options = " ".join(re.findall(r"^(?:;|//) RUN:(.*)", text, re.MULTILINE)).replace("%simd", SIMD).split()
    case = f"case{suffix}"
    folder.write(case, text)
    result = folder.attempt(str(lower), *options, case)
    assert result.returncode == bool(re.search(r"^(?:;|//) FAILS$", text, re.MULTILINE)), result.stderr
    folder.write("output", result.stderr + result.stdout)
    folder.run(str(FILECHECK), case, "--input-file=output")


for path in sorted(path for pattern in ("*/*.ll", "*/*.ptx") for path in Path(__file__).parent.glob(pattern)):
    head, *cases = re.split(r"^(?:;|//)--- (.*)\n", path.read_text(), flags=re.MULTILINE)
    common = path.with_stem("common").read_text()
    for name, body in zip(cases[::2], cases[1::2], strict=True):
        test(partial(check, common + head + body, path.suffix), f"{path.parent.name}/{path.stem}: {name}")

main()
