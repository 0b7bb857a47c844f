dnl CUSHIM_DEFAULTS: list the BACKENDS and ENGINES that are built. The first of each is cushim-cc's default.
AC_DEFUN([CUSHIM_DEFAULTS], [
BACKENDS= ENGINES=
AS_IF([test $have_emulation = yes], [BACKENDS="$BACKENDS emu" ENGINES=portable])
AS_IF([test $have_cuda = yes], [BACKENDS="$BACKENDS cuda"])
AS_IF([test $have_hip = yes], [BACKENDS="$BACKENDS hip"])
AS_IF([test $have_llvm = yes], [ENGINES="simd fiber $ENGINES"])
AS_IF([test -z "$BACKENDS"], [AC_MSG_ERROR([no back end is left to build; use --with-emulation, --with-cuda or --with-hip])])
BACKENDS=${BACKENDS# }
DEFAULT_BACKEND=${BACKENDS%% *}
DEFAULT_ENGINE=${ENGINES%% *}
AC_DEFINE_UNQUOTED([CUSHIM_BACKENDS], ["$BACKENDS"], [The back ends that are built.])
AC_DEFINE_UNQUOTED([CUSHIM_ENGINES], ["$ENGINES"], [The engines that are built.])
AC_DEFINE_UNQUOTED([CUSHIM_DEFAULT_ENGINE], ["${DEFAULT_ENGINE:-portable}"], [The engine unless --engine says otherwise.])
AC_SUBST([BACKENDS])
AC_SUBST([ENGINES])
AC_DEFINE_UNQUOTED([CUSHIM_DEFAULT_BACKEND], ["$DEFAULT_BACKEND"], [Where programs run unless --backend says otherwise.])
])
