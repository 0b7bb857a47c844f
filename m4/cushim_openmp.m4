dnl CUSHIM_OPENMP: find LLVM's OpenMP runtime, which host code that clang compiles with -fopenmp calls.
dnl Any release's will do, and Debian lets only one be installed.
AC_DEFUN([CUSHIM_OPENMP], [
OPENMP_LIBDIR= OPENMP_INCLUDEDIR=
AS_IF([test $have_llvm = yes], [
    AC_MSG_CHECKING([for LLVM's OpenMP runtime])
    for cushim_dir in "${CLANG%/bin/*}/lib" /usr/lib/llvm-*/lib /usr/lib64; do
        test -f "$cushim_dir/libomp.so" || continue
        for cushim_file in "$cushim_dir"/../lib/clang/*/include/omp.h "$cushim_dir/../include/omp.h"; do
            AS_IF([test -f "$cushim_file"], [OPENMP_LIBDIR=$cushim_dir OPENMP_INCLUDEDIR=${cushim_file%/*}; break 2])
        done
    done
    AC_MSG_RESULT([${OPENMP_LIBDIR:-no (Debian: libomp-19-dev)}])
])
AC_DEFINE_UNQUOTED([CUSHIM_OPENMP_LIBDIR], ["$OPENMP_LIBDIR"], [The folder of libomp.so, or empty.])
AC_DEFINE_UNQUOTED([CUSHIM_OPENMP_INCLUDEDIR], ["$OPENMP_INCLUDEDIR"], [The folder of its omp.h.])
])
