# emu/exports: the shared libraries. All code is in one, the core, whose private soname keeps the loader from ever taking
# NVIDIA's for it. What cushim links needs only that. The files with NVIDIA's sonames are for programs that others linked,
# and for dlopen; SONAME.def lists the symbols of each.

sonames = libcuda.so.1 libcudart.so.13 libcublas.so.13 libcublasLt.so.13 libcufft.so.12 libcurand.so.10 \
    libnvrtc.so.13 libnvJitLink.so.13
export_tables = $(sonames:%=$(srcdir)/emu/exports/%.def)
EXTRA_DIST += $(sonames:%=emu/exports/%.def) emu/exports/forward.c emu/exports/rows.awk emu/exports/shared.list

api_sources += emu/exports/export_table.c emu/exports/lacked.c

if EMULATION
export_rows = $(AWK) -f $(srcdir)/emu/exports/rows.awk
api_objects = $(patsubst %.c,%.$(OBJEXT),$(filter %.c,$(filter-out %/lacked.c,$(api_sources))))

emu/exports/lacked.$(OBJEXT): emu/exports/lacked.inc

# It is replaced only if it changes, which is seldom.
emu/exports/lacked.inc: emu/exports/defined.txt
	$(AM_V_at)$(export_rows) $< $(export_tables) >$@.new && { cmp -s $@.new $@ && rm $@.new || mv $@.new $@; }

emu/exports/defined.txt: $(api_objects) $(export_tables) emu/exports/rows.awk
	$(AM_V_GEN)$(MKDIR_P) $(@D) && "$$($(CC) -print-prog-name=nm)" -gP --defined-only $(api_objects) >$@

# The core

shared_core = $(toolkit)/lib64/libcudart-cushim.so
shared_symbols = $(toolkit)/lib64/cudart.exports

$(shared_symbols): emu/exports/shared.list
	$(AM_V_GEN)$(MKDIR_P) $(@D) && cp $< $@

emu/exports/entries.ld: $(export_tables) emu/exports/rows.awk
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(export_rows) $(export_tables) | sed 's/.* \(.*\))/cushim_entry_\1 = \1;/' >$@

$(shared_core): $(cudart_archive) emu/exports/entries.ld $(shared_symbols)
	$(AM_V_CCLD)$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(@F),-z,nodelete,--dynamic-list=$(shared_symbols) -o $@ \
	    -Wl,--whole-archive $< -Wl,--no-whole-archive emu/exports/entries.ld $(SYSTEM_LIBS)

# NVIDIA's sonames. Each is also the version of the library's symbols, but for the driver's, which have none.

forwarding_libraries = $(sonames:%=$(toolkit)/lib64/%)
version_options = $(if $(filter libcuda.so.1,$(@F)),,-Xlinker --default-symver)

$(forwarding_libraries): $(toolkit)/lib64/%: emu/exports/%.def emu/exports/forward.c emu/exports/rows.awk | $(shared_core)
	$(AM_V_CCLD)$(export_rows) $< >emu/exports/$*.inc && \
	    $(COMPILE) -g0 -O0 -DEXPORTS='"emu/exports/$*.inc"' $(LDFLAGS) -shared -o $@ $(srcdir)/emu/exports/forward.c \
	    -Wl,-soname,$*,-rpath,'$$ORIGIN',--disable-new-dtags $(version_options) $(shared_core)

toolkitlib_DATA += $(shared_core) $(shared_symbols) $(forwarding_libraries)

# What -lcuda and the like find. Links, since dlopen takes no linker script.
core_links = $(foreach soname,$(sonames),$(toolkit)/lib64/$(basename $(soname)))
# For LD_PRELOAD; see tools/cushim/loader.c.
preload_links = $(sonames:%=$(toolkit)/lib64/cushim-%)
library_links = $(core_links) $(preload_links)
toolkit_links += $(library_links)

$(core_links): emu/exports/local.mk | $(shared_core)
	$(call link_to,$(notdir $(shared_core)))

$(preload_links): $(toolkit)/lib64/cushim-%: | $(toolkit)/lib64/%
	$(call link_to,$*)

CLEANFILES += $(addprefix emu/exports/,defined.txt entries.ld lacked.inc $(sonames:%=%.inc))
endif
