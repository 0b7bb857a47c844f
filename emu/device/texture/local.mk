inline_sources += emu/device/texture/plain.c

emu_sources += \
	emu/device/texture/configure.c \
	emu/device/texture/cube.c \
	emu/device/texture/cube.h \
	emu/device/texture/gradient.c \
	emu/device/texture/plain.c \
	emu/device/texture/query.c \
	emu/device/texture/sample.c \
	emu/device/texture/srgb.def \
	emu/device/texture/surface.c \
	emu/device/texture/texel.c \
	emu/device/texture/texel.h \
	emu/device/texture/texture.h \
	emu/include/cushim/texture_instructions.h

toolkit_headers += \
	emu/include/channel_descriptor.h \
	emu/include/surface_types.h \
	emu/include/texture_types.h \
	emu/include/cushim/array_types.h \
	emu/include/cushim/sampler.h \
	emu/include/cushim/texel_types.def \
	emu/include/cushim/texture_api.def \
	emu/include/cushim/texture_functions.h
