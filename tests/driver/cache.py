"""The cache of precompiled headers makes no difference to what is built, whatever state it is in."""

import os
import stat
from pathlib import Path

from harness import ENGINES, Folder, main, require, test

COMPILE = ("cushim-cc", "-v", "--engine=fiber", "-c", "main.cu")


def start(folder: Folder) -> Path:
    """Puts a tiny prelude in the place of the real one, which every other test uses. Returns the cache's folder."""
    require("fiber" in ENGINES, "needs LLVM")
    folder.write("tiny/cuda_runtime.h", "#include <ctype.h>\n#define ANSWER 1\n")
    folder.write("main.cu", "static_assert(ANSWER == 1);\n")
    home = str(folder.path)
    folder.environment |= {"HOME": home, "CPATH": f"{home}/tiny", "CUSHIM_CACHE": "", "XDG_CACHE_HOME": ""}
    return folder.path / ".cache/cushim"


def uses_cache(folder: Folder, *options: str) -> bool:
    return "-include-pch" in folder.run(*COMPILE, *options).stderr


@test
def it_is_private_and_gives_way_to_the_users_headers_and_to_damage(folder: Folder) -> None:
    cache = start(folder)
    assert not uses_cache(folder) and not uses_cache(folder)
    assert uses_cache(folder, "-MMD")
    assert ".pch" not in folder.read("main.d")
    assert all(not stat.S_IMODE(path.stat().st_mode) & 0o077 for path in [cache, *cache.iterdir()])

    folder.write("own/ctype.h", "#error the user's own\n")
    folder.refuses("the user's own", *COMPILE, "-Iown")

    for path in cache.glob("*.pch"):
        made = path.stat()
        path.write_bytes(path.read_bytes()[:1000].ljust(made.st_size, b"\0"))
        os.utime(path, ns=(made.st_atime_ns, made.st_mtime_ns))
    assert "error" not in folder.run("cushim-cc", "--engine=fiber", "-c", "main.cu").stderr
    assert not list(cache.glob("*.pch"))


@test
def it_is_made_again_if_it_or_a_header_changes(folder: Folder) -> None:
    cache = start(folder)
    assert [uses_cache(folder) for _ in range(3)] == [False, False, True]
    folder.write("tiny/cuda_runtime.h", "#define ANSWER 2\n")
    folder.write("main.cu", "static_assert(ANSWER == 2);\n")
    assert folder.run(*COMPILE).stderr.count("-emit-pch") == 2
    assert uses_cache(folder)
    for path in cache.glob("*.pch"):
        path.write_bytes(path.read_bytes()[:1000])
    assert [uses_cache(folder), uses_cache(folder)] == [False, True]


@test
def it_drops_its_oldest_files_and_no_others_and_shuns_an_open_folder(folder: Folder) -> None:
    cache = start(folder)
    cache.mkdir(0o700, parents=True)
    names = ["cushim-0123456789abcdef.pch", "notes.txt"]
    for name in names:
        with open(cache / name, "wb") as sparse:
            sparse.truncate(300 << 20)
    cache.chmod(0o777)
    folder.run(*COMPILE)
    assert sorted(path.name for path in cache.iterdir()) == names
    cache.chmod(0o700)
    folder.run(*COMPILE)
    assert [(cache / name).exists() for name in names] == [False, True]


main()
