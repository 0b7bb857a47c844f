# tests/: what `make check` runs. A script finds the tools on PATH, and exits with 77 to be skipped.

# The build and its tests leave the user's own cache alone.
export CUSHIM_CACHE = $(abs_builddir)/cache
export CUSHIM_VERIFY_IR = 1
# Every build with LLVM has clang. A test that wants nvcc says so.
export CUSHIM_FRONTEND = clang

clean-local: clean-cache
.PHONY: clean-cache
clean-cache:
	rm -rf cache

AM_TESTS_ENVIRONMENT = \
	PATH="$(abs_builddir)/bin:$$PATH" BACKENDS="$(BACKENDS)" ENGINES="$(ENGINES)" PYTHONDONTWRITEBYTECODE=1 \
	MISSING_LIBRARIES="$(MISSING_LIBRARIES)" CCCL_VERSION="$(CCCL_VERSION)" LLVM_VERSION="$(LLVM_VERSION)" \
	FRONTENDS="$(FRONTENDS)" FRONTEND_NVCC="$(FRONTEND_NVCC)" \
	FRONTEND_INCLUDEDIR="$(FRONTEND_INCLUDEDIR)" FRONTEND_LIBDIR="$(FRONTEND_LIBDIR)"; \
	export FRONTEND_INCLUDEDIR FRONTEND_LIBDIR LLVM_VERSION; \
	export FRONTENDS FRONTEND_NVCC CCCL_VERSION MISSING_LIBRARIES PATH BACKENDS ENGINES PYTHONDONTWRITEBYTECODE;

# Python tests report in TAP, so that each case is counted.
TEST_EXTENSIONS = .py .test
PY_LOG_COMPILER = python3
PY_LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(srcdir)/build-aux/tap-driver.sh
AM_PY_LOG_DRIVER_FLAGS = --comments

EXTRA_DIST += tests/cases tests/harness.py tests/run_cases.py
EXTRA_DIST += $(patsubst %,tests/%/harness.py,check docs driver exact libs ptx random traces)

if EMULATION
TESTS += tests/run_cases.py
endif

include tests/check/local.mk
include tests/docs/local.mk
include tests/driver/local.mk
include tests/exact/local.mk
include tests/layer/local.mk
include tests/lower/local.mk
include tests/ptx/local.mk
