"""Each planted fault gets exactly its own report, and what only looks like a fault gets none."""

import unittest

from support import ENGINES, SCRATCH, TWIN_ENGINES, Report, line, program, run, trace, verify


def planted(engine: str, plant: str, *options: str) -> Report:
    return verify(trace("planted", ENGINES[0]), program("planted", engine), *options, PLANT=plant)


class Case(unittest.TestCase):
    def only_error(self, engine: str, plant: str, cause: str, launch: int, *options: str) -> Report:
        report = planted(engine, plant, *options)
        if (engine, cause) == ("portable", "real"):
            cause = "output"
        self.assertEqual([(e["cause"], e["launch"]) for e in report["errors"]], [(cause, launch)], engine)
        self.assertEqual((report["launches"], report["differ"]), (launch if cause == "sequence" else 7, 1))
        error: Report = report["errors"][0]
        return error


class EveryEngine(Case):
    def test_agrees(self) -> None:
        for engine in ENGINES:
            report = planted(engine, "", "--ulp=0", "--kernel=total", "--ulp=64")
            self.assertEqual((report["launches"], report["errors"]), (7, []))

    def test_nans_and_padding_do_not_differ(self) -> None:
        for engine in ENGINES:
            self.assertEqual(planted(engine, "nan-bits")["findings"], [])
        for engine in TWIN_ENGINES:
            self.assertEqual(planted(engine, "padding")["findings"], [])

    def test_wrong_element(self) -> None:
        for engine in ENGINES:
            error = self.only_error(engine, "element", "real", 1)
            first = {"type": "f32", "index": 17, "offset": 68, "recorded": 35, "here": 36, "ulp": 1 << 18}
            if engine != "portable":
                first["line"] = line("planted", "store: scale")
            self.assertEqual((error["elements"], error["first"], error["worst"]), (1, first, first))
            self.assertEqual((error["kernel"], error["grid"], error["argument"]), ("scale", [4, 1, 1], 2))
            self.assertEqual(error["buffer"]["allocated_at"], line("planted", "allocation: out"))

    def test_wrong_input(self) -> None:
        for engine in ENGINES:
            error = self.only_error(engine, "input", "input", 1)
            self.assertEqual([error["first"][key] for key in ("index", "recorded", "here")], [40, 40.5, 41.5])
            self.assertEqual(error["buffer"]["allocated_at"], line("planted", "allocation: in"))

    def test_wrong_arguments(self) -> None:
        for engine in ENGINES:
            error = self.only_error(engine, "argument", "input", 1)
            self.assertEqual((error["argument"], error["first"]["recorded"], error["first"]["here"]), (3, 2, 3))
            self.assertIn("4004 bytes", self.only_error(engine, "size", "input", 1)["remark"])

    def test_sequence(self) -> None:
        for engine in ENGINES:
            skipped = self.only_error(engine, "skip", "sequence", 2)
            self.assertEqual(skipped["kernel"], "paint")
            self.assertEqual(skipped["remark"], "the trace has twice<float><<<10, 100>>> here")
            self.assertIn("trace ends", self.only_error(engine, "extra", "sequence", 8)["remark"])
            self.assertIn("program ended", self.only_error(engine, "early", "sequence", 7)["remark"])
            self.assertEqual(self.only_error(engine, "geometry", "sequence", 7)["grid"], [5, 1, 1])

    def test_tolerances(self) -> None:
        for engine in ENGINES:
            report = planted(engine, "nudge")
            self.assertEqual([(f["cause"], f["fails"]) for f in report["findings"]][0], ("rounding", False))
            error = self.only_error(engine, "nudge", "rounding", 1, "--ulp", "0", "--kernel", "total", "--ulp", "64")
            self.assertEqual((error["elements"], error["first"]["index"], error["worst"]["index"]), (10, 50, 350))
        engine = ENGINES[0]
        self.assertEqual(self.only_error(engine, "nudge", "rounding", 1, "--ulp=2")["elements"], 1)
        for options in (["--abs=1"], ["--rel=0.03"], ["--ulp=0", "--kernel=scale", "--abs=1"]):
            self.assertEqual(planted(engine, "element", *options)["errors"], [])
        self.only_error(engine, "element", "real", 1, "--abs=1", "--kernel=scale", "--ulp=1")

    def test_integers_are_exact_and_pictured(self) -> None:
        for engine in ENGINES:
            error = self.only_error(engine, "tile", "real", 3, "--rel=0.5", f"--pictures={SCRATCH}")
            self.assertEqual(error["first"]["type"], "untyped" if engine == "portable" else "i32")
            self.assertEqual(error["picture"], ["." * 48] * 8 + ["." * 16 + "#" * 16 + "." * 16] * 8)
            row = bytes(16) + b"\xff" * 16 + bytes(16)
            image = (SCRATCH / "launch-3-buffer-3.pgm").read_bytes()
            self.assertEqual(image, b"P5\n48 32\n255\n" + bytes(48 * 16) + row * 16)

    def test_fault(self) -> None:
        for engine in ENGINES:
            report = planted(engine, "trap")
            self.assertEqual((report["launches"], report["differ"]), (1, 1))
            self.assertIn("fault here", report["errors"][0]["remark"])

    def test_awkward_program(self) -> None:
        for engine in ENGINES:
            report = verify(trace("awkward", ENGINES[0]), program("awkward", engine))
            self.assertEqual((report["launches"], report["errors"]), (24, []), engine)


@unittest.skipUnless(TWIN_ENGINES, "needs LLVM")
class WithTwin(Case):
    def test_text(self) -> None:
        engine = TWIN_ENGINES[0]
        result = run("cushim", "verify", trace("planted", engine), "--", program("planted", engine), PLANT="element")
        store, allocation = line("planted", "store: scale"), line("planted", "allocation: out")
        expected = [
            f"{store}: error: real difference: launch 1, scale<<<4, 256>>>",
            f"  device buffer 2 (argument 2), 4000 bytes, allocated at {allocation}",
            "  1 f32 element of 1000 differs",
            f"  first: [17] at byte 68: recorded 35, here 36, 262144 ULP apart; stored at {store}",
            "7 launches, 1 differ",
        ]
        self.assertEqual(result.stdout.splitlines()[2:], expected)

    def test_separate_compilation(self) -> None:
        built, recorded = SCRATCH / "separate", SCRATCH / "separate.trace"
        options = ["--backend=emu", "-rdc=true", "separate.cu"]
        self.assertEqual(run("cushim-cc", *options, "-DCALLEE", "-c", "-o", f"{built}.o").returncode, 0)
        self.assertEqual(run("cushim-cc", *options, f"{built}.o", "-o", built).returncode, 0)
        self.assertEqual(run("cushim", "record", "-o", recorded, "--", built).stdout, "once\n")
        result = run("cushim", "verify", recorded, "--", built, PLANT="value")
        self.assertEqual(result.stdout.count("once"), 1)
        self.assertIn("launch 2, consume<<<1, 4>>>\n  variable table, 32 bytes\n  1 f64 element of 4", result.stdout)
        self.assertIn(f"stored at {line('separate', 'store: put')}\n2 launches, 1 differ", result.stdout)

    def test_missing_store(self) -> None:
        self.assertIs(self.only_error(TWIN_ENGINES[0], "not-stored", "real", 1)["first"]["stored"], False)

    def test_field_among_garbage_padding(self) -> None:
        error = self.only_error(TWIN_ENGINES[0], "field", "real", 6)
        found = (error["elements"], error["first"]["type"], error["first"]["offset"], error["first"]["line"])
        self.assertEqual(found, (1, "f64", 56, line("planted", "store: advance")))

    def test_member_of_an_argument(self) -> None:
        self.assertEqual(self.only_error(TWIN_ENGINES[0], "member", "input", 6)["argument"], 2)

    def test_order_of_atomics(self) -> None:
        engine = TWIN_ENGINES[0]
        self.assertEqual(self.only_error(engine, "order", "order", 4)["first"]["line"], line("planted", "store: total"))
        self.assertIn(line("planted", "store: enlist"), self.only_error(engine, "counter", "order", 5)["remark"])
        self.only_error(engine, "lost-term", "real", 4, "--any-order")
        self.assertEqual(planted(engine, "order", "--any-order")["errors"], [])


@unittest.skipUnless("portable" in ENGINES, "needs the portable engine")
class WithoutTwin(Case):
    def test_named_types(self) -> None:
        self.assertEqual(self.only_error("portable", "tile", "real", 3, "--type=u32")["first"]["type"], "u32")
        self.assertEqual(planted("portable", "tile", "--kernel=paint", "--type=1:f32")["errors"], [])

    def test_points_to_llvm(self) -> None:
        built = program("planted", "portable")
        result = run("cushim", "verify", trace("planted", ENGINES[0]), "--", built, PLANT="tile")
        self.assertIn("at byte 3136", result.stdout)
        self.assertIn("host with LLVM", result.stdout)
