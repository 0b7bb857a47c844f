dnl CUSHIM_FIND_NVCC(FOLDERS, RELEASE): find NVIDIA's nvcc in the first of the folders, joined by colons, that holds one
dnl whose release matches the pattern. Sets cushim_nvcc and its toolkit's cushim_includedir and cushim_libdir, or empty.
AC_DEFUN([CUSHIM_FIND_NVCC], [
cushim_path=$1
cushim_nvcc= cushim_includedir= cushim_libdir=
cushim_saved_IFS=$IFS
IFS=:
for cushim_dir in $cushim_path; do
    # cushim's own nvcc may be first on PATH; it gives its name away.
    AS_CASE([`"$cushim_dir/nvcc" --version 2>/dev/null`],
            [*cushim*], [],
            [*release\ $2], [cushim_nvcc=`cd "$cushim_dir" && pwd`/nvcc; break])
done
IFS=$cushim_saved_IFS

AS_IF([test -n "$cushim_nvcc"], [
    cushim_file=`readlink -f "$cushim_nvcc"`
    cushim_root=${cushim_file%/bin/*}
    for cushim_dir in "$cushim_root/include" "$cushim_root"/targets/*/include; do
        AS_IF([test -f "$cushim_dir/cuda_runtime_api.h"], [cushim_includedir=$cushim_dir; break])
    done
    for cushim_dir in "$cushim_root/lib64" "$cushim_root"/lib/*-linux-gnu "$cushim_root/lib" "$cushim_root"/targets/*/lib; do
        AS_IF([test -f "$cushim_dir/libcudart_static.a"], [cushim_libdir=$cushim_dir; break])
    done
])
])

dnl CUSHIM_TOOLKIT_PATH: the folders in which an nvcc usually is.
AC_DEFUN([CUSHIM_TOOLKIT_PATH], [${CUDA_PATH:+$CUDA_PATH/bin:}${CUDA_HOME:+$CUDA_HOME/bin:}$PATH:/usr/local/cuda/bin])
