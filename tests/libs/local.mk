# Tests of the libraries against plain references; the GPU's recordings are in tests/cases/library.
if EMULATION
TESTS += tests/libs/libraries.py
endif

EXTRA_DIST += \
	tests/libs/blas.cu \
	tests/libs/blas_table.cpp \
	tests/libs/fft.cu \
	tests/libs/jit_link.cpp \
	tests/libs/libraries.py \
	tests/libs/rand.cu \
	tests/libs/rtc.cpp \
	tests/libs/support.cuh
