if LLVM
TESTS += tests/lower/blocks.py tests/lower/passes.py tests/lower/units.py
export FILECHECK = $(dir $(CLANG))FileCheck
endif

EXTRA_DIST += tests/lower/blocks.py tests/lower/fusion tests/lower/harness.py tests/lower/passes.py \
	tests/lower/ptx tests/lower/scalar tests/lower/simd tests/lower/units.py
