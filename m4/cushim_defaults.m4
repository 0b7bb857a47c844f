dnl CUSHIM_DEFAULTS: list the BACKENDS, ENGINES and FRONTENDS that are built. The first of each is cushim-cc's default.
AC_DEFUN([CUSHIM_DEFAULTS], [
BACKENDS= ENGINES= FRONTENDS=
AS_IF([test $have_emulation = yes], [BACKENDS="$BACKENDS emu" ENGINES=portable])
AS_IF([test $have_cuda = yes], [BACKENDS="$BACKENDS cuda"])
AS_IF([test $have_hip = yes], [BACKENDS="$BACKENDS hip"])
AS_IF([test $have_llvm = yes], [ENGINES="simd fiber $ENGINES" FRONTENDS=clang])
AS_IF([test $have_nvcc = yes], [FRONTENDS="nvcc $FRONTENDS"])
AS_IF([test -z "$BACKENDS"], [AC_MSG_ERROR([no back end is left to build; use --with-emulation, --with-cuda or --with-hip])])
BACKENDS=${BACKENDS# }
DEFAULT_BACKEND=${BACKENDS%% *}
DEFAULT_ENGINE=${ENGINES%% *}
DEFAULT_FRONTEND=${FRONTENDS%% *}
AC_DEFINE_UNQUOTED([CUSHIM_BACKENDS], ["$BACKENDS"], [The back ends that are built.])
AC_DEFINE_UNQUOTED([CUSHIM_ENGINES], ["$ENGINES"], [The engines that are built.])
AC_DEFINE_UNQUOTED([CUSHIM_DEFAULT_ENGINE], ["${DEFAULT_ENGINE:-portable}"], [The engine unless --engine says otherwise.])
AC_DEFINE_UNQUOTED([CUSHIM_FRONTENDS], ["$FRONTENDS"], [The front ends that are built.])
AC_DEFINE_UNQUOTED([CUSHIM_DEFAULT_FRONTEND], ["${DEFAULT_FRONTEND:-clang}"], [The front end unless options choose one.])
AC_SUBST([FRONTENDS])
AC_SUBST([BACKENDS])
AC_SUBST([ENGINES])
AC_DEFINE_UNQUOTED([CUSHIM_DEFAULT_BACKEND], ["$DEFAULT_BACKEND"], [Where programs run unless --backend says otherwise.])
])
