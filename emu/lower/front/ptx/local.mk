inline_sources += emu/device/grid_group.c
emu_sources += emu/device/ptx_support.c emu/device/ptx_support.h
EXTRA_DIST += emu/device/grid_group.c

lower_sources += \
	emu/lower/front/ptx/assembly.c \
	emu/lower/front/ptx/asynchronous.c \
	emu/lower/front/ptx/atomic.c \
	emu/lower/front/ptx/bits.c \
	emu/lower/front/ptx/calls.c \
	emu/lower/front/ptx/compare.c \
	emu/lower/front/ptx/control.c \
	emu/lower/front/ptx/convert.c \
	emu/lower/front/ptx/derivations.c \
	emu/lower/front/ptx/derivations.h \
	emu/lower/front/ptx/exponential.c \
	emu/lower/front/ptx/floating.c \
	emu/lower/front/ptx/grid_sync.c \
	emu/lower/front/ptx/images.c \
	emu/lower/front/ptx/images.h \
	emu/lower/front/ptx/instruction.c \
	emu/lower/front/ptx/instructions.def \
	emu/lower/front/ptx/integer.c \
	emu/lower/front/ptx/lines.c \
	emu/lower/front/ptx/matrix.c \
	emu/lower/front/ptx/matrix.h \
	emu/lower/front/ptx/memory.c \
	emu/lower/front/ptx/module.c \
	emu/lower/front/ptx/module.h \
	emu/lower/front/ptx/narrow.c \
	emu/lower/front/ptx/operands.c \
	emu/lower/front/ptx/persistent.c \
	emu/lower/front/ptx/pointers.c \
	emu/lower/front/ptx/provided.c \
	emu/lower/front/ptx/quad_pairs.c \
	emu/lower/front/ptx/reals.c \
	emu/lower/front/ptx/special_registers.c \
	emu/lower/front/ptx/surface.c \
	emu/lower/front/ptx/texture.c \
	emu/lower/front/ptx/translator.h \
	emu/lower/front/ptx/values.c \
	emu/lower/front/ptx/variables.c \
	emu/lower/front/ptx/video.c \
	emu/lower/front/ptx/warp.c \
	emu/lower/front/ptx/wmma.c
