# Modules of PTX, whose kernels are lowered at their first launch.
emu_sources += \
    emu/late/module.h
