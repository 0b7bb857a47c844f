# The device's math library, and the headers that are built on it.
toolkit_headers += \
	emu/include/cushim/dpx.h \
	emu/include/cushim/intrinsics.h \
	emu/include/cushim/math_api.def \
	emu/include/cushim/math_library.h \
	emu/include/cushim/math_overloads.h \
	emu/include/cushim/video.def \
	emu/include/math_functions.h
