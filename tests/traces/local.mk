# tests/traces/: the tests of cross-checking, and the traces that a GPU recorded for them.

check_PROGRAMS += tests/unit/trace_elements tests/unit/trace_format
TESTS += tests/unit/trace_elements tests/unit/trace_format

tests_unit_trace_elements_LDADD = $(layer_archive) $(SYSTEM_LIBS)

# The reader is compiled again, so that the fuzzer has sanitizers.
tests_unit_trace_format_SOURCES = \
	runtime/trace/checksum.c \
	runtime/trace/codec.c \
	runtime/trace/file.c \
	runtime/trace/format.c \
	runtime/trace/names.c \
	runtime/trace/reader.c \
	runtime/trace/writer.c \
	tests/unit/trace_format.c
tests_unit_trace_format_CFLAGS = $(AM_CFLAGS) $(SANITIZER_FLAGS)

if EMULATION
TESTS += tests/traces/run.py
endif

# The collection on the portable engine; kernels/cushim-kernels has the other two.
if LLVM
check_PROGRAMS += kernels/cushim-kernels-portable
kernels_cushim_kernels_portable_SOURCES = $(kernel_program)
kernels_cushim_kernels_portable_DEPENDENCIES = $(kernel_hosts:.c=.portable.o) $(layer_archive)
kernels_cushim_kernels_portable_LDADD = $(kernels_cushim_kernels_portable_DEPENDENCIES) $(layer_libs)
CLEANFILES += $(kernel_hosts:.c=.portable.o)

# And with the GPU's very bits, where there is a libdevice. Fibers are quicker to build, and compute the same.
check_PROGRAMS += kernels/cushim-kernels-exact
kernels_cushim_kernels_exact_SOURCES = $(kernel_program)
kernels_cushim_kernels_exact_DEPENDENCIES = $(kernel_hosts:.c=.exact.o) $(layer_archive)
kernels_cushim_kernels_exact_LDADD = $(kernels_cushim_kernels_exact_DEPENDENCIES) $(layer_libs)
CLEANFILES += $(kernel_hosts:.c=.exact.o)
endif

%.exact.o: %.cu $(kernel_headers) $(toolchain)
	$(compile_kernels) --backend=emu --engine=fiber $(if $(LIBDEVICE),--exact-math)

%.portable.o: %.cu $(kernel_headers) $(toolchain)
	$(compile_kernels) --backend=emu --engine=portable

# These two need a GPU. The second replaces the committed traces, but never version-1.trace or
# libraries-unseen.trace.
crosscheck_kernels = PATH="$(abs_builddir)/bin:$$PATH" $(srcdir)/tests/traces/crosscheck.sh kernels/cushim-kernels
gpu_traces = $(srcdir)/tests/traces/gpu

.PHONY: crosscheck record-traces
crosscheck: bin/cushim kernels/cushim-kernels
	$(crosscheck_kernels) small crosscheck.traces && rm -r crosscheck.traces

record-traces: bin/cushim kernels/cushim-kernels
	$(crosscheck_kernels) tiny $(gpu_traces)/kernels
	for name in atomics awkward libraries; do \
	    $(cushim_cc) --backend=cuda -arch=native --extended-lambda $(srcdir)/tests/traces/$$name.cu \
	        -lcublas -lcublasLt -lcufft -lcurand -o traced && \
	    bin/cushim record -o $(gpu_traces)/$$name.trace -- ./traced && rm traced || exit; \
	done

EXTRA_DIST += \
	tests/traces/atomics.cu \
	tests/traces/awkward.cu \
	tests/traces/crosscheck.sh \
	tests/traces/excuses.cu \
	tests/traces/gpu \
	tests/traces/libraries.cu \
	tests/traces/plant.h \
	tests/traces/planted.cu \
	tests/traces/run.py \
	tests/traces/separate.cu \
	tests/traces/support.py \
	tests/traces/test_excuses.py \
	tests/traces/test_failures.py \
	tests/traces/test_recorded.py \
	tests/traces/test_reports.py \
	tests/traces/version-1.cu \
	tests/traces/version-1.trace
