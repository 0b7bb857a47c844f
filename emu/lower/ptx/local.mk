emu_sources += emu/device/fragments.c emu/device/ptx_support.c emu/device/ptx_support.h

lower_sources += \
	emu/lower/ptx/asynchronous.c \
	emu/lower/ptx/atomic.c \
	emu/lower/ptx/bits.c \
	emu/lower/ptx/compare.c \
	emu/lower/ptx/constants.c \
	emu/lower/ptx/control.c \
	emu/lower/ptx/convert.c \
	emu/lower/ptx/floating.c \
	emu/lower/ptx/instruction.c \
	emu/lower/ptx/instructions.def \
	emu/lower/ptx/integer.c \
	emu/lower/ptx/lasting.c \
	emu/lower/ptx/lasting.h \
	emu/lower/ptx/lexer.c \
	emu/lower/ptx/lexer.h \
	emu/lower/ptx/matrix.c \
	emu/lower/ptx/memory.c \
	emu/lower/ptx/operands.c \
	emu/lower/ptx/parser.c \
	emu/lower/ptx/ptx.c \
	emu/lower/ptx/ptx.h \
	emu/lower/ptx/reals.c \
	emu/lower/ptx/site.c \
	emu/lower/ptx/site.h \
	emu/lower/ptx/special_registers.c \
	emu/lower/ptx/syntax.h \
	emu/lower/ptx/translator.h \
	emu/lower/ptx/types.c \
	emu/lower/ptx/types.def \
	emu/lower/ptx/types.h \
	emu/lower/ptx/values.c \
	emu/lower/ptx/video.c \
	emu/lower/ptx/warp.c
