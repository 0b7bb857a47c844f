dnl CUSHIM_FEATURE(NAME, YES-OR-NO, DESCRIPTION): make the conditional NAME, and define HAVE_NAME as 1 or 0.
dnl C code tests these with `if`, so that every configuration compiles all of it.
AC_DEFUN([CUSHIM_FEATURE], [
AS_IF([test "$2" = yes], [cushim_value=1], [cushim_value=0])
AC_DEFINE_UNQUOTED([HAVE_$1], [$cushim_value], [Whether to build $3.])
AM_CONDITIONAL([$1], [test "$2" = yes])
])
