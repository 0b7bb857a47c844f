EXTRA_DIST += bench

.PHONY: bench
bench: $(toolchain)
	$(srcdir)/bench/run.py --cc $(cushim_cc)
