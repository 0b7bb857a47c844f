toolkit_headers += \
	emu/include/channel_descriptor.h \
	emu/include/surface_types.h \
	emu/include/texture_types.h \
	emu/include/cushim/array_types.h \
	emu/include/cushim/sampler.h \
	emu/include/cushim/texel_types.def \
	emu/include/cushim/texture_api.def \
	emu/include/cushim/texture_functions.h
