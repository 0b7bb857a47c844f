# Tests of --check, -G and --coverage.

checking_tests = tests/check/events.py tests/check/findings.py tests/check/tools.py

EXTRA_DIST += \
	$(checking_tests) \
	tests/check/apart.cu \
	tests/check/defects \
	tests/check/emitting.cu \
	tests/check/library.cu \
	tests/check/lockstep.cu \
	tests/check/marks.py \
	tests/check/ordering.cu \
	tests/check/pointers.cu \
	tests/check/printing_reader.c \
	tests/check/stepped.cu \
	tests/check/tickets.cu \
	tests/check/values.cu

if EMULATION
TESTS += $(checking_tests)
endif
