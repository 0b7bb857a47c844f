# What the emulator, the launch layer and the tracer all use. Every configuration builds it.
support_sources += \
	emu/support/arithmetic.h \
	emu/support/demangle.c \
	emu/support/demangle.h \
	emu/support/environment.c \
	emu/support/environment.def \
	emu/support/environment.h \
	emu/support/json.c \
	emu/support/json.h \
	emu/support/list.h \
	emu/support/place.h \
	emu/support/ranges.c \
	emu/support/ranges.h \
	emu/support/source_lines.c \
	emu/support/source_lines.h \
	emu/support/spelling.c \
	emu/support/spelling.h \
	emu/support/users_file.c \
	emu/support/users_file.h \
	emu/support/vendor_libraries.def

# libbacktrace becomes a private part of the one object that calls it. So no link line has to name it, and a program may
# have a copy of its own.
if LIBBACKTRACE
# $(call fold_libbacktrace,COMPILE-COMMAND)
fold_libbacktrace = $(MKDIR_P) $(@D) && $(1) -fno-lto -r -nostdlib -o $@ $< -lbacktrace && \
    { "$$($(1) -print-prog-name=objcopy)" -w --localize-symbol='backtrace_*' $@ || { rm -f $@; false; }; }

emu/support/source_lines.$(OBJEXT): emu/support/source_lines.c emu/abi/abi.h $(filter %.h,$(support_sources)) config.h
	$(AM_V_CC)$(call fold_libbacktrace,$(COMPILE) $(LIBBACKTRACE_CPPFLAGS))
endif
