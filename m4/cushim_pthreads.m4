dnl CUSHIM_PTHREADS: set SYSTEM_LIBS, which everything that links our archives needs.
AC_DEFUN([CUSHIM_PTHREADS], [
SYSTEM_LIBS="-lpthread -ldl -lrt -lm"
AC_MSG_CHECKING([for pthreads])
cushim_saved_LIBS=$LIBS
LIBS="$SYSTEM_LIBS $LIBS"
AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <pthread.h>]], [[return pthread_join(pthread_self(), 0);]])],
               [AC_MSG_RESULT([yes])],
               [AC_MSG_RESULT([no])
                AC_MSG_ERROR([cushim needs POSIX threads (Debian: libc6-dev)])])
LIBS=$cushim_saved_LIBS
AC_SUBST([SYSTEM_LIBS])
])
