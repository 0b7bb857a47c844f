dnl CUSHIM_HOST_LIBRARY(OPTION, NAME, FILES, FUNCTION, PACKAGE, LINK-FLAGS): find a shared library that programs load
dnl at run time. Sets NAME_FILE and defines CUSHIM_NAME_FILE; without it, adds the flags it serves to MISSING_LIBRARIES.
AC_DEFUN([CUSHIM_HOST_LIBRARY], [
AC_ARG_WITH([$1], [AS_HELP_STRING([--with-$1=FILE], [the shared library behind $6 (default: search)])])
AS_CASE([$with_$1], [no], [cushim_files=], [yes | ''], [cushim_files="$3"], [cushim_files=$with_$1])
AC_MSG_CHECKING([for $2])
$2_FILE=
cushim_saved_LIBS=$LIBS
for cushim_file in $cushim_files; do
    AS_CASE([$cushim_file], [/*], [LIBS="$cushim_file $cushim_saved_LIBS"], [LIBS="-l:$cushim_file $cushim_saved_LIBS"])
    AC_LINK_IFELSE([AC_LANG_CALL([], [$4])], [$2_FILE=$cushim_file; break])
done
LIBS=$cushim_saved_LIBS
AC_MSG_RESULT([${$2_FILE:-no}])
AS_IF([test -z "$$2_FILE"], [
    AS_CASE([$with_$1], [no | ''], [], [AC_MSG_ERROR([--with-$1 finds no shared library with $4 (Debian: $5)])])
    MISSING_LIBRARIES="$MISSING_LIBRARIES $6"
])
cushim_$1=${$2_FILE:-"no (Debian: $5)"}
AC_SUBST([MISSING_LIBRARIES])
AC_DEFINE_UNQUOTED([CUSHIM_$2_FILE], ["$$2_FILE"], [The shared library behind $6, or empty.])
])
