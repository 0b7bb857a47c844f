# PTX without LLVM, for the runtime and for cushim-lower.
ptx_sources = \
	emu/ptx/arena.c \
	emu/ptx/arena.h \
	emu/ptx/body.c \
	emu/ptx/constants.c \
	emu/ptx/debug.c \
	emu/ptx/directives.def \
	emu/ptx/error.c \
	emu/ptx/error.h \
	emu/ptx/fatbin.c \
	emu/ptx/fatbin.h \
	emu/ptx/forms.c \
	emu/ptx/functions.c \
	emu/ptx/gpu.h \
	emu/ptx/image.c \
	emu/ptx/image.h \
	emu/ptx/initialisers.c \
	emu/ptx/input.c \
	emu/ptx/lexer.c \
	emu/ptx/lexer.h \
	emu/ptx/link.c \
	emu/ptx/memory.c \
	emu/ptx/module.c \
	emu/ptx/module.h \
	emu/ptx/names.c \
	emu/ptx/names.h \
	emu/ptx/needs.c \
	emu/ptx/opcodes.def \
	emu/ptx/operands.c \
	emu/ptx/options.c \
	emu/ptx/options.h \
	emu/ptx/parser.h \
	emu/ptx/print_lines.c \
	emu/ptx/printer.c \
	emu/ptx/printer.h \
	emu/ptx/provided.def \
	emu/ptx/scopes.c \
	emu/ptx/slice.c \
	emu/ptx/slice.h \
	emu/ptx/special_registers.def \
	emu/ptx/syntax.h \
	emu/ptx/types.c \
	emu/ptx/types.def \
	emu/ptx/types.h \
	emu/ptx/variables.c \
	emu/ptx/vocabulary.c \
	emu/ptx/vocabulary.h \
	emu/ptx/walk.h

emu_sources += $(ptx_sources)
lower_sources += $(ptx_sources)
