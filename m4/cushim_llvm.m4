dnl CUSHIM_LLVM: find LLVM 19 or later with the clang that belongs to it, for the simd and fiber engines.
dnl Sets have_llvm, CLANG, LLVM_LINK, LLVM_CPPFLAGS, LLVM_LIBS and the conditional LLVM.
AC_DEFUN([CUSHIM_LLVM], [
AC_ARG_WITH([llvm],
            [AS_HELP_STRING([--with-llvm@<:@=PATH@:>@],
                            [build the simd and fiber engines; PATH is llvm-config or LLVM's folder (default: if found)])],
            [], [with_llvm=check])
AS_CASE([$have_emulation:$with_llvm],
        [no:no|no:check|yes:no], [set x],
        [no:*], [AC_MSG_ERROR([--with-llvm serves only the emulator, which is not being built])],
        [*:yes|*:check], [set x llvm-config-19 llvm-config llvm-config-20 llvm-config-21 llvm-config-22 llvm-config-23],
        [set x "$with_llvm" "$with_llvm/bin/llvm-config" "$with_llvm/llvm-config"])
shift

AC_MSG_CHECKING([for LLVM 19 or later, with clang])
have_llvm=no LIBCLANG=libclang.so
for cushim_config; do
    LLVM_VERSION=`"$cushim_config" --version 2>/dev/null` || continue
    test "${LLVM_VERSION%%.*}" -ge 19 2>/dev/null || continue
    cushim_dir=`"$cushim_config" --bindir`
    cushim_includedir=`"$cushim_config" --includedir`
    AS_IF([test -x "$cushim_dir/clang" && test -x "$cushim_dir/llvm-link" && test -f "$cushim_includedir/llvm-c/Core.h"],
          [have_llvm=yes; break])
done
AC_MSG_RESULT([$have_llvm])

AS_IF([test $have_llvm = yes], [
    CLANG=$cushim_dir/clang
    LLVM_LINK=$cushim_dir/llvm-link
    LLVM_CPPFLAGS="-isystem $cushim_includedir"
    cushim_dir=`"$cushim_config" --libdir`
    for cushim_file in "$cushim_dir"/libclang.so* "$cushim_dir"/libclang-@<:@0-9@:>@*.so*; do
        AS_IF([test -f "$cushim_file"], [LIBCLANG=$cushim_file])
    done
    LLVM_LIBS="-L$cushim_dir -Wl,-rpath,$cushim_dir "`"$cushim_config" --libs --system-libs | tr '\n' ' '`
    AS_IF([test "`"$cushim_config" --shared-mode`" = static], [LLVM_LIBS="$LLVM_LIBS -lstdc++"])
], [test "$with_llvm" != no && test "$with_llvm" != check], [
    AC_MSG_ERROR([--with-llvm needs LLVM 19 or later, its headers and its clang (Debian: clang-19 llvm-19-dev);
name its llvm-config with --with-llvm=PATH])
])
AC_SUBST([CLANG])
AC_SUBST([LLVM_LINK])
AC_SUBST([LLVM_VERSION])
AC_SUBST([LLVM_CPPFLAGS])
AC_SUBST([LLVM_LIBS])
AC_DEFINE_UNQUOTED([CUSHIM_CLANG], ["$CLANG"], [The clang that matches cushim-lower's LLVM, or empty.])
AC_DEFINE_UNQUOTED([CUSHIM_LIBCLANG], ["$LIBCLANG"], [The library that reads that clang's diagnostics.])
CUSHIM_FEATURE([LLVM], [$have_llvm], [the simd and fiber engines])
])
