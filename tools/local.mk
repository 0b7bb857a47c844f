# tools/: cushim-cc and cushim.

bin_PROGRAMS += bin/cushim-cc bin/cushim
noinst_LIBRARIES += tools/libsupport.a tools/librewrite.a

tools_libsupport_a_SOURCES = \
	emu/support/json.c \
	emu/support/spelling.c \
	tools/support/files.c \
	tools/support/layout.c \
	tools/support/message.c \
	tools/support/process.c \
	tools/support/scratch.c \
	tools/support/support.h \
	tools/support/text.c \
	tools/support/words.c

tools/support/layout.$(OBJEXT): AM_CPPFLAGS += -DCUSHIM_TOOLKITDIR='"$(toolkitdir)"' -DCUSHIM_LIBDIR='"$(libdir)"'
tools/support/layout.$(OBJEXT): config.status

tools_librewrite_a_SOURCES = \
	tools/cc/portable/declaration.c \
	tools/cc/portable/declaration.h \
	tools/cc/portable/functions.c \
	tools/cc/portable/kernels.c \
	tools/cc/portable/passes.h \
	tools/cc/portable/place.c \
	tools/cc/portable/rewrite.c \
	tools/cc/portable/variables.c \
	tools/cc/portable/waiting.c \
	tools/cc/rewrite/alignment.c \
	tools/cc/rewrite/assembly.c \
	tools/cc/rewrite/compiler_facts.c \
	tools/cc/rewrite/declaration.c \
	tools/cc/rewrite/diagnostics.c \
	tools/cc/rewrite/encoding.c \
	tools/cc/rewrite/imitation.h \
	tools/cc/rewrite/lambdas.c \
	tools/cc/rewrite/launches.c \
	tools/cc/rewrite/lexer.c \
	tools/cc/rewrite/loose_cxx.c \
	tools/cc/rewrite/pragmas.c \
	tools/cc/rewrite/references.c \
	tools/cc/rewrite/repairs.c \
	tools/cc/rewrite/repairs.h \
	tools/cc/rewrite/rules.h \
	tools/cc/rewrite/shared_variables.c \
	tools/cc/rewrite/sources.c \
	tools/cc/rewrite/sources.h \
	tools/cc/rewrite/staging.c \
	tools/cc/rewrite/templates.c \
	tools/cc/rewrite/token.c \
	tools/cc/rewrite/token.h

bin_cushim_cc_SOURCES = \
	tools/cc/architecture.c \
	emu/support/cache.c \
	emu/support/cache.h \
	tools/cc/cccl.c \
	tools/cc/clang.c \
	tools/cc/clang.h \
	tools/cc/command.c \
	tools/cc/compile.c \
	tools/cc/compile.h \
	tools/cc/dependencies.c \
	tools/cc/device_link.c \
	tools/cc/frontend.c \
	tools/cc/help.c \
	tools/cc/hipcc.c \
	tools/cc/host.c \
	tools/cc/host_options.c \
	tools/cc/identity.c \
	tools/cc/image.c \
	tools/cc/link.c \
	tools/cc/llvm.c \
	tools/cc/main.c \
	tools/cc/nvcc.c \
	tools/cc/options.c \
	tools/cc/options.def \
	tools/cc/passes.c \
	tools/cc/portable.c \
	tools/cc/prelude.c \
	tools/cc/prelude.h \
	tools/cc/ptx.c \
	tools/cc/ptxas.c \
	tools/cc/replay.c \
	tools/cc/request.h \
	tools/cc/shell.c \
	tools/cc/target.c
bin_cushim_cc_LDADD = tools/librewrite.a tools/libsupport.a -ldl

bin_cushim_SOURCES = \
	tools/cushim/commands.def \
	tools/cushim/commands.h \
	tools/cushim/verify_options.c \
	tools/cushim/crosscheck.c \
	tools/cushim/env.c \
	tools/cushim/info.c \
	tools/cushim/loader.c \
	tools/cushim/main.c \
	tools/cushim/record.c \
	tools/cushim/run.c \
	tools/cushim/show.c \
	tools/cushim/tracing.c \
	tools/cushim/tracing.h \
	tools/cushim/twin.c \
	tools/cushim/verify.c
bin_cushim_LDADD = tools/libsupport.a $(tracer_archive) $(COMPRESSION_LIBS) $(SYSTEM_LIBS)
EXTRA_bin_cushim_DEPENDENCIES = $(tracer_library)

# Manual pages and completion both come from --help, so the tables of options and commands are their only source.

man1_MANS = tools/cushim.1 tools/cushim-cc.1
CLEANFILES += $(man1_MANS) tools/completions/cushim tools/completions/cushim-cc
EXTRA_DIST += tools/completion.bash tools/manual.awk

tools/%.1: bin/% tools/manual.awk
	$(AM_V_GEN)$< --help | $(AWK) -v name=$* -v version=$(VERSION) -f $(srcdir)/tools/manual.awk >$@

completiondir = $(datadir)/bash-completion/completions
completion_DATA = tools/completions/cushim tools/completions/cushim-cc

tools/completions/%: tools/completion.bash
	$(AM_V_GEN)$(MKDIR_P) $(@D) && cp $< $@
