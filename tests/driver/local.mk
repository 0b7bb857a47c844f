# Tests of cushim-cc, its rewriter, and cushim's own subcommands.

check_PROGRAMS += tests/driver/rewriter
fuzz_target = tests/driver/rewriter_fuzz.c tests/driver/rewriter_fuzz.h
tests_driver_rewriter_SOURCES = tests/driver/rewriter.c $(fuzz_target)
tests_driver_rewriter_LDADD = tools/librewrite.a tools/libsupport.a
TESTS += tests/driver/rewriter

check_PROGRAMS += tests/unit/support
tests_unit_support_LDADD = $(layer_archive) $(SYSTEM_LIBS)
TESTS += tests/unit/support

driver_tests = \
	tests/driver/build_caches.py \
	tests/driver/build_systems.py \
	tests/driver/cache.py \
	tests/driver/cccl.py \
	tests/driver/clang_frontend.py \
	tests/driver/command_line.py \
	tests/driver/device_link.py \
	tests/driver/faults.py \
	tests/driver/frontends.py \
	tests/driver/install.sh \
	tests/driver/linking.py \
	tests/driver/loading.py \
	tests/driver/lockstep.py \
	tests/driver/lowering.py \
	tests/driver/memory.py \
	tests/driver/other_cpus.py \
	tests/driver/portable.py \
	tests/driver/retries.py \
	tests/driver/running.py \
	tests/driver/sources.py \
	tests/driver/users_macros.py

EXTRA_DIST += $(driver_tests) tests/driver/memory.cu tests/driver/mishaps.cu tests/driver/programs.py
EXTRA_DIST += tests/driver/no_image.cu tests/driver/no_image.expected

if EMULATION
TESTS += $(driver_tests)
endif

# `make fuzz` runs libFuzzer on the rewriter, from pieces of the cases. The tools never free, so each process has a short life.
.PHONY: fuzz
if LLVM
FUZZ_SECONDS = 60
fuzzer = tests/driver/fuzzer
CLEANFILES += $(fuzzer)

$(fuzzer): $(fuzz_target) $(tools_librewrite_a_SOURCES) $(tools_libsupport_a_SOURCES)
	$(AM_V_CCLD)$(MKDIR_P) $(@D) && $(CLANG) $(DEFAULT_INCLUDES) $(AM_CPPFLAGS) -O1 -g \
	    -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all $(filter-out %/layout.c,$(filter %.c,$^)) -o $@

fuzz: $(fuzzer)
	corpus=$$(mktemp -d) && trap 'rm -rf "$$corpus"' EXIT && \
	cat $(srcdir)/tests/driver/rewriter.c $(srcdir)/tests/cases/*/*.cu | split -a4 -C400 - "$$corpus/" && \
	$(fuzzer) -fork=1 -ignore_timeouts=0 -timeout=10 -max_total_time=$(FUZZ_SECONDS) -max_len=400 -close_fd_mask=2 "$$corpus"
endif
