dnl CUSHIM_LIBBACKTRACE: find GCC's libbacktrace, which gives reports their lines. Not every system's GCC installs it.
dnl Sets have_libbacktrace, LIBBACKTRACE_CPPFLAGS and the conditional LIBBACKTRACE.
AC_DEFUN([CUSHIM_LIBBACKTRACE], [
AC_MSG_CHECKING([for libbacktrace])
dnl clang finds the archive in GCC's folder, but not the header.
cushim_file=`$CC -print-file-name=libbacktrace.a`
LIBBACKTRACE_CPPFLAGS="-idirafter ${cushim_file%/*}/include"
cushim_program='#include <backtrace.h>
int main(void) { return !backtrace_create_state(0, 1, 0, 0); }'
have_libbacktrace=yes
AS_IF([test ! -f "$cushim_file"], [have_libbacktrace=no])
for cushim_compiler in "$CC $CPPFLAGS $LIBBACKTRACE_CPPFLAGS" ${CROSS_TRIPLE:+"$CROSS_TRIPLE-gcc"}; do
    dnl It ends up in shared libraries too.
    echo "$cushim_program" | $cushim_compiler -x c -fPIC -shared -Wl,-z,defs -o conftest.so - -lbacktrace \
        2>&AS_MESSAGE_LOG_FD || have_libbacktrace=no
done
rm -f conftest.so
AC_MSG_RESULT([$have_libbacktrace])
AC_SUBST([LIBBACKTRACE_CPPFLAGS])
CUSHIM_FEATURE([LIBBACKTRACE], [$have_libbacktrace], [the reader of line tables])
])
