"""Sources as people bring them build to the same program, and errors name their true files and lines."""

import os
import re

from harness import SOURCE_READERS, Folder, main, test
from programs import printing

KERNEL = '#include <cstdio>\n__global__ void show(int line) { printf("%d:%d ", line, (int)blockDim.y); }\n'


def launch(comment: str = "") -> str:
    return f"// {comment}\n{{ __set_CUDAConfig(1,\n dim3(1, 1));\n show(__LINE__); }}\n"


def each_prints(folder: Folder, expected: str, *arguments: str) -> list[str]:
    results = [folder.prints(expected, "cushim", "run", f"--engine={engine}", *arguments) for engine in SOURCE_READERS]
    return [result.stderr for result in results]


@test
def every_encoding_reads_alike(folder: Folder) -> None:
    text = launch("größe")
    files = {
        "crlf.h": text.replace("\n", "\r\n").encode(),
        "marked.h": text.encode("utf-8-sig"),
        "latin.h": text.encode("latin-1"),
        "little.h": ("\ufeff" + launch("\U0001f600")).encode("utf-16-le"),
        "big.h": ("\ufeff" + text).encode("utf-16-be"),
        "wide.h": text.encode("utf-32"),
        "pasted.h": text.replace(" ", "\u00a0").encode(),
        "pasted latin.h": text.replace(" ", "\u00a0").encode("latin-1"),
    }
    for name, content in files.items():
        folder.write(name, content)
    inclusions = "".join(f'#include "{name}"\n' for name in files)
    folder.write("main.cu", f"{KERNEL}int main() {{\n{inclusions}cudaDeviceSynchronize(); }}\n".encode("utf-16"))
    for messages in each_prints(folder, "4:1 " * len(files), "main.cu"):
        assert re.findall(r"(pasted.*):2: warning: no-break", messages) == ["pasted.h", "pasted latin.h"], messages
        assert len(messages.splitlines()) == 2, messages


@test
def an_unreadable_encoding_is_named_if_the_file_is_used(folder: Folder) -> None:
    for engine in SOURCE_READERS:
        command = ("cushim-cc", f"--engine={engine}", "-c", "main.cu")
        folder.write("main.cu", '#ifdef USED\n#include "odd.h"\n#endif\n')
        for content, cause in (
            ("int x;".encode("utf-16-le"), "as UTF-16 without a byte-order mark does; save it as UTF-8"),
            ("int x;".encode("utf-16-be"), "as UTF-16 without a byte-order mark does; save it as UTF-8"),
            (b"\xff\xfex\0\x00\xdc", "is marked as UTF-16LE, but is not so from byte 4 on"),
        ):
            folder.write("odd.h", content)
            assert "odd.h:1:" in folder.refuses(cause, *command, "-DUSED").stderr
        folder.run(*command)


@test
def rewriting_reaches_every_kind_of_include(folder: Folder) -> None:
    for name in ("beside.h", "path/angled.h", "path/deep/far.h", "computed.h", "defined.h"):
        folder.write(name, launch())
    folder.write("path/deep/near.h", '#pragma once\n#include "../deep/far.h"\n')
    folder.write("first.h", KERNEL + "inline void early() { show << <1, 1>> >(0); }\n")
    folder.write(
        "main.cu",
        """#define NAME "computed.h"
int main() {
early();
#include "beside.h"
#include <angled.h>
#include "deep/near.h"
#include "path/deep/near.h"
#include NAME
#include GIVEN
cudaDeviceSynchronize(); }
""",
    )
    each_prints(folder, "0:1 " + "4:1 " * 5, "-Ipath", "-include", "first.h", '-DGIVEN="defined.h"', "main.cu")


@test
def odd_paths_pass_through_no_shell(folder: Folder) -> None:
    name = "mes noyaux/é $(touch x) `touch y`;'.cu"
    folder.write("mes noyaux/launch.h", launch())
    folder.write(name, KERNEL + 'int main() {\n#include "launch.h"\ncudaDeviceSynchronize(); puts(__FILE__); }\n')
    each_prints(folder, f"4:1 {name}\n", name)
    assert folder.files() == ["mes noyaux"]


@test
def a_path_need_not_be_utf_8(folder: Folder) -> None:
    name = os.fsdecode(b"caf\xe9.cu")
    folder.write(name, f"{KERNEL}int main() {{ {launch()} cudaDeviceSynchronize(); }}\n")
    each_prints(folder, "6:1 ", name)


@test
def cuda_in_a_c_file_is_noticed(folder: Folder) -> None:
    folder.write("program.c", printing("7"))
    for messages in each_prints(folder, "7\n", "program.c"):
        assert "note: program.c holds CUDA" in messages


@test
def errors_name_the_users_lines(folder: Folder) -> None:
    folder.write("inner/launch.h", launch() + "first_mistake();\n")
    folder.write("main.cu", KERNEL + 'int main() {\n#include "inner/launch.h"\nsecond_mistake(); }\n')
    for engine in SOURCE_READERS:
        errors = folder.refuses("error", "cushim-cc", f"--engine={engine}", "main.cu").stderr
        places = re.findall(r"^(?:\./)?(.*?:\d+):\d+: error: .*_mistake", errors, re.MULTILINE)
        assert places == ["inner/launch.h:5", "main.cu:5"], errors
        assert folder.files() == ["inner", "main.cu"]


@test
def dependencies_name_the_users_files(folder: Folder) -> None:
    folder.write("my launch.h", launch())
    folder.write("main.cu", KERNEL + 'int main() {\n#include "my launch.h"\n}\n')
    expected = r"out.o: main.cu my\ launch.h"
    for engine in SOURCE_READERS:
        folder.run("cushim-cc", f"--engine={engine}", "-MMD", "-c", "main.cu", "-o", "out.o")
        listed = folder.run("cushim-cc", f"--engine={engine}", "-MM", "-MT", "out.o", "main.cu").stdout
        for rule in (folder.read("out.d"), listed):
            assert " ".join(rule.replace("\\\n", "").replace("./", "").split()) == expected, rule


main()
