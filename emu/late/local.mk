# Modules of PTX, whose kernels are lowered at their first launch.
emu_sources += \
    emu/abi/prebuilt.h \
    emu/abi/unit.h \
    emu/late/binary.c \
    emu/late/binary.h \
    emu/late/functions.c \
    emu/late/functions.h \
    emu/late/module.c \
    emu/late/module.h \
    emu/late/prebuilt.c \
    emu/late/prebuilt.h \
    emu/late/registers.c \
    emu/late/registers.h \
    emu/late/registration.c \
    emu/late/registration.h \
    emu/late/state.h \
    emu/late/tool.c \
    emu/late/tool.h \
    emu/late/twin.h \
    emu/late/unit.c \
    emu/late/unit.h \
    emu/late/variables.c \
    emu/late/variables.h \
    emu/late/versions.c \
    emu/late/versions.h \
    emu/support/cache.c \
    emu/support/cache.h

if EMULATION
emu/late/tool.$(OBJEXT) cross/emu/late/tool.o: AM_CPPFLAGS += -DCUSHIM_TOOLKITDIR='"$(toolkitdir)"'
emu/late/tool.$(OBJEXT): config.status

# Kernels call what these define. The API and a twin's probe are not in every link.
objects_of = $(patsubst %.c,%.$(OBJEXT),$(filter %.c,$(1)))
required_objects = $(call objects_of,$(filter emu/device/% emu/libs/% emu/core/exec/readers.c emu/core/os/pthreads.c,$(emu_sources)))
optional_objects = $(call objects_of,$(filter emu/api/runtime/in_kernel%,$(api_sources)) runtime/trace/verify/twin_probe.c)
list_functions = "$$($(CC) -print-prog-name=nm)" -gP --defined-only $(2) | $(AWK) '$$2 == "T" { print $$1, "$(1)" }'

emu/late/functions.$(OBJEXT): emu/late/functions.inc

emu/late/functions.inc: $(required_objects) $(optional_objects)
	$(AM_V_GEN)$(MKDIR_P) $(@D) && \
	    { $(call list_functions,REQUIRED,$(required_objects)) && $(call list_functions,OPTIONAL,$(optional_objects)); } | \
	    LC_ALL=C sort -u | $(AWK) '/^cushim_/ { print $$2 "(" $$1 ")" }' >$@

CLEANFILES += emu/late/functions.inc
endif
