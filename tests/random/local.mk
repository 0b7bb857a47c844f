if LLVM
TESTS += tests/random/quick.py
endif

EXTRA_DIST += \
	tests/random/calls.py \
	tests/random/collectives.py \
	tests/random/compare.py \
	tests/random/control.py \
	tests/random/cooperation.py \
	tests/random/data.py \
	tests/random/expressions.py \
	tests/random/floating/fmad-false.txt \
	tests/random/floating/fmad-true-unseen.txt \
	tests/random/floating/fmad-true.txt \
	tests/random/floating/harness.cuh \
	tests/random/floating/measure.py \
	tests/random/floating/styles.py \
	tests/random/floating/writer.py \
	tests/random/handovers.py \
	tests/random/harness.cuh \
	tests/random/kernel.py \
	tests/random/layouts.py \
	tests/random/meetings.py \
	tests/random/model.py \
	tests/random/oracle.py \
	tests/random/quick.py \
	tests/random/teams.py \
	tests/random/tiles.py \
	tests/random/waits.py \
	tests/random/walks.py
