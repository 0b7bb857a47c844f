emu_sources += \
	emu/device/tensor/avx2.c \
	emu/device/tensor/avx512.c \
	emu/device/tensor/doubles.inc \
	emu/device/tensor/formats.inc \
	emu/device/tensor/integers.inc \
	emu/device/tensor/plain.c \
	emu/device/tensor/product.c \
	emu/device/tensor/products.inc \
	emu/device/tensor/reals.inc \
	emu/device/tensor/runs.inc \
	emu/device/tensor/tensor.h \
	emu/device/tensor/vectors.h \
	emu/include/cushim/fragment_layout.h

if EMULATION
check_PROGRAMS += tests/unit/tensor_core
TESTS += tests/unit/tensor_core
tests_unit_tensor_core_SOURCES = tests/unit/tensor_core.c tests/unit/tensor_reference.c tests/unit/tensor_reference.h
tests_unit_tensor_core_LDADD = $(cudart_archive) $(SYSTEM_LIBS)
endif
