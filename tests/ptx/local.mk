if LLVM
TESTS += tests/ptx/forms.py tests/ptx/provided.py tests/ptx/refusals.py
endif

EXTRA_DIST += tests/ptx/forms.py tests/ptx/provided.cu tests/ptx/provided.py tests/ptx/refusals.py

# emu/ptx is compiled again, with the sanitizers.
check_PROGRAMS += tests/ptx/modules
TESTS += tests/ptx/modules
tests_ptx_modules_SOURCES = \
	$(ptx_sources) \
	tests/ptx/checks.h \
	tests/ptx/fuzz.c \
	tests/ptx/fuzz.h \
	tests/ptx/images.c \
	tests/ptx/linker.c \
	tests/ptx/modules.c \
	tests/ptx/mutations.c \
	tests/ptx/parser.c \
	tests/ptx/slices.c
tests_ptx_modules_CFLAGS = $(AM_CFLAGS) $(SANITIZER_FLAGS)
EXTRA_DIST += tests/ptx/sample.ptx

# `make fuzz-ptx` runs libFuzzer on emu/ptx, from the sample.
.PHONY: fuzz-ptx
if LLVM
CLEANFILES += tests/ptx/fuzzer

tests/ptx/fuzzer: tests/ptx/fuzz.c $(ptx_sources)
	$(AM_V_CCLD)$(MKDIR_P) $(@D) && $(CLANG) $(DEFAULT_INCLUDES) $(AM_CPPFLAGS) -O1 -g \
	    -fsanitize=fuzzer,address,undefined -fno-sanitize=function -fno-sanitize-recover=all $(filter %.c,$^) -o $@

fuzz-ptx: tests/ptx/fuzzer
	corpus=$$(mktemp -d) && trap 'rm -rf "$$corpus"' EXIT && cp $(srcdir)/tests/ptx/sample.ptx "$$corpus" && \
	$< -timeout=10 -max_total_time=$(FUZZ_SECONDS) -max_len=4096 "$$corpus"
endif
