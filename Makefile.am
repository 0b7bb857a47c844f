# Makefile.am: each folder's local.mk appends to the lists below, from which this file makes the archives.
#
# The build tree has the layout of an installation (bin/, lib/, and the toolkit folder lib/cushim/), so the tools find
# their parts in one way in both, relative to themselves.

ACLOCAL_AMFLAGS = -I m4

# An object that is written against a vendor's headers sets this for itself.
cuda_headers = -I$(srcdir)/emu/include
AM_CPPFLAGS = -D_GNU_SOURCE $(cuda_headers)
# No contraction: device code must round in the same way on every host.
AM_CFLAGS = -std=gnu11 -fPIC -ffp-contract=off -fno-math-errno $(WARNING_CFLAGS)
ARFLAGS = cr
LDADD = $(SYSTEM_LIBS)

toolkit = lib/cushim
toolkitdir = $(exec_prefix)/$(toolkit)
toolkitlibdir = $(toolkitdir)/lib64
toolkitexecdir = $(toolkitdir)/libexec
bitcodedir = $(toolkitexecdir)

cushim_cc = bin/cushim-cc
cushim_lower = lib/cushim/libexec/cushim-lower
device_bitcode = $(toolkit)/libexec/device.bc
cudart_archive = lib/cushim/lib64/libcudart_static.a
layer_archive = lib/libcushim.a
headers_stamp = $(toolkit)/headers.stamp
toolkit_links = $(headers_stamp) $(addprefix $(toolkit)/,layer/cushim.h bin/nvcc)
# Whatever make builds with cushim-cc depends on this.
toolchain = $(cushim_cc) $(layer_archive) $(toolkit_links)

support_sources =
emu_sources =
api_sources =
layer_sources =
trace_sources =
lower_sources =
inline_sources =
toolkit_headers =
compat_headers =

bin_PROGRAMS =
toolkitexec_PROGRAMS =
noinst_PROGRAMS =
noinst_LIBRARIES =
check_PROGRAMS =
include_HEADERS =
lib_LIBRARIES = $(layer_archive)
toolkitlib_LIBRARIES =
toolkitlib_DATA =
TESTS =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = README.md CONTRIBUTING.md NEWS LICENSE bootstrap docs $(toolkit_headers) $(compat_headers)

include emu/support/local.mk
include emu/ptx/local.mk
include emu/core/local.mk
include emu/device/local.mk
include emu/device/math/local.mk
include emu/device/sfu/local.mk
include emu/device/tensor/local.mk
include emu/device/texture/local.mk
include emu/check/local.mk
include emu/late/local.mk
include emu/api/local.mk
include emu/libs/local.mk
include emu/include/local.mk
include emu/lower/local.mk
include emu/lower/front/ptx/local.mk
include emu/lower/simd/local.mk
include runtime/local.mk
include runtime/compat/local.mk
include runtime/trace/local.mk
include kernels/local.mk
include tools/local.mk
include bench/local.mk
include tests/local.mk
include tests/api/local.mk
include tests/core/local.mk
include tests/late/local.mk
include tests/libs/local.mk
include tests/random/local.mk
include tests/traces/local.mk

# Archives. The emulator's cuda* functions have their own, which is never linked beside NVIDIA's.

lib_libcushim_a_SOURCES = $(layer_sources) $(trace_sources) $(support_sources)

if EMULATION
lib_libcushim_a_SOURCES += $(emu_sources)
toolkitlib_LIBRARIES += $(cudart_archive)
lib_cushim_lib64_libcudart_static_a_SOURCES = emu/abi/abi.h $(api_sources) $(emu_sources) $(trace_sources) $(support_sources)
toolchain += $(cudart_archive)

# Nothing calls the emulator's tap, which registers itself. It shares a member of each archive with the core's list of
# observers, so that whatever link takes the core takes it too.
tapped_sources = emu/core/sched/observer.c runtime/trace/tap/emu.c
EXTRA_lib_libcushim_a_SOURCES = $(tapped_sources)
lib_libcushim_a_LIBADD = runtime/tapped.o
lib_cushim_lib64_libcudart_static_a_LIBADD = runtime/tapped.o
CLEANFILES += runtime/tapped.o

runtime/tapped.o: $(tapped_sources:.c=.o)
	$(AM_V_CCLD)$(CC) $(CFLAGS) -r -nostdlib -o $@ $^
endif

# The lowering tool, and the device library that it inlines into kernels

if LLVM
toolkitexec_PROGRAMS += $(cushim_lower)
lib_cushim_libexec_cushim_lower_SOURCES = $(lower_sources) emu/support/cache.c emu/support/demangle.c emu/support/users_file.c
lib_cushim_libexec_cushim_lower_CPPFLAGS = $(AM_CPPFLAGS) $(LLVM_CPPFLAGS)
lib_cushim_libexec_cushim_lower_LDADD = $(LLVM_LIBS) $(SYSTEM_LIBS)

bitcode_DATA = $(device_bitcode)
inline_bitcode = $(patsubst %.c,%.bc,$(filter %.c,$(inline_sources)))
CLEANFILES += $(device_bitcode) $(inline_bitcode)
toolchain += $(cushim_lower) $(device_bitcode)

# The code stays scalar so that it can be widened.
bitcode_flags = -DCUSHIM_BITCODE -O2 -fno-vectorize -fno-slp-vectorize -c -emit-llvm

# The object stands in for the headers that the source includes.
%.bc: %.c %.$(OBJEXT)
	$(AM_V_GEN)$(CLANG) $(DEFAULT_INCLUDES) $(AM_CPPFLAGS) $(AM_CFLAGS) $(bitcode_flags) -o $@ $<

$(device_bitcode): $(inline_bitcode)
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(LLVM_LINK) -o $@ $(or $(inline_bitcode),/dev/null)
endif

include emu/exports/local.mk
include tools/toolkit.mk
include tools/headers.mk
include tools/cross.mk

.PHONY: toolchain
toolchain: $(toolchain)
