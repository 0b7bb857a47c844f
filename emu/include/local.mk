
# The host side of CUDA.
toolkit_headers += \
    emu/include/builtin_types.h \
    emu/include/cuda.h \
    emu/include/cuda_profiler_api.h \
    emu/include/cuda_runtime.h \
    emu/include/cuda_runtime_api.h \
    emu/include/driver_functions.h \
    emu/include/driver_types.h \
    emu/include/library_types.h \
    emu/include/cushim/device_attributes.def \
    emu/include/cushim/device_types.h \
    emu/include/cushim/driver_api.def \
    emu/include/cushim/errors.def \
    emu/include/cushim/graph_types.h \
    emu/include/cushim/launch_types.h \
    emu/include/cushim/memory_types.h \
    emu/include/cushim/refused.h \
    emu/include/cushim/runtime_api.def \
    emu/include/cushim/runtime_overloads.h
