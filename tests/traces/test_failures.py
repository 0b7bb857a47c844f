"""What cannot be compared gets a message and status 2, and no failure costs an older trace."""

import os
import struct
import unittest
import zlib
from pathlib import Path

from support import ENGINES, SCRATCH, Result, program, run, trace


def planted() -> Path:
    return program("planted", ENGINES[0])


def by_the_specification(*records: tuple[int, bytes], version: int = 1) -> bytes:
    """A trace, framed as docs/reference/trace-format.md says."""
    result, crc = b"", 0
    frames = [struct.pack("<II", kind, len(payload)) + payload for kind, payload in records]
    for piece in [b"\x89CUSHIM\n" + struct.pack("<I", version), *frames]:
        crc = zlib.crc32(piece, crc)
        result += piece + struct.pack("<I", crc)
    return result


class Failures(unittest.TestCase):
    def refused(self, result: Result, message: str) -> None:
        self.assertEqual(result.returncode, 2, result.stdout + result.stderr)
        self.assertIn(message, result.stderr)
        self.assertNotIn("0 differ", result.stdout)

    def test_running_out_of_memory(self) -> None:
        starved = program("starved", ENGINES[0])
        self.refused(run("cushim", "record", "-o", SCRATCH / "starved.trace", "--", starved), "out of memory")
        self.refused(run("cushim", "verify", trace("planted", ENGINES[0]), "--", starved), "out of memory")

    def test_unusable_traces(self) -> None:
        good = trace("planted", ENGINES[0]).read_bytes()
        flipped = bytearray(good)
        flipped[-40] ^= 1
        path = SCRATCH / "bad.trace"
        for contents, message in [
            (good[:-1], "is cut short"),
            (good[: len(good) // 2], "is cut short"),
            (bytes(flipped), "is damaged"),
            (b"", "is not a cushim trace"),
            (b"P5\n48 32\n255\n" * 9, "is not a cushim trace"),
            (by_the_specification(version=2), "needs a newer cushim"),
            (by_the_specification((1, b"\x01\0" * 4), (8, b"\0\0")), "holds no launches"),
        ]:
            path.write_bytes(contents)
            self.refused(run("cushim", "verify", path, "--", planted()), message)
            self.refused(run("cushim", "show", path), message)
        self.refused(run("cushim", "verify", SCRATCH / "absent", "--", planted()), "No such file")

    def test_unusable_programs(self) -> None:
        good = trace("planted", ENGINES[0])
        self.refused(run("cushim", "verify", good, "--", "true"), "not built by cushim-cc")
        self.refused(run("cushim", "verify", good, "--", SCRATCH / "absent"), "cannot run")
        self.refused(run("cushim", "verify", good, "--", planted(), PLANT="kill"), "ended by a signal")
        self.refused(run("cushim", "verify", good, "--", "sh", "-c", '"$0"; "$0"', planted()), "more than one process")

    def test_a_program_with_no_loader(self) -> None:
        built = SCRATCH / "static"
        linked = run("cushim-cc", "--backend=emu", "-Xcompiler", "-static", "version-1.cu", "-o", built)
        self.assertEqual(linked.returncode, 0, linked.stderr)
        self.assertEqual(run(built).returncode, 0)
        self.refused(run("cushim", "record", "-o", SCRATCH / "static.trace", "--", built), "linked with -static")

    def test_only_a_traced_program_needs_the_tracer(self) -> None:
        loads = "cushim-tracer.so", "libzstd.so"
        untraced = run(planted(), LD_DEBUG="files").stderr
        traced = run("cushim", "verify", trace("planted", ENGINES[0]), "--", "env", "LD_DEBUG=files", planted()).stderr
        self.assertEqual([(name in untraced, name in traced) for name in loads], [(False, True)] * 2)
        self.assertNotIn("libz.so", untraced)

    def test_bad_options(self) -> None:
        for option in ["--ulp=-1", "--abs=nan", "--type=f33", "--type=0:f32", "--kernel=", "--bogus"]:
            result = run("cushim", "verify", option, trace("planted", ENGINES[0]), "--", planted())
            self.refused(result, option.split("=")[0])

    def test_an_older_trace_survives(self) -> None:
        folder = SCRATCH / "kept"
        folder.mkdir()
        path = folder / "old.trace"
        path.write_text("precious")
        record: list[str | Path] = ["cushim", "record", "-o", path, "--"]
        self.refused(run(*record, "sh", "-c", 'trap "" XFSZ; ulimit -f 2; "$0"', planted()), "cannot write the trace")
        self.refused(run(*record, "true"), "no trace is written")
        self.assertEqual((os.listdir(folder), path.read_text()), (["old.trace"], "precious"))
        self.assertEqual(run(*record, planted()).returncode, 0)
        self.assertIn("7 launches, 6 buffers", run("cushim", "show", path).stdout)

    def test_only_files_are_replaced(self) -> None:
        os.mkfifo(SCRATCH / "pipe")
        self.refused(run("cushim", "record", "-o", SCRATCH / "pipe", "--", planted()), "not a regular file")
        self.refused(run("cushim", "record", "-o", planted(), "--", planted()), "would replace the program")

    def test_crosscheck_between_engines(self) -> None:
        sides = [f"--against={ENGINES[-1]}", f"--engine={ENGINES[0]}"]
        result = run("cushim", "crosscheck", *sides, "atomics.cu", CUSHIM_THREADS="1")
        self.assertRegex(result.stdout, r"\n3 launches, \d differ\n$")
        self.refused(run("cushim", "crosscheck", *sides, "absent.cu"), "cannot build")
