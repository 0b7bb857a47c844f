#!/usr/bin/env python3
"""The tests of cross-checking, which are unittest's cases. They share their builds, so they run one at a time."""

import unittest

from harness import Folder, SkipError, main, test
from support import HERE


def add_tests(found: unittest.TestSuite | unittest.TestCase) -> None:
    def run(_: Folder) -> None:
        try:
            found.debug()
        except unittest.SkipTest as reason:
            raise SkipError(reason) from None

    if isinstance(found, unittest.TestCase):
        test(run, found.id())
    else:
        for each in found:
            add_tests(each)


add_tests(unittest.defaultTestLoader.discover(str(HERE)))
main(jobs=1)
