"""Neither its neighbours nor the order of atomics excuse a gross error, while sums that cancel still agree."""

import os
import unittest

from support import ENGINES, SCRATCH, TWIN_ENGINES, program, run, trace, verify


def failing_kernels(engine: str, plant: str, *options: str) -> list[str]:
    report = verify(trace("excuses", engine), program("excuses", engine), *options, PLANT=plant)
    return [error["kernel"] for error in report["errors"]]


class Excuses(unittest.TestCase):
    def test_neighbours(self) -> None:
        for engine in {ENGINES[0], ENGINES[-1]}:
            for plant in "sentinels", "slight":
                self.assertEqual(failing_kernels(engine, plant), ["relax<float>", "relax<double>"], engine)
            self.assertEqual(failing_kernels(engine, "scales"), ["decay"], engine)

    def test_integers_among_floats(self) -> None:
        for engine in {ENGINES[0], ENGINES[-1]}:
            for plant in "index", "negative":
                self.assertEqual(failing_kernels(engine, plant), ["pack"], engine)

    @unittest.skipIf(os.environ.get("MISSING_LIBRARIES", "").strip(), "needs the host's BLAS")
    def test_each_unknown_of_a_solve_has_its_own_tolerance(self) -> None:
        built, recorded = program("solves", ENGINES[0], "-lcublas"), SCRATCH / "solves.trace"
        run("cushim", "record", "-o", recorded, "--", built)
        self.assertEqual(verify(recorded, built, arguments=["5e-5"])["errors"], [])
        report = verify(recorded, built, arguments=["5e-4"])
        self.assertEqual([error["elements"] for error in report["errors"]], [4] * 10)


@unittest.skipUnless(TWIN_ENGINES, "needs LLVM")
class WithTwin(unittest.TestCase):
    def test_inputs(self) -> None:
        self.assertEqual(failing_kernels(TWIN_ENGINES[0], "input"), ["saturate"])

    def test_large_integer_among_floats(self) -> None:
        self.assertEqual(failing_kernels(TWIN_ENGINES[0], "bits"), ["pack"])

    def test_any_order(self) -> None:
        for plant, kernel in ("minimum", "least"), ("exchange", "claim"), ("mirror", "count_and_list"):
            self.assertEqual(failing_kernels(TWIN_ENGINES[0], plant, "--any-order"), [kernel])

    def test_cancellation(self) -> None:
        engine = TWIN_ENGINES[0]
        report = verify(trace("excuses", engine), program("excuses", engine), "--any-order", PLANT="reordered")
        self.assertEqual(
            [(f["cause"], f["fails"]) for f in report["findings"]], [("order", False), ("rounding", False)]
        )
        self.assertGreater(report["findings"][1]["worst"]["ulp"], 1 << 20)
        report = verify(trace("excuses", engine), program("excuses", engine), PLANT="beside")
        self.assertEqual([(e["elements"], e["first"]["index"]) for e in report["errors"]], [(1, 8)])
