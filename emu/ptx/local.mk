# PTX without LLVM, for the runtime and for cushim-lower.
ptx_sources = \
	emu/ptx/constants.c \
	emu/ptx/error.h \
	emu/ptx/image.h \
	emu/ptx/lexer.c \
	emu/ptx/lexer.h \
	emu/ptx/module.h \
	emu/ptx/parser.c \
	emu/ptx/provided.def \
	emu/ptx/slice.h \
	emu/ptx/syntax.h \
	emu/ptx/types.c \
	emu/ptx/types.def \
	emu/ptx/types.h

lower_sources += $(ptx_sources)
