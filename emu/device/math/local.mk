# The device's math library, and the headers that are built on it.
toolkit_headers += \
	emu/include/cuComplex.h \
	emu/include/cuda_bf16.h \
	emu/include/cuda_fp16.h \
	emu/include/cuda_fp4.h \
	emu/include/cuda_fp6.h \
	emu/include/cuda_fp8.h \
	emu/include/cushim/dpx.h \
	emu/include/cushim/float16_functions.h \
	emu/include/cushim/float16_types.h \
	emu/include/cushim/intrinsics.h \
	emu/include/cushim/math_api.def \
	emu/include/cushim/math_library.h \
	emu/include/cushim/math_overloads.h \
	emu/include/cushim/narrow_support.h \
	emu/include/cushim/video.def \
	emu/include/device_types.h \
	emu/include/math_constants.h \
	emu/include/math_functions.h

math_inline_sources = \
	emu/device/math/approximate.c \
	emu/device/math/conversion.c \
	emu/device/math/error_function.c \
	emu/device/math/exact.c \
	emu/device/math/exponential.c \
	emu/device/math/fast.c \
	emu/device/math/gamma.c \
	emu/device/math/hyperbolic.c \
	emu/device/math/integer.c \
	emu/device/math/inverse_trigonometry.c \
	emu/device/math/logarithm.c \
	emu/device/math/narrow.c \
	emu/device/math/power.c \
	emu/device/math/rounding.c \
	emu/device/math/trigonometry.c

inline_sources += $(math_inline_sources)

emu_sources += \
	$(math_inline_sources) \
	emu/device/math/exponential.h \
	emu/device/math/half.h \
	emu/device/math/libm.c \
	emu/device/math/logarithm.h \
	emu/device/math/rare.c \
	emu/device/math/rare.h \
	emu/device/math/real.h \
	emu/device/math/rounding.h \
	emu/device/math/special.c

EXTRA_DIST += emu/device/math/fit.sollya

if EMULATION
check_PROGRAMS += tests/unit/math_accuracy tests/unit/narrow_formats
TESTS += tests/unit/math_accuracy tests/unit/narrow_formats
tests_unit_math_accuracy_LDADD = $(cudart_archive) $(SYSTEM_LIBS)
tests_unit_narrow_formats_LDADD = $(cudart_archive) $(SYSTEM_LIBS)
endif
