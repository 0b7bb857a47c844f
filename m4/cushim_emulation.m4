dnl CUSHIM_EMULATION: decide whether the emulator is built. Sets have_emulation and the conditional EMULATION, and
dnl X86_64 and AARCH64, by which Automake chooses machine code.
AC_DEFUN([CUSHIM_EMULATION], [
AC_ARG_WITH([emulation],
            [AS_HELP_STRING([--with-emulation], [run kernels on the CPU (default: yes)])],
            [], [with_emulation=check])
AS_CASE([$with_emulation:$host],
        [no:*], [have_emulation=no],
        [*:x86_64-*linux*|*:aarch64-*linux*], [have_emulation=yes],
        [check:*], [have_emulation=no],
        [AC_MSG_ERROR([--with-emulation needs Linux on x86-64 or aarch64, and this is $host])])
CUSHIM_FEATURE([EMULATION], [$have_emulation], [the emulator])
AM_CONDITIONAL([X86_64], [test "$host_cpu" = x86_64])
AM_CONDITIONAL([AARCH64], [test "$host_cpu" = aarch64])
])
