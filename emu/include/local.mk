# The device language's headers, and the little of the archive that only they call.
toolkit_headers += \
	emu/include/cooperative_groups.h \
	emu/include/cooperative_groups/memcpy_async.h \
	emu/include/cooperative_groups/reduce.h \
	emu/include/cooperative_groups/scan.h \
	emu/include/cuda_awbarrier_primitives.h \
	emu/include/cuda_pipeline.h \
	emu/include/cuda_pipeline_primitives.h \
	emu/include/cushim/abi.h \
	emu/include/cushim/atomics.h \
	emu/include/cushim/bits.h \
	emu/include/cushim/device_language.h \
	emu/include/cushim/device_libc.h \
	emu/include/cushim/device_runtime.def \
	emu/include/cushim/device_runtime.h \
	emu/include/cushim/device_runtime_calls.h \
	emu/include/cushim/device_support.h \
	emu/include/cushim/groups/block_and_grid.h \
	emu/include/cushim/groups/coalesced.h \
	emu/include/cushim/groups/operators.h \
	emu/include/cushim/groups/thread_group.h \
	emu/include/cushim/groups/tile.h \
	emu/include/cushim/matrix_layout.h \
	emu/include/cushim/memory_access.h \
	emu/include/cushim/ordered_atomics.h \
	emu/include/cushim/portable/launch.h \
	emu/include/cushim/portable/libc.h \
	emu/include/cushim/portable/threads.h \
	emu/include/cushim/portable/variables.h \
	emu/include/cushim/synchronization.h \
	emu/include/cushim/variadic.h \
	emu/include/cushim/vectors.def \
	emu/include/cushim/warp.h \
	emu/include/device_functions.h \
	emu/include/device_launch_parameters.h \
	emu/include/host_defines.h \
	emu/include/mma.h \
	emu/include/vector_functions.h \
	emu/include/vector_types.h

