"""Every engine is held to traces that a GPU recorded."""

import os
import unittest
from pathlib import Path

from support import ENGINES, HERE, SCRATCH, TWIN_ENGINES, line, program, run, verify


class Recorded(unittest.TestCase):
    def test_the_collection(self) -> None:
        for engine in ENGINES:
            built = (
                Path.cwd()
                / "kernels"
                / ("cushim-kernels" + ("-portable" if engine == "portable" and TWIN_ENGINES else ""))
            )
            fibers = str(int(engine == "fiber"))
            kernels = run(built, "--list").stdout.split()
            self.assertTrue(kernels)
            for kernel in kernels:
                trace = HERE / "gpu" / "kernels" / f"{kernel}.trace"
                program_options = ["--backend=emu", "--size=tiny", "--repeat=1", kernel]
                result = run("cushim", "verify", trace, "--", built, *program_options, CUSHIM_FIBERS=fibers)
                self.assertEqual(result.returncode, 0, f"{kernel} on {engine}\n{result.stdout}{result.stderr}")
                self.assertNotIn("not compared", result.stdout)

    @unittest.skipUnless(TWIN_ENGINES, "needs LLVM")
    @unittest.skipUnless("nvcc" in os.environ.get("FRONTENDS", "nvcc"), "needs nvcc")
    def test_the_collection_to_the_last_bit(self) -> None:
        built = Path.cwd() / "kernels" / "cushim-kernels-exact"
        toolkit = str(Path.cwd() / "lib" / "cushim")  # Automake linked it, so it does not know where that is
        kernels = run(built, "--list").stdout.split()
        self.assertTrue(kernels)
        for kernel in kernels:
            trace = HERE / "gpu" / "kernels" / f"{kernel}.trace"
            command = (built, "--size=tiny", "--repeat=1", kernel)
            result = run("cushim", "verify", "--ulp=0", trace, "--", *command, CUSHIM_TOOLKIT=toolkit)
            self.assertEqual(result.returncode, 0, f"{kernel}\n{result.stdout}{result.stderr}")

    def test_version_1(self) -> None:
        built = program("version-1", ENGINES[0])
        report = verify(HERE / "version-1.trace", built, "--ulp=0")
        self.assertEqual((report["recorded"]["backend"], report["launches"], report["findings"]), ("cuda", 2, []))
        other_inputs = run("cushim", "verify", HERE / "version-1.trace", "--", built, "argument")
        self.assertIn("error: input differs", other_inputs.stdout)

    @unittest.skipUnless(TWIN_ENGINES, "needs LLVM")
    def test_sums_that_cancel(self) -> None:
        report = verify(
            HERE / "gpu" / "excuses.trace", program("excuses", ENGINES[0]), "--any-order", PLANT="reordered"
        )
        self.assertEqual((report["errors"], report["findings"][-1]["cause"]), ([], "rounding"))

    def test_awkward_program(self) -> None:
        for engine in ENGINES:
            report = verify(HERE / "gpu" / "awkward.trace", program("awkward", engine))
            self.assertEqual((report["launches"], report["errors"]), (24, []), engine)
            self.assertNotIn("uncompared", [finding["cause"] for finding in report["findings"]])

    @unittest.skipUnless(TWIN_ENGINES, "needs LLVM")
    def test_the_gpus_order_of_atomics_is_explained(self) -> None:
        report = verify(HERE / "gpu" / "atomics.trace", program("atomics", ENGINES[0]), CUSHIM_THREADS="1")
        found = [(error["cause"], error["first"]["line"]) for error in report["errors"]]
        self.assertEqual(found, [("order", line("atomics", f"store: {name}")) for name in ("total", "keep_multiples")])

    @unittest.skipIf(os.environ.get("MISSING_LIBRARIES", "").strip(), "needs the host's BLAS and FFTW")
    def test_library_calls(self) -> None:
        built = program("libraries", ENGINES[0], "-lcublas", "-lcublasLt", "-lcufft", "-lcurand")
        own = SCRATCH / "libraries.trace"
        run("cushim", "record", "-o", own, "--", built)
        self.assertEqual(verify(own, built, "--ulp=0")["findings"], [])
        # The second is of a link that hid the calls from the tap, as every link once did.
        for name, launches, blamed in ("libraries", 18, "cublasSgemm"), ("libraries-unseen", 2, "halve"):
            recorded = HERE / "gpu" / f"{name}.trace"
            report = verify(recorded, built)
            self.assertEqual((report["launches"], report["errors"]), (launches, []))
            planted = run("cushim", "verify", recorded, "--", built, "argument").stdout
            self.assertRegex(planted, rf"error: library result differs: launch \d+, {blamed}")
            self.assertRegex(planted, r"cublasSgem[mv] wrote this before the launch")
            self.assertNotRegex(planted, "real difference|input differs")

    @unittest.skipIf(os.environ.get("MISSING_LIBRARIES", "").strip(), "needs the host's BLAS and FFTW")
    def test_library_results_among_sentinels_and_on_the_host(self) -> None:
        built, recorded = program("answers", ENGINES[0], "-lcublas"), HERE / "gpu" / "answers.trace"
        self.assertEqual(verify(recorded, built)["errors"], [])
        for call in "cublasSscal", "cublasSaxpy", "cublasSdot", "cublasIsamax":
            errors = verify(recorded, built, PLANT=call)["errors"]
            self.assertEqual([(error["cause"], error["kernel"]) for error in errors], [("library", call)])

    @unittest.skipIf(os.environ.get("MISSING_LIBRARIES", "").strip(), "needs the host's BLAS and FFTW")
    def test_library_results_are_judged_by_their_own_terms(self) -> None:
        built, recorded = program("terms", ENGINES[0], "-lcublas", "-lcufft", "-lcurand"), HERE / "gpu" / "terms.trace"
        report = verify(recorded, built)
        self.assertEqual(report["errors"], [])
        cancelled = {finding["kernel"] for finding in report["findings"] if finding["worst"]["ulp"] > 1 << 16}
        self.assertLessEqual({"cublasSgemm", "cublasGemmEx", "cufftExecR2C"}, cancelled)
        routines = "Sgemm", "GemmEx", "Sgemv", "Saxpy", "Srot", "Sgeam", "Strsv", "Strsm", "SgetrsBatched"
        for call in *(f"cublas{routine}" for routine in routines), "cufftExecR2C":
            errors = verify(recorded, built, PLANT=call)["errors"]
            # The rotation's other vector is not adopted, and goes on into the sum.
            blamed = [call, "cublasSgeam"] if call == "cublasSrot" else [call]
            found = [(error["cause"], error["kernel"], error["first"]["index"]) for error in errors]
            self.assertEqual(found, [("library", each, 0) for each in blamed])
