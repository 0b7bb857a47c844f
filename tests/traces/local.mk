# tests/traces/: the tests of cross-checking, and the traces that a GPU recorded for them.

check_PROGRAMS += tests/unit/trace_elements tests/unit/trace_format tests/unit/trace_verifiers
TESTS += tests/unit/trace_elements tests/unit/trace_format tests/unit/trace_verifiers

tests_unit_trace_elements_LDADD = $(tracer_archive) $(SYSTEM_LIBS)

# The tracer is compiled again, so that the fuzzer has sanitizers, and so that leaks show.
check_LIBRARIES = tests/traces/libsanitized.a
tests_traces_libsanitized_a_SOURCES = $(tracer_sources) emu/support/demangle.c emu/support/ranges.c
tests_traces_libsanitized_a_CFLAGS = $(AM_CFLAGS) $(SANITIZER_FLAGS)
tests_unit_trace_format_CFLAGS = $(tests_traces_libsanitized_a_CFLAGS)
tests_unit_trace_format_LDADD = tests/traces/libsanitized.a $(tracer_archive) $(COMPRESSION_LIBS) $(SYSTEM_LIBS)
tests_unit_trace_verifiers_CFLAGS = $(tests_traces_libsanitized_a_CFLAGS)
tests_unit_trace_verifiers_LDADD = $(tests_unit_trace_format_LDADD)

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

# And with the GPU's very bits, where there is an nvcc. Fibers are quicker to build, and compute the same.
check_PROGRAMS += kernels/cushim-kernels-exact
kernels_cushim_kernels_exact_SOURCES = $(kernel_program)
kernels_cushim_kernels_exact_DEPENDENCIES = $(kernel_hosts:.c=.exact.o) $(layer_archive)
kernels_cushim_kernels_exact_LDADD = $(kernels_cushim_kernels_exact_DEPENDENCIES) $(layer_libs)
CLEANFILES += $(kernel_hosts:.c=.exact.o)
endif

%.exact.o: %.cu $(kernel_headers) $(toolchain)
	$(compile_kernels) --backend=emu --engine=fiber $(if $(filter nvcc,$(FRONTENDS)),--exact-math)

%.portable.o: %.cu $(kernel_headers) $(toolchain)
	$(compile_kernels) --backend=emu --engine=portable

# These two need a GPU. The second records into a folder of its own: the committed traces stay as they are, since they
# also show that those of older releases still verify.
crosscheck_kernels = PATH="$(abs_builddir)/bin:$$PATH" $(srcdir)/tests/traces/crosscheck.sh kernels/cushim-kernels
record_on_gpu = $(cushim_cc) --backend=cuda -arch=native --extended-lambda $(srcdir)/tests/traces/$$name.cu \
    -lcublas -lcublasLt -lcufft -lcurand -o $$name && bin/cushim record -o gpu.traces/$$name.trace -- ./$$name

.PHONY: crosscheck record-traces
crosscheck: bin/cushim kernels/cushim-kernels
	$(crosscheck_kernels) small crosscheck.traces && rm -r crosscheck.traces

record-traces: bin/cushim kernels/cushim-kernels
	$(crosscheck_kernels) tiny gpu.traces/kernels
	for name in answers atomics awkward excuses images libraries terms; do $(record_on_gpu) && rm $$name || exit; done
	name=waiting; $(record_on_gpu) host copy blocking kernel graph queued && rm $$name
	name=endings; export PLANT=abort; $(record_on_gpu); test $$? = 134 && rm $$name

EXTRA_DIST += \
	tests/traces/answers.cu \
	tests/traces/atomics.cu \
	tests/traces/awkward.cu \
	tests/traces/crosscheck.sh \
	tests/traces/endings.cu \
	tests/traces/excuses.cu \
	tests/traces/gpu \
	tests/traces/images-without-arrays.trace \
	tests/traces/images.cu \
	tests/traces/libraries.cu \
	tests/traces/lockstep.cu \
	tests/traces/plant.h \
	tests/traces/planted.cu \
	tests/traces/run.py \
	tests/traces/separate.cu \
	tests/traces/solves.cu \
	tests/traces/starved.cu \
	tests/traces/support.py \
	tests/traces/terms.cu \
	tests/traces/test_endings.py \
	tests/traces/test_excuses.py \
	tests/traces/test_failures.py \
	tests/traces/test_images.py \
	tests/traces/test_recorded.py \
	tests/traces/test_reports.py \
	tests/traces/test_twin_engines.py \
	tests/traces/test_waiting.py \
	tests/traces/version-1.cu \
	tests/traces/version-1.trace \
	tests/traces/waiting.cu
