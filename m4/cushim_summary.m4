dnl CUSHIM_SUMMARY: say what will be built, and which package would add the rest.
AC_DEFUN([CUSHIM_SUMMARY], [
cushim_cuda="no (Debian: nvidia-cuda-toolkit)"
cushim_hip="no (Debian: hipcc libamdhip64-dev)"
cushim_llvm="no (Debian: clang-19 llvm-19-dev)"
cushim_nvcc="no (./bootstrap build --with-nvcc installs one)"
cushim_lines="no: crashes are reported without their lines (Debian: part of gcc)"
AS_IF([test $have_libbacktrace = yes], [cushim_lines=yes])
AS_IF([test $have_cuda = yes], [cushim_cuda=$NVCC], [test "$with_cuda" = no], [cushim_cuda=no])
AS_IF([test $have_hip = yes], [cushim_hip=$HIPCC], [test "$with_hip" = no], [cushim_hip=no])
AS_IF([test $have_llvm = yes], [cushim_llvm="$LLVM_VERSION, $CLANG"],
      [test "$with_llvm" = no || test $have_emulation = no], [cushim_llvm=no])
AS_IF([test $have_nvcc = yes], [cushim_nvcc=$FRONTEND_NVCC], [test "$with_nvcc" = no || test $have_llvm = no], [cushim_nvcc=no])
AS_ECHO(["
$PACKAGE_STRING

  back ends      $BACKENDS (default: $DEFAULT_BACKEND)
  engines        ${ENGINES:-none}
  front ends     ${FRONTENDS:-none}
  LLVM           $cushim_llvm
  nvcc for PTX   $cushim_nvcc
  CUDA           $cushim_cuda
  HIP            $cushim_hip
  CCCL           $cushim_cccl
  BLAS           $cushim_blas
  FFTW           $cushim_fftw
  libbacktrace   $cushim_lines
  cross target   ${CROSS_TRIPLE:-no}
  host compiler  $HOST_CXX
  prefix         $prefix
"]) >&AS_MESSAGE_FD
])
