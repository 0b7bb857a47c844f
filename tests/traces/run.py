#!/usr/bin/env python3
"""Run the tests of cross-checking, or those whose names hold an argument, and report in TAP."""

import sys
import unittest
from collections.abc import Iterator

from support import HERE


def flatten(suite: unittest.TestSuite) -> Iterator[unittest.TestCase]:
    for each in suite:
        if isinstance(each, unittest.TestSuite):
            yield from flatten(each)
        else:
            yield each


def main() -> int:
    found = flatten(unittest.defaultTestLoader.discover(str(HERE)))
    tests = [test for test in found if any(word in test.id() for word in sys.argv[1:] or [""])]
    print(f"1..{len(tests)}")
    failed = False
    for number, test in enumerate(tests, 1):
        result = unittest.TestResult()
        test.run(result)
        skip = "".join(f" # SKIP {reason}" for _, reason in result.skipped)
        print(f"{'ok' if result.wasSuccessful() else 'not ok'} {number} - {test.id()}{skip}", flush=True)
        for _, text in result.failures + result.errors:
            print("\n".join(f"# {line}" for line in text.splitlines()))
            failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
