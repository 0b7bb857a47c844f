lower_sources += emu/lower/ptx/ptx.c emu/lower/ptx/ptx.h
