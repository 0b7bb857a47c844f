"""However a program ends, its launches are kept, and its end is compared."""

import os
import signal
import unittest

from support import ENGINES, HERE, SCRATCH, program, run, trace, verify

ENDINGS = {
    "abort": (128 + signal.SIGABRT, "was ended by a signal: Aborted"),
    "crash": (128 + signal.SIGSEGV, "was ended by a signal: Segmentation fault"),
    "kill": (128 + signal.SIGKILL, "was ended by a signal: Killed"),
    "interrupt": (-signal.SIGTERM, "was ended by a signal: Terminated"),
    "_exit": (3, "exited with status 3"),
    "134": (134, "exited with status 134"),
    "fault": (188, "exited with status 188"),
}


class Endings(unittest.TestCase):
    def test_every_finished_launch_is_kept(self) -> None:
        built, folder = program("endings", ENGINES[0]), SCRATCH / "endings"
        folder.mkdir()
        for plant, (status, words) in ENDINGS.items():
            self.assertEqual(run("cushim", "record", "-o", folder / plant, "--", built, PLANT=plant).returncode, status)
            self.assertRegex(run("cushim", "show", folder / plant).stdout, f"\n2 launches, .*; the program {words}\n$")
            if plant != "interrupt":
                report = verify(folder / plant, built, PLANT=plant)
                self.assertEqual((report["launches"], report["findings"]), (2, []), plant)
        self.assertEqual(sorted(os.listdir(folder)), sorted(ENDINGS))

    def test_on_a_gpu(self) -> None:
        built, recorded = program("endings", ENGINES[0]), HERE / "gpu" / "endings.trace"
        self.assertEqual(verify(recorded, built, PLANT="abort")["findings"], [])
        self.assertEqual([error["cause"] for error in verify(recorded, built, PLANT="134")["errors"]], ["status"])

    def test_another_end_differs(self) -> None:
        built = program("endings", ENGINES[0])
        for plant in "abort", "_exit":
            result = run("cushim", "verify", trace("endings", ENGINES[0]), "--", built, PLANT=plant)
            self.assertEqual(result.returncode, 1)
            self.assertIn(f"the program {ENDINGS[plant][1]}; when recorded, it exited with status 0", result.stdout)
            self.assertNotIn("0 differ", result.stdout)

    def test_a_stray_pointer_is_no_pass(self) -> None:
        built, recorded = program("endings", ENGINES[0]), SCRATCH / "stray.trace"
        run("cushim", "record", "-o", recorded, "--", built, PLANT="stray")
        errors = verify(recorded, built, PLANT="stray")["errors"]
        self.assertEqual([(e["cause"], e["launch"], e["argument"]) for e in errors], [("uncompared", 1, 1)])
