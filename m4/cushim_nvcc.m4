dnl CUSHIM_NVCC_FRONTEND: find an nvcc whose PTX the emulator can run. Its headers must be those of CUDA 13, whose
dnl binary interface our libraries have. bootstrap installs one into ./nvcc.
dnl Sets have_nvcc, FRONTEND_NVCC, its toolkit's FRONTEND_INCLUDEDIR and FRONTEND_LIBDIR, and the conditional NVCC_FRONTEND.
AC_DEFUN([CUSHIM_NVCC_FRONTEND], [
AC_ARG_WITH([nvcc],
            [AS_HELP_STRING([--with-nvcc@<:@=PATH@:>@],
                            [compile for the emulator with nvcc 13; PATH is it or its toolkit's folder (default: if found)])],
            [], [with_nvcc=check])
AS_CASE([$have_llvm:$with_nvcc],
        [*:no|no:check], [cushim_path=],
        [no:*], [AC_MSG_ERROR([--with-nvcc needs the engines of --with-llvm])],
        [*:yes|*:check], [cushim_path=nvcc/bin:${NVCC:+${NVCC%/nvcc}:}CUSHIM_TOOLKIT_PATH],
        [cushim_path=$with_nvcc/bin:${with_nvcc%/nvcc}])

AC_MSG_CHECKING([for an nvcc 13 that works with $HOST_CXX])
CUSHIM_FIND_NVCC([$cushim_path], [13.*])
have_nvcc=no
: >conftest.cu
AS_IF([test -n "$cushim_nvcc" && "$cushim_nvcc" -ccbin "$HOST_CXX" -arch=compute_90 -c conftest.cu >&AS_MESSAGE_LOG_FD 2>&1],
      [have_nvcc=yes FRONTEND_NVCC=$cushim_nvcc FRONTEND_INCLUDEDIR=$cushim_includedir FRONTEND_LIBDIR=$cushim_libdir])
rm -f conftest.cu conftest.o
AC_MSG_RESULT([${FRONTEND_NVCC:-no}])

AS_IF([test $have_nvcc = no && test "$with_nvcc" != no && test "$with_nvcc" != check], [
    AS_IF([test -n "$cushim_nvcc"], [AC_MSG_ERROR([$cushim_nvcc cannot compile with $HOST_CXX; config.log says why])])
    AC_MSG_ERROR([--with-nvcc finds no nvcc 13; name one with --with-nvcc=PATH, or let ./bootstrap install conda-forge's])
])
AC_SUBST([FRONTEND_NVCC])
AC_SUBST([FRONTEND_INCLUDEDIR])
AC_SUBST([FRONTEND_LIBDIR])
AC_DEFINE_UNQUOTED([CUSHIM_FRONTEND_NVCC], ["$FRONTEND_NVCC"], [The nvcc that makes PTX for the emulator, or empty.])
AC_DEFINE_UNQUOTED([CUSHIM_FRONTEND_INCLUDEDIR], ["$FRONTEND_INCLUDEDIR"], [The folder of that toolkit's headers, or empty.])
AC_DEFINE_UNQUOTED([CUSHIM_FRONTEND_LIBDIR], ["$FRONTEND_LIBDIR"], [The folder of its libraries, or empty.])
CUSHIM_FEATURE([NVCC_FRONTEND], [$have_nvcc], [the nvcc front end])
])
