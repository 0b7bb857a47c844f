dnl CUSHIM_COMPRESSION: set COMPRESSION_LIBS, for the tracer. They are named by soname, so that no package of headers is
dnl needed. Programs that cushim builds do not link them.
AC_DEFUN([CUSHIM_COMPRESSION], [
COMPRESSION_LIBS="-l:libzstd.so.1 -l:libz.so.1"
AC_MSG_CHECKING([for zstd and zlib])
cushim_saved_LIBS=$LIBS
LIBS="$COMPRESSION_LIBS $LIBS"
AC_LINK_IFELSE([AC_LANG_CALL([], [ZSTD_compress])],
               [AC_MSG_RESULT([yes])],
               [AC_MSG_RESULT([no])
                AC_MSG_ERROR([cushim needs the shared libraries of zstd and zlib (Debian: libzstd1 zlib1g)])])
LIBS=$cushim_saved_LIBS
AC_SUBST([COMPRESSION_LIBS])
])
