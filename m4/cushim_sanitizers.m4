dnl CUSHIM_SANITIZERS: set SANITIZER_FLAGS, for the tests that fuzz, if programs built with them run here.
AC_DEFUN([CUSHIM_SANITIZERS], [
SANITIZER_FLAGS="-fsanitize=address,undefined -fno-sanitize-recover=all"
cushim_saved_CFLAGS=$CFLAGS
CFLAGS="$CFLAGS $SANITIZER_FLAGS"
AC_MSG_CHECKING([for AddressSanitizer])
AC_RUN_IFELSE([AC_LANG_PROGRAM()], [cushim_has_asan=yes], [cushim_has_asan=no], [cushim_has_asan=no])
AC_MSG_RESULT([$cushim_has_asan])
CFLAGS=$cushim_saved_CFLAGS
AS_IF([test "$cushim_has_asan" = no], [SANITIZER_FLAGS=])
AC_SUBST([SANITIZER_FLAGS])
])
