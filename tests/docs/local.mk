# The test of the commands that the README and docs/ show.

if EMULATION
TESTS += tests/docs/pages.py
endif

.PHONY: performance-chart
performance-chart:
	python3 -B $(srcdir)/tests/docs/chart.py >$(srcdir)/docs/performance.svg

EXTRA_DIST += tests/docs/chart.py
EXTRA_DIST += tests/docs/files tests/docs/jobs.py tests/docs/markdown.py tests/docs/pages.py
