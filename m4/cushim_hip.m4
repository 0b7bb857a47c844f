dnl CUSHIM_HIP: find AMD's hipcc. Sets have_hip, HIPCC, HIP_CPPFLAGS, HIP_LIBS and the conditional HIP.
AC_DEFUN([CUSHIM_HIP], [
AC_ARG_WITH([hip],
            [AS_HELP_STRING([--with-hip@<:@=DIR@:>@], [run kernels on AMD GPUs (default: if hipcc is found)])],
            [], [with_hip=check])
AS_CASE([$with_hip],
        [no], [],
        [yes|check], [AC_PATH_PROG([HIPCC], [hipcc], [], [${ROCM_PATH:+$ROCM_PATH/bin:}$PATH:/opt/rocm/bin])],
        [AC_PATH_PROG([HIPCC], [hipcc], [], [$with_hip/bin])])

have_hip=no
AS_IF([test "$with_hip" != no && test -n "$HIPCC"], [
    cushim_file=`readlink -f "$HIPCC"`
    cushim_root=${cushim_file%/bin/*}
    HIP_CPPFLAGS=-D__HIP_PLATFORM_AMD__
    HIP_LIBS=-lamdhip64
    AS_IF([test "$cushim_root" != /usr], [
        HIP_CPPFLAGS="$HIP_CPPFLAGS -isystem $cushim_root/include"
        HIP_LIBS="-L$cushim_root/lib $HIP_LIBS"
    ])
    AC_MSG_CHECKING([for the HIP runtime])
    cushim_saved_CPPFLAGS=$CPPFLAGS cushim_saved_LIBS=$LIBS
    CPPFLAGS="$HIP_CPPFLAGS $CPPFLAGS" LIBS="$HIP_LIBS $LIBS"
    AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <hip/hip_runtime_api.h>]], [[return hipFree(0);]])], [have_hip=yes])
    CPPFLAGS=$cushim_saved_CPPFLAGS LIBS=$cushim_saved_LIBS
    AC_MSG_RESULT([$have_hip])
])

AS_IF([test $have_hip = yes], [], [test "$with_hip" != no && test "$with_hip" != check], [
    AC_MSG_ERROR([--with-hip needs hipcc and the HIP runtime (Debian: hipcc libamdhip64-dev);
name ROCm's folder with --with-hip=DIR])
], [
    HIPCC= HIP_CPPFLAGS= HIP_LIBS=
])
AC_SUBST([HIP_CPPFLAGS])
AC_SUBST([HIP_LIBS])
AC_DEFINE_UNQUOTED([CUSHIM_HIPCC], ["$HIPCC"], [AMD's compiler, or empty.])
AC_DEFINE_UNQUOTED([CUSHIM_HIP_LIBS], ["$HIP_LIBS"], [The options that link its runtime.])
CUSHIM_FEATURE([HIP], [$have_hip], [the hip back end])
])
