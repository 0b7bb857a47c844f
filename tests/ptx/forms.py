#!/usr/bin/env python3
"""Loading refuses no instruction that ptxas takes, and most that it refuses: good ones, each changed in one place."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from harness import PROJECT, Folder, main, test

GOOD = """
abs.s32 r, r; abs.f32 r, r; activemask.b32 r; add.s32 r, r, r; add.f32 r, r, r; add.f16 h, h, h; addc.u32 r, r, r;
alloca.u64 d, d; and.b32 r, r, r; and.pred p, p, p; atom.add.u32 r, [d], r; atom.cas.b32 r, [d], r, r; bar.sync r;
bar.red.popc.u32 r, r, p; barrier.sync r, r; barrier.cluster.wait; bfe.u32 r, r, r, r; bfi.b64 d, d, d, r, r;
bfind.u64 r, d; bmsk.wrap.b32 r, r, r; brev.b32 r, r; brkpt; clz.b64 r, d; cnot.b32 r, r; copysign.f32 r, r, r;
cos.approx.f32 r, r; cvt.u32.u16 r, h; cvt.rn.f16x2.f32 r, r, r; cvt.rni.s32.f32 r, r;
cvt.pack.sat.u8.s32.b32 r, r, r, r;
cvta.global.u64 d, d; div.s32 r, r, r; div.rn.f32 r, r, r; dp2a.lo.s32.s32 r, r, r, r; dp4a.s32.s32 r, r, r, r;
elect.sync r|p, r; ex2.approx.f32 r, r; exit; fma.rn.f32 r, r, r, r; fma.rn.f16x2 r, r, r, r; fns.b32 r, r, r, r;
getctarank.u64 r, d; griddepcontrol.wait; isspacep.global p, d; ld.u32 r, [d]; ld.global.f32 r, [d];
ld.relaxed.gpu.u32 r, [d]; ldu.global.u32 r, [d]; lg2.approx.f32 r, r; lop3.b32 r, r, r, r, 1; mad.lo.s32 r, r, r, r;
mad.wide.s32 d, r, r, d; mad.rn.f32 r, r, r, r; mad24.lo.s32 r, r, r, r; madc.lo.u32 r, r, r, r; mapa.u64 d, d, r;
match.any.sync.b64 r, d, r; max.s32 r, r, r; max.f32 r, r, r; min.s32 r, r, r; min.f16 h, h, h; mov.u32 r, r;
mov.b64 d, d; mov.f32 r, r; mov.b16 h, h; mov.pred p, p; mul.lo.s32 r, r, r; mul.wide.u16 r, h, h; mul.f64 d, d, d;
mul24.lo.s32 r, r, r; nanosleep.u32 r; neg.s32 r, r; neg.bf16x2 r, r; not.b32 r, r; or.b32 r, r, r; pmevent 1;
popc.b32 r, r; prmt.b32 r, r, r, r; rcp.rn.f32 r, r; red.add.u32 [d], r; redux.sync.add.s32 r, r, r; rem.s32 r, r, r;
ret; rsqrt.approx.f32 r, r; sad.s32 r, r, r, r; selp.u32 r, r, r, p; selp.f32 r, r, r, p; set.eq.u32.s32 r, r, r;
setp.eq.s32 p, r, r; setp.lt.and.f32 p|p, r, r, p; shf.l.wrap.b32 r, r, r, r; shfl.sync.up.b32 r, r, r, r, r;
shl.b64 d, d, r; shr.u32 r, r, r; sin.approx.f32 r, r; slct.u32.s32 r, r, r, r; sqrt.rn.f32 r, r; st.u32 [d], r;
st.global.v2.f32 [d], {r,r}; stacksave.u64 d; stackrestore.u64 d; sub.s32 r, r, r; sub.f32 r, r, r; subc.u32 r, r, r;
szext.wrap.s32 r, r, r; tanh.approx.f32 r, r; testp.finite.f32 p, r; trap; vote.sync.ballot.b32 r, p, r;
vote.sync.all.pred p, p, r; xor.b32 r, r, r"""
TYPES = ["pred", "b8", "b16", "b32", "b64", "u16", "u32", "s32", "u64", "f16", "f16x2", "f32", "f64"]
OPERANDS = [*(f"%{name}" for name in TYPES), "1", "1.5", "0f3f800000", "[d]", "%laneid", "variable"]
HEAD = (
    ".version 9.0 .target sm_90a .address_size 64 .global .b32 variable; .entry k() { .reg .pred p; .reg .b16 h; "
    ".reg .b32 r; .reg .b64 d; " + "".join(f".reg .{name} %{name}; " for name in TYPES)
)
LOADER = r"""
#include <cuda.h>
#include <iostream>
#include <string>
int main() {
    cudaFree(nullptr);
    CUmodule module;
    for (std::string text; getline(std::cin, text);)
        std::cout << (cuModuleLoadData(&module, text.c_str()) || cuModuleUnload(module));
}
"""
# ptxas overlooks these after any instruction.
OVERLOOKED = {"finite", "infinite", "number", "notanumber", "normal", "subnormal"}
OVERLOOKED |= {"pred", "texref", "samplerref", "surfref"}
# Every word with every instruction takes half a minute.
WORD_STRIDE = int(os.environ.get("WORD_STRIDE", "16"))


def variants() -> Iterator[str]:
    table = (PROJECT / "emu/ptx/opcodes.def").read_text()
    lists = re.sub(r'OPCODE\("\w+", "\S*"|FAMILY.*', "", table)
    words = sorted({word for text in re.findall(r'"(.*?)"', lists) for word in text.split()} - OVERLOOKED)
    for number, good in enumerate(GOOD.split(";")):
        mnemonic, *operands = good.replace(", ", " ").split()
        parts = mnemonic.split(".")
        for word in words[number % WORD_STRIDE :: WORD_STRIDE]:
            for at in range(1, len(parts) + 1):
                yield ".".join([*parts[:at], word, *parts[at + 1 :]]) + " " + ", ".join(operands)
        for at in range(len(operands) + 1):
            yield mnemonic + " " + ", ".join(operands[:at])
            for other in OPERANDS:
                yield mnemonic + " " + ", ".join([*operands[:at], other, *operands[at + 1 :]])


def refused_by_ptxas(folder: Folder, instructions: list[str]) -> set[str]:
    """It stops at a fatal error, and finds some only when there are no others."""
    ptxas = str(Path(os.environ["FRONTEND_NVCC"]).with_name("ptxas"))
    refused: set[str] = set()
    while left := [text for text in instructions if text not in refused]:
        folder.write("all.ptx", HEAD + "".join(f"\n{text};" for text in left) + "}")
        log = folder.attempt(ptxas, "-arch=sm_90a", "all.ptx").stderr
        lines = re.findall(r"line (\d+); (?:error|fatal)", log)
        if not lines:
            break
        refused |= {left[int(line) - 2] for line in lines}
    return refused


@test
def loading_agrees_with_ptxas(folder: Folder) -> None:
    folder.use_frontend("nvcc")
    instructions = sorted(set(variants()))
    folder.write("texts", "".join(f"{HEAD}{text}; }}\n" for text in instructions))
    folder.write("load.cu", LOADER)
    folder.run("cushim-cc", "--frontend=clang", "load.cu", "-lcuda", "-o", "load")
    verdicts = folder.run("sh", "-c", "./load < texts").stdout
    ours = {text for text, verdict in zip(instructions, verdicts, strict=True) if verdict == "1"}
    theirs = refused_by_ptxas(folder, instructions)
    assert not ours - theirs, sorted(ours - theirs)
    assert len(ours) > 0.7 * len(theirs), (len(ours), len(theirs))


main()
