emu_sources += \
    emu/device/exit.c \
    emu/device/grid_barrier.c \
    emu/device/guard.c emu/device/guard.h \
    emu/device/mbarrier.c \
    emu/device/memory.c \
    emu/device/missing_lanes.c \
    emu/device/named_barriers.c \
    emu/device/printf.c emu/device/printf.h \
    emu/device/registers.c \
    emu/device/rendezvous.c \
    emu/device/spin.c \
    emu/device/stack.c \
    emu/device/variadic.c \
    emu/device/warp.c \
    emu/device/wide_atomic.c
