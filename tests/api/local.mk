# Tests of the runtime API that no GPU's output can stand for; the others are in tests/cases.
if EMULATION
check_PROGRAMS += tests/api/coverage tests/api/growth tests/api/threads
tests_api_growth_SOURCES = tests/api/growth.c tests/api/expect.h
tests_api_growth_LDADD = $(cudart_archive) $(SYSTEM_LIBS)
tests_api_threads_SOURCES = tests/api/threads.c tests/api/expect.h
tests_api_threads_LDADD = $(cudart_archive) $(SYSTEM_LIBS)

TESTS += \
    tests/api/coverage.sh \
    tests/api/driver.py \
    tests/api/growth \
    tests/api/headers.sh \
    tests/api/interface.py \
    tests/api/several_devices.sh \
    tests/api/threads
endif

.PHONY: coverage-page
coverage-page: tests/api/coverage
	tests/api/coverage >$(srcdir)/docs/reference/functions.md

EXTRA_DIST += \
    tests/api/coverage.sh \
    tests/api/declarations.py \
    tests/api/devices_wait.cu \
    tests/api/driver.py \
    tests/api/halo_exchange.cu \
    tests/api/harness.py \
    tests/api/headers.sh \
    tests/api/interface.py \
    tests/api/several_devices.cu \
    tests/api/several_devices.sh
