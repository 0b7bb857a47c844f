# Not the folder as a whole, whose name is that of the target below.
EXTRA_DIST += $(addprefix bench/,$(notdir $(wildcard $(addprefix $(srcdir)/bench/*.,cu cl h py sh))))

.PHONY: bench
bench: $(toolchain)
	$(srcdir)/bench/run.py --cc $(cushim_cc)
