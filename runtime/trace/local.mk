# The tracer: a library that a program loads only under cushim record or cushim verify.
tracer_sources = \
	runtime/trace/format/codec.c \
	runtime/trace/format/codec.h \
	runtime/trace/format/element.c \
	runtime/trace/format/element.h \
	runtime/trace/format/elements.def \
	runtime/trace/format/file.c \
	runtime/trace/format/file.h \
	runtime/trace/format/format.c \
	runtime/trace/format/format.h \
	runtime/trace/format/hash.c \
	runtime/trace/format/library_calls.def \
	runtime/trace/format/mailbox.c \
	runtime/trace/format/mailbox.h \
	runtime/trace/format/names.c \
	runtime/trace/format/names.h \
	runtime/trace/format/reader.c \
	runtime/trace/format/reader.h \
	runtime/trace/format/writer.c \
	runtime/trace/format/writer.h \
	runtime/trace/record/mappings.c \
	runtime/trace/record/program.c \
	runtime/trace/record/program.h \
	runtime/trace/record/recorder.c \
	runtime/trace/record/tap_types.h \
	runtime/trace/report/finding.h \
	runtime/trace/report/json.c \
	runtime/trace/report/picture.c \
	runtime/trace/report/reporter.c \
	runtime/trace/report/reporter.h \
	runtime/trace/report/site.c \
	runtime/trace/report/text.c \
	runtime/trace/tap/sequencer.c \
	runtime/trace/tap/sequencer.h \
	runtime/trace/tap/tap.h \
	runtime/trace/tap/tracer.c \
	runtime/trace/verify/arguments.c \
	runtime/trace/verify/classify.c \
	runtime/trace/verify/classify.h \
	runtime/trace/verify/compare.c \
	runtime/trace/verify/compare.h \
	runtime/trace/verify/deferred.c \
	runtime/trace/verify/deferred.h \
	runtime/trace/verify/explain.c \
	runtime/trace/verify/library_results.c \
	runtime/trace/verify/library_results.h \
	runtime/trace/verify/lookahead.c \
	runtime/trace/verify/lookahead.h \
	runtime/trace/verify/mirror.c \
	runtime/trace/verify/mirror.h \
	runtime/trace/verify/pairing.c \
	runtime/trace/verify/pairing.h \
	runtime/trace/verify/rounding.c \
	runtime/trace/verify/terms.c \
	runtime/trace/verify/verifier.c \
	runtime/trace/verify/watch.h

tracer_archive = runtime/trace/libtracer.a
noinst_LIBRARIES += $(tracer_archive)
runtime_trace_libtracer_a_SOURCES = $(tracer_sources) $(support_sources)

# It must use its own copies of what a program also holds, even if the program exports those.
tracer_library = lib/cushim/libexec/cushim-tracer.so
toolkitexec_PROGRAMS += $(tracer_library)
lib_cushim_libexec_cushim_tracer_so_SOURCES =
lib_cushim_libexec_cushim_tracer_so_LDFLAGS = -shared -Wl,-Bsymbolic,-u,cushim_tracer_create
lib_cushim_libexec_cushim_tracer_so_LDADD = $(tracer_archive) $(COMPRESSION_LIBS) $(SYSTEM_LIBS)

# The taps, which every program holds.
trace_sources += \
	runtime/trace/format/element.c \
	runtime/trace/format/file.c \
	runtime/trace/format/mailbox.c \
	runtime/trace/tap/attach.c \
	runtime/trace/tap/cuda_calls.def

if EMULATION
trace_sources += \
	runtime/trace/tap/emu_twin.c \
	runtime/trace/tap/emu_twin.h \
	runtime/trace/verify/twin.h \
	runtime/trace/verify/twin_probe.c
endif

if CUDA
layer_sources += \
	runtime/trace/tap/cuda.h \
	runtime/trace/tap/cuda_array.c \
	runtime/trace/tap/cuda_graph.c \
	runtime/trace/tap/cuda_launch.c \
	runtime/trace/tap/cuda_library.c \
	runtime/trace/tap/cuda_memory.c \
	runtime/trace/tap/cuda_overlap.c

# Sends a program's calls of NVIDIA's runtime through the tap.
gpu_libs += $(shell sed -n -e 's/^WRAP(\(.*\))/-Wl,--wrap=\1/p' \
    -e 's/^WRAP_COPY(\(.*\))/-Wl,--wrap=\1,--wrap=\1_ptds/p' \
    -e 's/^WRAP_BOTH(\(.*\))/-Wl,--wrap=\1,--wrap=\1_ptsz/p' $(srcdir)/runtime/trace/tap/cuda_calls.def)
endif

runtime/trace/tap/cuda_%.$(OBJEXT): cuda_headers = $(CUDA_CPPFLAGS)
