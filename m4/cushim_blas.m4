dnl CUSHIM_BLAS: find the BLAS behind cuBLAS. It must have isamin, which the reference BLAS lacks.
AC_DEFUN([CUSHIM_BLAS], [
CUSHIM_HOST_LIBRARY([blas], [BLAS], [libopenblas.so.0 libflexiblas.so.3 libblas.so.3], [isamin_], [libopenblas0],
                    [-lcublas -lcublasLt])
])
