# tools/linker: the ld of `cushim exec`. It has a folder to itself, which can go on PATH without our nvcc.

linking_sources = tools/linker/inputs.c tools/linker/inputs.h tools/linker/vendor.c
bin_cushim_cc_SOURCES += $(linking_sources)
bin_cushim_SOURCES += $(linking_sources)

toolkitlinkerdir = $(toolkitdir)/linker
toolkitlinker_PROGRAMS = lib/cushim/linker/ld
lib_cushim_linker_ld_SOURCES = $(linking_sources) tools/linker/main.c
lib_cushim_linker_ld_LDADD = tools/libsupport.a
toolchain += $(toolkitlinker_PROGRAMS)
