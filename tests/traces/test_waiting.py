"""Kernels that wait for the host or for one another are recorded and verified, and their faults are found."""

import unittest
from pathlib import Path

from support import ENGINES, HERE, program, trace, verify

WAYS = ("host", "copy", "blocking", "kernel", "graph", "queued")


def causes(recorded: Path, *ways: str, engine: str = ENGINES[0], plant: str = "") -> set[str]:
    report = verify(recorded, program("waiting", engine), "--wait=2", arguments=ways, PLANT=plant)
    return {error["cause"] for error in report["errors"]}


class Waiting(unittest.TestCase):
    def test_recorded_on_a_gpu(self) -> None:
        for engine in ENGINES:
            self.assertEqual(causes(HERE / "gpu" / "waiting.trace", *WAYS, engine=engine), set(), engine)

    def test_recorded_here(self) -> None:
        recorded = trace("waiting", ENGINES[0], *WAYS)
        self.assertEqual(causes(recorded, *WAYS), set())
        for plant, differing in ("await", 10), ("announce", 5):
            report = verify(recorded, program("waiting", ENGINES[0]), arguments=WAYS, PLANT=plant)
            self.assertEqual((report["launches"], report["differ"]), (15, differing), plant)

    def test_a_twin_gives_up_waiting(self) -> None:
        self.assertIn("output", causes(trace("waiting", ENGINES[0], "thread"), "thread", plant="await"))

    def test_lost_outputs_are_no_pass(self) -> None:
        for way in "overwritten", "forever":
            self.assertEqual(causes(trace("waiting", ENGINES[0], way), way), {"uncompared"}, way)
