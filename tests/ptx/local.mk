if LLVM
TESTS += tests/ptx/refusals.py
endif

EXTRA_DIST += tests/ptx/refusals.py
