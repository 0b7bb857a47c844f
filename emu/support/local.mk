# What the emulator, the launch layer and the tracer all use. Every configuration builds it.
support_sources += \
	emu/support/arithmetic.h \
	emu/support/command.c \
	emu/support/command.h \
	emu/support/demangle.c \
	emu/support/demangle.h \
	emu/support/environment.c \
	emu/support/environment.def \
	emu/support/environment.h \
	emu/support/json.c \
	emu/support/json.h \
	emu/support/list.h \
	emu/support/ranges.c \
	emu/support/ranges.h \
	emu/support/source_lines.c \
	emu/support/source_lines.h \
	emu/support/spelling.c \
	emu/support/spelling.h \
	emu/support/users_file.c \
	emu/support/users_file.h \
	emu/support/vendor_libraries.def
