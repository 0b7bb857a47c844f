# cross.mk: for --with-cross, the parts of the toolkit that end up in a program, built again for another machine.

if CROSS
cross_folder = $(toolkit)/cross/$(CROSS_TRIPLE)
crosslibdir = $(exec_prefix)/$(cross_folder)
crosslib_DATA = $(addprefix $(cross_folder)/,libcudart_static.a libcushim.a device.bc)
toolchain += $(crosslib_DATA)

# $(call cross_files,SOURCES,EXTENSION)
cross_files = $(patsubst %.c,cross/%.$(2),$(filter %.c,$(1)))
gpu_sources = runtime/backend_cuda.c runtime/backend_hip.c runtime/trace/tap/cuda%
cross_flags = $(DEFS) $(DEFAULT_INCLUDES) $(AM_CPPFLAGS) $(AM_CFLAGS)

# The native object stands in for the headers that the source includes.
cross/%.o: %.c %.$(OBJEXT)
	$(AM_V_CC)$(MKDIR_P) $(@D) && $(CROSS_TRIPLE)-gcc $(cross_flags) -Wa,-I$(srcdir) -O2 -c -o $@ $<

if LIBBACKTRACE
cross/emu/support/source_lines.o: emu/support/source_lines.c emu/support/source_lines.$(OBJEXT)
	$(AM_V_CC)$(call fold_libbacktrace,$(CROSS_TRIPLE)-gcc $(cross_flags) -O2)
endif

cross/%.bc: %.c %.$(OBJEXT)
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(CLANG) --target=$(CROSS_TRIPLE) $(cross_flags) $(bitcode_flags) -o $@ $<

cross/tapped.o: $(call cross_files,$(tapped_sources),o)
	$(AM_V_CCLD)$(CROSS_TRIPLE)-gcc -r -nostdlib -o $@ $^

$(cross_folder)/libcudart_static.a: $(call cross_files,$(lib_cushim_lib64_libcudart_static_a_SOURCES),o)
$(cross_folder)/libcushim.a: $(call cross_files,$(filter-out $(gpu_sources),$(lib_libcushim_a_SOURCES)),o)
$(cross_folder)/%.a: cross/tapped.o
	$(AM_V_AR)$(MKDIR_P) $(@D) && rm -f $@ && $(CROSS_TRIPLE)-ar crs $@ $^

$(cross_folder)/device.bc: $(call cross_files,$(inline_sources),bc)
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(LLVM_LINK) -o $@ $^
endif

clean-local: clean-cross
.PHONY: clean-cross
clean-cross:
	rm -rf cross $(toolkit)/cross
