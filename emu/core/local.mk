emu_sources += \
    emu/core/arena.c emu/core/arena.h \
    emu/core/arithmetic.h \
    emu/core/command.c emu/core/command.h \
    emu/core/context.c emu/core/context.h \
    emu/core/cpu/aarch64.c \
    emu/core/cpu/cpu.h \
    emu/core/cpu/generic.c \
    emu/core/cpu/x86_64.c \
    emu/core/fault.c emu/core/fault.h \
    emu/core/fibers.c emu/core/fibers.h \
    emu/core/gpu.c emu/core/gpu.h \
    emu/core/heap.c emu/core/heap.h \
    emu/core/holes.c emu/core/holes.h \
    emu/core/host.c emu/core/host.h \
    emu/core/image.c emu/core/image.h \
    emu/core/kernel_heap.c emu/core/kernel_heap.h \
    emu/core/launch.c emu/core/launch.h \
    emu/core/meeting.c emu/core/meeting.h \
    emu/core/module.c emu/core/module.h \
    emu/core/monitor.h \
    emu/core/nested.c emu/core/nested.h \
    emu/core/observer.c emu/core/observer.h \
    emu/core/output.c emu/core/output.h \
    emu/core/overtime.c emu/core/overtime.h \
    emu/core/pool.c emu/core/pool.h \
    emu/core/protection.c emu/core/protection.h \
    emu/core/queue.c emu/core/queue.h \
    emu/core/ranges.c emu/core/ranges.h \
    emu/core/reach.c emu/core/reach.h \
    emu/core/report.c emu/core/report.h \
    emu/core/runner.c emu/core/runner.h \
    emu/core/schedule.c emu/core/schedule.h \
    emu/core/settings.c emu/core/settings.h \
    emu/core/signals.c emu/core/signals.h \
    emu/core/storage.c emu/core/storage.h \
    emu/core/supervisor.c emu/core/supervisor.h \
    emu/core/transfer.c \
    emu/core/turn.c emu/core/turn.h \
    emu/core/variables.c emu/core/variables.h \
    emu/core/wait.c emu/core/wait.h \
    emu/core/window.c emu/core/window.h \
    emu/core/work.h
