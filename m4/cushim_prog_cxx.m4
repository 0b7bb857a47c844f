dnl CUSHIM_PROG_CXX: set HOST_CXX, the one program with which cushim-cc compiles and links host code.
dnl It is CXX without any launcher (ccache) or flags.
AC_DEFUN([CUSHIM_PROG_CXX], [
AC_LANG_PUSH([C++])
AC_MSG_CHECKING([for a C++17 host compiler])
HOST_CXX=
for cushim_word in $CXX; do
    AS_CASE([$cushim_word], [-*], [break], [HOST_CXX=$cushim_word])
done
cushim_saved_CXXFLAGS=$CXXFLAGS
CXXFLAGS="$CXXFLAGS -std=c++17"
AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <utility>]], [[if constexpr (true) {}]])],
               [AC_MSG_RESULT([$HOST_CXX])],
               [AC_MSG_RESULT([no])
                AC_MSG_ERROR([cushim needs a C++17 compiler (Debian: g++)])])
CXXFLAGS=$cushim_saved_CXXFLAGS
AC_LANG_POP([C++])
AC_SUBST([HOST_CXX])
AC_DEFINE_UNQUOTED([CUSHIM_HOST_CXX], ["$HOST_CXX"], [The compiler and linker of host code.])
AC_DEFINE_UNQUOTED([CUSHIM_HOST_TRIPLE], ["$host"], [The machine that cushim runs on.])
])
