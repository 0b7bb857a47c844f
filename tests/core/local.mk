# Tests of the core, which need no CUDA compiler.
if EMULATION
check_PROGRAMS += tests/core/core
tests_core_core_SOURCES = \
    tests/core/blocks.c \
    tests/core/faults.c \
    tests/core/harness.c \
    tests/core/harness.h \
    tests/core/memory.c \
    tests/core/modules.c \
    tests/core/process.c \
    tests/core/queues.c \
    tests/core/settings.c \
    tests/core/waiting.c \
    tests/core/warps.c
# With an observer.o of its own, it leaves the tracer in the archive.
tests_core_core_LDADD = emu/core/sched/observer.$(OBJEXT) $(layer_archive) $(SYSTEM_LIBS)

TESTS += tests/core/core tests/core/sanitizers.sh
endif

EXTRA_DIST += tests/core/sanitizers.sh
