if NVCC_FRONTEND
TESTS += tests/late/run.py
endif

EXTRA_DIST += \
	tests/late/constructor.cu \
	tests/late/count.cuh \
	tests/late/harness.py \
	tests/late/launches.cu \
	tests/late/other.cu \
	tests/late/registers.cu \
	tests/late/registers.expected \
	tests/late/run.py
