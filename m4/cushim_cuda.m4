dnl CUSHIM_CUDA: find NVIDIA's toolkit. Sets have_cuda, NVCC, CUDA_CPPFLAGS, CUDA_LIBS and the conditional CUDA.
AC_DEFUN([CUSHIM_CUDA], [
AC_ARG_WITH([cuda],
            [AS_HELP_STRING([--with-cuda@<:@=DIR@:>@], [run kernels on NVIDIA GPUs (default: if nvcc is found)])],
            [], [with_cuda=check])
AS_CASE([$with_cuda],
        [no], [cushim_path=],
        [yes|check], [cushim_path=CUSHIM_TOOLKIT_PATH],
        [cushim_path=$with_cuda/bin])

AC_MSG_CHECKING([for NVIDIA's nvcc])
CUSHIM_FIND_NVCC([$cushim_path], [*])
NVCC=$cushim_nvcc CUDA_INCLUDEDIR=$cushim_includedir CUDA_LIBDIR=$cushim_libdir
AC_MSG_RESULT([${NVCC:-no}])

have_cuda=no
AS_IF([test -n "$CUDA_INCLUDEDIR" && test -n "$CUDA_LIBDIR"], [have_cuda=yes])
AS_IF([test $have_cuda = yes], [
    AS_IF([test "$CUDA_INCLUDEDIR" != /usr/include], [CUDA_CPPFLAGS="-isystem $CUDA_INCLUDEDIR"])
    CUDA_LIBS="-L$CUDA_LIBDIR -lcudart_static"
], [test "$with_cuda" != no && test "$with_cuda" != check], [
    AC_MSG_ERROR([--with-cuda needs nvcc, its headers and libcudart_static.a (Debian: nvidia-cuda-toolkit);
name the toolkit's folder with --with-cuda=DIR])
], [
    NVCC=
])
AC_SUBST([NVCC])
AC_SUBST([CUDA_CPPFLAGS])
AC_SUBST([CUDA_INCLUDEDIR])
AC_SUBST([CUDA_LIBDIR])
AC_SUBST([CUDA_LIBS])
AC_DEFINE_UNQUOTED([CUSHIM_NVCC], ["$NVCC"], [NVIDIA's compiler, or empty.])
CUSHIM_FEATURE([CUDA], [$have_cuda], [the cuda back end])
])
