dnl CUSHIM_WARNINGS: set WARNING_CFLAGS. Warnings are errors only on request, since new compilers bring new ones.
AC_DEFUN([CUSHIM_WARNINGS], [
AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
WARNING_CFLAGS="-Wall -Wextra"
AS_IF([test "$enable_werror" = yes], [WARNING_CFLAGS="$WARNING_CFLAGS -Werror"])
AC_SUBST([WARNING_CFLAGS])
])
