dnl CUSHIM_FFTW: find the FFT library behind cuFFT. Only its double-precision build is used.
AC_DEFUN([CUSHIM_FFTW], [
CUSHIM_HOST_LIBRARY([fftw], [FFTW], [libfftw3.so.3], [fftw_plan_many_dft], [libfftw3-double3], [-lcufft])
])
