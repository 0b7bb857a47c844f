"""Arrays, and the memory behind textures, are compared like any other."""

import unittest

from support import ENGINES, HERE, TWIN_ENGINES, Report, line, program, run, trace, verify

RECORDED = HERE / "gpu" / "images.trace"


def errors(plant: str) -> list[Report]:
    found: list[Report] = verify(RECORDED, program("images", ENGINES[0]), PLANT=plant)["errors"]
    return found


class Images(unittest.TestCase):
    def test_agrees(self) -> None:
        for engine in ENGINES:
            for recorded in RECORDED, trace("images", ENGINES[0]):
                report = verify(recorded, program("images", engine), "--ulp=0")
                self.assertEqual((report["launches"], report["findings"]), (7, []), engine)

    def test_surfaces(self) -> None:
        for launch, plant in enumerate(["row", "plane", "layers", "cube", "volume", "level"], 1):
            found = [(error["launch"], error["buffer"]["kind"], error["elements"]) for error in errors(plant)]
            self.assertEqual(found, [(launch, "array", 1)], plant)

    @unittest.skipUnless(TWIN_ENGINES, "needs LLVM")
    def test_report(self) -> None:
        first = errors("layers")[0]["first"]
        self.assertEqual([first[key] for key in ("type", "index", "recorded", "here")], ["f32", 2399, 557, 558])
        self.assertEqual(first["line"], line("images", "store: layers"))
        self.assertEqual(errors("plane")[0]["buffer"]["allocated_at"], line("images", "allocation: plane"))

    def test_textures(self) -> None:
        for plant, kind in ("array", "array"), ("mipmap", "array"), ("linear", "device"), ("pitched", "device"):
            found = [(e["cause"], e["buffer"]["kind"], e["first"]["index"], e["first"]["here"]) for e in errors(plant)]
            self.assertEqual(found, [("input", kind, 3, 2)], plant)
        self.assertEqual([(e["cause"], e["buffer"]["kind"]) for e in errors("binding")], [("input", "texture")])

    def test_a_trace_without_arrays_is_no_pass(self) -> None:
        result = run("cushim", "verify", HERE / "images-without-arrays.trace", "--", program("images", ENGINES[0]))
        self.assertEqual((result.returncode, result.stdout.splitlines()[-1]), (2, "7 launches, 6 not compared"))
        self.assertIn("record it again", result.stdout)
