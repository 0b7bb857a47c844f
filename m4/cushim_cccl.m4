dnl CUSHIM_CCCL: find NVIDIA's CCCL (Thrust, CUB and libcu++) in a toolkit, in a conda environment or in the system.
dnl Sets CCCL_INCLUDEDIR, CCCL_CMAKEDIR (which may be empty), CCCL_VERSION and the conditional CCCL.
AC_DEFUN([CUSHIM_CCCL], [
AC_ARG_WITH([cccl], [AS_HELP_STRING([--with-cccl=DIR], [where Thrust, CUB and libcu++ are (default: search)])])
AS_CASE([$with_cccl],
        [no], [cushim_roots=],
        [yes | ''], [CUSHIM_CCCL_ROOTS],
        [cushim_roots=$with_cccl])
AS_IF([test $have_emulation = no], [cushim_roots=])

AC_MSG_CHECKING([for Thrust, CUB and libcu++])
CCCL_INCLUDEDIR=
CCCL_CMAKEDIR=
CCCL_VERSION=
cushim_saved_IFS=$IFS
IFS=:
for cushim_root in $cushim_roots; do
    # cushim's own toolkit folder may be in the environment.
    AS_IF([test -z "$cushim_root" || test -d "$cushim_root/include/cushim"], [continue])
    for cushim_dir in "$cushim_root"/include/cccl "$cushim_root"/include "$cushim_root"/targets/*/include/cccl \
                      "$cushim_root"/targets/*/include "$cushim_root"; do
        AS_IF([test -f "$cushim_dir/thrust/version.h" && test -f "$cushim_dir/cub/version.cuh" &&
               test -f "$cushim_dir/cuda/std/version" && test -f "$cushim_dir/nv/target"],
              [CCCL_INCLUDEDIR=`cd "$cushim_dir" && pwd`; break 2])
    done
done
IFS=$cushim_saved_IFS

AS_IF([test -n "$CCCL_INCLUDEDIR"], [
    have_cccl=yes
    cushim_version=`sed -n 's/^@%:@define THRUST_VERSION \(@<:@0-9@:>@*\).*/\1/p' "$CCCL_INCLUDEDIR/thrust/version.h"`
    CCCL_VERSION=$((cushim_version / 100000)).$((cushim_version / 100 % 1000)).$((cushim_version % 100))
    cushim_cccl="$CCCL_VERSION, $CCCL_INCLUDEDIR"
    for cushim_dir in "${CCCL_INCLUDEDIR%/include*}"/lib*/cmake; do
        AS_IF([test -f "$cushim_dir/cccl/cccl-config.cmake"], [CCCL_CMAKEDIR=$cushim_dir; break])
    done
], [
    have_cccl=no
    cushim_cccl="no (conda-forge: cccl)"
    AS_CASE([$have_emulation/$with_cccl], [no/* | */no], [cushim_cccl=no], [*/], [],
            [AC_MSG_ERROR([--with-cccl finds no folder that holds thrust/, cub/, cuda/ and nv/ (conda-forge: cccl)])])
])
AC_MSG_RESULT([$cushim_cccl])
AC_SUBST([CCCL_INCLUDEDIR])
AC_SUBST([CCCL_CMAKEDIR])
AC_SUBST([CCCL_VERSION])
AC_DEFINE_UNQUOTED([CUSHIM_CCCL_VERSION], ["$CCCL_VERSION"], [The version of CCCL, or empty.])
CUSHIM_FEATURE([CCCL], [$have_cccl], [with Thrust, CUB and libcu++])
])

dnl CUSHIM_CCCL_ROOTS: set cushim_roots to the places to search, joined by colons. bootstrap installs into ./cccl.
AC_DEFUN([CUSHIM_CCCL_ROOTS], [
cushim_roots=${FRONTEND_NVCC%/bin/nvcc}:${NVCC%/bin/nvcc}:$CUDA_PATH:$CUDA_HOME:$CONDA_PREFIX:cccl
cushim_saved_IFS=$IFS
IFS=:
for cushim_dir in $PATH; do
    AS_IF([test -x "$cushim_dir/nvcc" || test -d "$cushim_dir/../conda-meta"], [cushim_roots=$cushim_roots:$cushim_dir/..])
done
IFS=$cushim_saved_IFS
cushim_roots=$cushim_roots:/usr/local/cuda:$MAMBA_ROOT_PREFIX:$prefix:/usr/local:/usr
])
