kernel_hosts = \
	kernels/histogram.c \
	kernels/matmul.c \
	kernels/nbody.c \
	kernels/partial_sums.c \
	kernels/raytrace.c \
	kernels/reduction.c \
	kernels/scan.c \
	kernels/sobel.c \
	kernels/sort.c \
	kernels/spmv.c \
	kernels/transpose.c \
	kernels/vector_add.c
kernel_devices = $(kernel_hosts:.c=.cu)
kernel_headers = kernels/raytrace.h kernels/shapes.h kernels/warp.cuh
kernel_program = $(kernel_hosts) kernels/collection.def kernels/main.c kernels/trial.c kernels/trial.h

EXTRA_DIST += $(kernel_devices) $(kernel_headers)

# NAME.BACKEND.o is NAME.cu built for that back end.
CUSHIM_CC_FLAGS = -O2
compile_kernels = $(AM_V_GEN)$(MKDIR_P) $(@D) && $(cushim_cc) $(CUSHIM_CC_FLAGS) $(exactness) -c -o $@ $<

%.all.o: %.cu $(kernel_headers) $(toolchain)
	$(compile_kernels) --backend=all

%.hip.o: %.cu $(kernel_headers) $(toolchain)
	$(compile_kernels) --backend=hip

kernels/raytrace.%.o: exactness = -fmad=false
# These two read and write pictures with cutil.
kernels/raytrace.$(OBJEXT) kernels/sobel.$(OBJEXT): cuda_headers = -I$(srcdir)/runtime/compat

noinst_PROGRAMS += kernels/cushim-kernels
kernels_cushim_kernels_SOURCES = $(kernel_program)
kernels_cushim_kernels_DEPENDENCIES = $(kernel_hosts:.c=.all.o) $(layer_archive)
kernels_cushim_kernels_LDADD = $(kernels_cushim_kernels_DEPENDENCIES) $(layer_libs)
CLEANFILES += $(kernel_hosts:.c=.all.o) $(kernel_hosts:.c=.hip.o)

# One object holds one vendor's copy of a kernel, so beside CUDA, HIP gets a program of its own.
if CUDA
if HIP
noinst_PROGRAMS += kernels/cushim-kernels-hip
kernels_cushim_kernels_hip_SOURCES = $(kernel_program)
kernels_cushim_kernels_hip_DEPENDENCIES = $(kernel_hosts:.c=.hip.o) $(layer_archive)
kernels_cushim_kernels_hip_LDADD = $(kernels_cushim_kernels_hip_DEPENDENCIES) $(layer_libs)
endif
endif
