"""A twin explains a difference alike on fibers and on simd."""

import unittest

from support import SCRATCH, TWIN_ENGINES, line, program, run, trace, verify


@unittest.skipUnless(TWIN_ENGINES, "needs LLVM")
class BothEngines(unittest.TestCase):
    def test_same_explanations(self) -> None:
        engine = TWIN_ENGINES[0]
        plants = [("planted", plant) for plant in ("field", "padding", "counter", "lost-term")]
        for name, plant in [*plants, ("excuses", "reordered"), ("excuses", "exchange")]:
            sides = trace(name, engine), program(name, engine)
            on_fibers, on_simd = (verify(*sides, PLANT=plant, CUSHIM_THREADS="1", CUSHIM_TWIN_SIMD=on) for on in "01")
            self.assertEqual(on_simd["findings"], on_fibers["findings"], plant)

    def test_each_engine_really_runs(self) -> None:
        recorded, built = SCRATCH / "lockstep.trace", [SCRATCH / f"lockstep-{value}" for value in (0, 1)]
        for value, path in enumerate(built):
            run("cushim-cc", "--backend=emu", f"-DVALUE={value + 1}", "lockstep.cu", "-o", path)
        run("cushim", "record", "-o", recorded, "--", built[0])
        for on, engine in enumerate(("fiber", "simd")):
            (error,) = verify(recorded, built[1], CUSHIM_TWIN_SIMD=str(on))["errors"]
            self.assertEqual(error["first"]["line"], line("lockstep", f"store: last on {engine}"))
