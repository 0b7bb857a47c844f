inline_sources += emu/device/texture/gradient.c emu/device/texture/plain.c

emu_sources += \
	emu/abi/textures.h \
	emu/device/texture/addressing.h \
	emu/device/texture/configure.c \
	emu/device/texture/cube.c \
	emu/device/texture/cube.h \
	emu/device/texture/filter.h \
	emu/device/texture/for_lane.c \
	emu/device/texture/for_warp.c \
	emu/device/texture/for_warp_avx2.c \
	emu/device/texture/for_warp_avx512.c \
	emu/device/texture/gradient.c \
	emu/device/texture/interior.h \
	emu/device/texture/plain.c \
	emu/device/texture/quads.h \
	emu/device/texture/query.c \
	emu/device/texture/reads.h \
	emu/device/texture/request.h \
	emu/device/texture/sample.c \
	emu/device/texture/srgb.def \
	emu/device/texture/surface.c \
	emu/device/texture/texels.h \
	emu/device/texture/texture.h \
	emu/device/texture/vectors.h \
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

if EMULATION
check_PROGRAMS += tests/unit/samplers
TESTS += tests/unit/samplers
tests_unit_samplers_LDADD = $(cudart_archive) $(SYSTEM_LIBS)
endif
