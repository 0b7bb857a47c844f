# cuBLAS, cuFFT, cuRAND, NVRTC and nvJitLink. They are part of the runtime library, and load the host's libraries
# when first used.
api_sources += \
    emu/abi/named.h \
    emu/libs/blas/elementwise.c \
    emu/libs/blas/handle.c \
    emu/libs/blas/handle.h \
    emu/libs/blas/lt.c \
    emu/libs/blas/lu.c \
    emu/libs/blas/matrix.c \
    emu/libs/blas/matrix.h \
    emu/libs/blas/mixed.c \
    emu/libs/blas/product.c \
    emu/libs/blas/product.h \
    emu/libs/blas/routine.h \
    emu/libs/blas/routines.c \
    emu/libs/blas/terms.c \
    emu/libs/blas/wide.c \
    emu/libs/fft/plan.c \
    emu/libs/fft/transform.c \
    emu/libs/fft/transform.h \
    emu/libs/host_library.c \
    emu/libs/host_library.h \
    emu/libs/job.c \
    emu/libs/job.h \
    emu/libs/rand/directions.c \
    emu/libs/rand/generator.c \
    emu/libs/rand/mtgp32.c \
    emu/libs/rand/mtgp32.def \
    emu/libs/rand/mtgp32.h \
    emu/libs/rand/sequence.c \
    emu/libs/rand/sequence.h \
    emu/libs/rtc/clang.c \
    emu/libs/rtc/jit_link.c \
    emu/libs/rtc/nvidia.c \
    emu/libs/rtc/nvrtc.c \
    emu/libs/rtc/options.c \
    emu/libs/rtc/options.def \
    emu/libs/rtc/program.c \
    emu/libs/rtc/program.h \
    emu/libs/rtc/sources.c \
    emu/libs/version.c

# Kernels call these.
emu_sources += emu/libs/rand/mrg_skip.c emu/libs/rand/xorwow_skip.c

emu/libs/rand/directions.$(OBJEXT): emu/libs/rand/joe_kuo.bin
emu/libs/rand/directions.$(OBJEXT): AM_CFLAGS += -Wa,-I$(srcdir)

EXTRA_DIST += emu/libs/rand/joe_kuo.bin emu/libs/rand/joe_kuo.md emu/libs/rand/pack_joe_kuo.py

toolkit_headers += \
    emu/include/cublas.h \
    emu/include/cublasLt.h \
    emu/include/cublasXt.h \
    emu/include/cublas_api.h \
    emu/include/cublas_v2.h \
    emu/include/cufft.h \
    emu/include/cufftXt.h \
    emu/include/curand.h \
    emu/include/curand_kernel.h \
    emu/include/cushim/cublas_extensions.def \
    emu/include/cushim/cublas_roles.h \
    emu/include/cushim/cublas_routines.def \
    emu/include/cushim/cublas_types.h \
    emu/include/cushim/cufft_callbacks.h \
    emu/include/cushim/curand_engines.h \
    emu/include/cushim/nvrtc_results.def \
    emu/include/nvJitLink.h \
    emu/include/nvToolsExt.h \
    emu/include/nvtx3/nvToolsExt.h \
    emu/include/nvtx3/nvToolsExtCudaRt.h

# These refuse the libraries that cushim lacks.
toolkit_headers += \
    emu/include/cusolverDn.h \
    emu/include/cusolverSp.h \
    emu/include/cusparse.h \
    emu/include/cusparse_v2.h \
    emu/include/npp.h \
    emu/include/nvjpeg.h
