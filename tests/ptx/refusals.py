#!/usr/bin/env python3
"""Inline PTX that is malformed, or that cushim lacks, stops the build with its line and its name."""

from functools import partial

from harness import Folder, Result, main, test

# One program for each stage, since errors in parsing stop the translation. %0 is a 32-bit register.
UNPARSED = {
    "add.s32 %0, %0, 1": "expected ';' before the end of the asm statement",
    "add.s32 %0, %0, ;": "expected an operand before ';'",
    "mov.b32 %0, 12abc;": "'12abc' is not a number",
    "mov.b32 %0, 1 / 0;": "a constant is divided by zero",
    "/* open": "a comment does not end",
    ".reg .q32 x;": "'.reg.q32' names no type",
}
UNTRANSLATED = {
    "wgmma.fence.sync.aligned;": "cushim lacks the instruction wgmma.fence.sync.aligned",
    "ret;": "cushim lacks the instruction ret",
    "add.u8 %0, %0, %0;": "cushim lacks the instruction add.u8",
    "add.s32.s32 %0, %0, %0;": "cushim lacks the instruction add.s32.s32",
    "add.sat.u32 %0, %0, %0;": "cushim lacks .sat in the instruction add.sat.u32",
    "mul.s32 %0, %0, %0;": "it knows the forms with one of: lo hi wide",
    "mma.sync.aligned.m16n8k64.row.col.s32.s8.s8.s32 {%0}, {%0}, {%0}, {%0};": "cushim lacks the instruction mma.sync",
    "wmma.load.a.sync.aligned.row.m8n8k4.f16 {%0}, [%0];": "cushim lacks the instruction wmma.load.a",
    "tex.2dms.v4.f32.s32 {%0, %0, %0, %0}, [%0, {%0, %0, %0, %0}];": "it knows the forms with one of: 1d 2d",
    "tex.2d.v4.f32.f32 {%0, %0, %0, %0}, [%0, {%0, %0}], %0;": "cushim lacks depth comparison",
    "tex.2d.v4.f32.f32 {%0, %0, %0, %0}, [%0, %0, {%0, %0}];": "cushim lacks references and samplers",
    "tex.3d.v4.f32.f32 {%0, %0, %0, %0}, [%0, {%0, %0}];": "needs a vector of 4",
    "suld.b.1d.b32.trap {%0}, [%0];": "needs coordinates",
    "suq.array_size.b32 %0, [%0];": "it knows the forms with one of: width height depth",
    "vadd.s32.s32.s32.sat %0.b0, %0, %0, %0;": "cushim lacks merging into .b0",
    "vadd.s32.s32.s32 %0, %0.b4, %0;": "cannot take the selector .b4",
    "add.s32 %0, %0;": "add.s32 has too few operands",
    "not.b32 %0, %0, %0;": "not.b32 has too many operands",
    "not.b32 1, %0;": "not.b32 writes to a constant",
    "mov.b32 %0, {%0, %0, %0};": "cannot take a vector of 3",
    "ld.shared.v4.b32 {%0, %0}, [%0];": "needs a vector of 4",
    "ld.global.b32 %0, %0;": "operand 2 of ld.global.b32 must be an address in brackets",
    "ld.global.b32 %0, [%0];": "cushim lacks 32-bit addresses outside shared and local memory",
    "{ .reg .b32 x; } mov.b32 x, 1;": "the register x is not declared",
    "mov.b32 %0, %%envreg3;": "%envreg3 is neither declared nor a special register that cushim has",
    "bra ELSEWHERE;": "the label ELSEWHERE is not in this asm statement",
}
FIRST_LINE = 2
builds: dict[tuple[str, ...], Result] = {}


def is_refused(statements: tuple[str, ...], line: int, wanted: str, folder: Folder) -> None:
    if statements not in builds:
        lines = [f'asm volatile("{text}" : "+r"(*p));' for text in statements]
        folder.write("bad.cu", "\n".join(["__global__ void kernel(int *p) {", *lines, "}\n"]))
        builds[statements] = folder.attempt("cushim-cc", "--engine=fiber", "-c", "bad.cu")
    build = builds[statements]
    found = [text for text in build.stderr.splitlines() if text.startswith(f"bad.cu:{line}: error: inline PTX: ")]
    assert build.returncode == 1 and len(found) == 1 and wanted in found[0], found or build


for table in (UNPARSED, UNTRANSLATED):
    for number, (statement, message) in enumerate(table.items(), FIRST_LINE):
        test(partial(is_refused, tuple(table), number, message), statement)
main(jobs=1)
