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

EXTRA_DIST += \
	tests/traces/atomics.cu \
	tests/traces/awkward.cu \
	tests/traces/planted.cu \
	tests/traces/run.py \
	tests/traces/support.py \
	tests/traces/test_failures.py \
	tests/traces/test_reports.py \
	tests/traces/version-1.cu
