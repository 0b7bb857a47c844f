# The device language's headers, and the little of the archive that only they call.
toolkit_headers += \
	emu/include/cushim/abi.h \
	emu/include/cushim/atomics.h \
	emu/include/cushim/bits.h \
	emu/include/cushim/device_language.h \
	emu/include/cushim/device_libc.h \
	emu/include/cushim/device_support.h \
	emu/include/cushim/memory_access.h \
	emu/include/cushim/synchronization.h \
	emu/include/cushim/vectors.def \
	emu/include/cushim/warp.h \
	emu/include/device_functions.h \
	emu/include/device_launch_parameters.h \
	emu/include/host_defines.h \
	emu/include/vector_functions.h \
	emu/include/vector_types.h

emu_sources += emu/device/wide_atomic.c
