emu_sources += emu/device/fragments.c emu/device/ptx_support.c emu/device/ptx_support.h

lower_sources += \
	emu/lower/front/ptx/asynchronous.c \
	emu/lower/front/ptx/atomic.c \
	emu/lower/front/ptx/bits.c \
	emu/lower/front/ptx/compare.c \
	emu/lower/front/ptx/control.c \
	emu/lower/front/ptx/convert.c \
	emu/lower/front/ptx/floating.c \
	emu/lower/front/ptx/instruction.c \
	emu/lower/front/ptx/instructions.def \
	emu/lower/front/ptx/integer.c \
	emu/lower/front/ptx/matrix.c \
	emu/lower/front/ptx/memory.c \
	emu/lower/front/ptx/operands.c \
	emu/lower/front/ptx/persistent.c \
	emu/lower/front/ptx/ptx.c \
	emu/lower/front/ptx/reals.c \
	emu/lower/front/ptx/special_registers.c \
	emu/lower/front/ptx/translator.h \
	emu/lower/front/ptx/values.c \
	emu/lower/front/ptx/video.c \
	emu/lower/front/ptx/warp.c
