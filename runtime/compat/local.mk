compat_headers += \
	runtime/compat/crt/host_runtime.h \
	runtime/compat/cuda_runtime.h \
	runtime/compat/cuda_runtime_api.h \
	runtime/compat/cufftXt.h \
	runtime/compat/cushim/compat/cutil_arguments.h \
	runtime/compat/cushim/compat/cutil_base.h \
	runtime/compat/cushim/compat/cutil_checks.h \
	runtime/compat/cushim/compat/cutil_compare.h \
	runtime/compat/cushim/compat/cutil_files.h \
	runtime/compat/cushim/compat/cutil_images.h \
	runtime/compat/cushim/compat/cutil_timers.h \
	runtime/compat/cushim/compat/host_calls.h \
	runtime/compat/cushim/compat/lowering.h \
	runtime/compat/cushim/compat/prelude.h \
	runtime/compat/cushim/compat/reference.h \
	runtime/compat/cushim/compat/reference_calls.h \
	runtime/compat/cushim/compat/reference_reads.h \
	runtime/compat/cushim/compat/warp.h \
	runtime/compat/cutil.h \
	runtime/compat/cutil_inline.h \
	runtime/compat/cutil_inline_runtime.h \
	runtime/compat/helper_cuda.h \
	runtime/compat/helper_timer.h
