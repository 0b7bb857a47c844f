trace_sources += \
	emu/abi/twin.h \
	runtime/trace/format/checksum.c \
	runtime/trace/format/checksum.h \
	runtime/trace/format/codec.c \
	runtime/trace/format/codec.h \
	runtime/trace/format/element.c \
	runtime/trace/format/element.h \
	runtime/trace/format/elements.def \
	runtime/trace/format/file.c \
	runtime/trace/format/file.h \
	runtime/trace/format/format.c \
	runtime/trace/format/format.h \
	runtime/trace/format/library_calls.def \
	runtime/trace/format/names.c \
	runtime/trace/format/names.h \
	runtime/trace/format/reader.c \
	runtime/trace/format/reader.h \
	runtime/trace/format/writer.c \
	runtime/trace/format/writer.h \
	runtime/trace/mailbox.h \
	runtime/trace/mappings.c \
	runtime/trace/mappings.h \
	runtime/trace/record/recorder.c \
	runtime/trace/report/findings.c \
	runtime/trace/report/findings.h \
	runtime/trace/report/picture.c \
	runtime/trace/report/picture.h \
	runtime/trace/report/report.h \
	runtime/trace/report/report_json.c \
	runtime/trace/report/report_text.c \
	runtime/trace/session.c \
	runtime/trace/session.h \
	runtime/trace/site.c \
	runtime/trace/site.h \
	runtime/trace/spans.c \
	runtime/trace/spans.h \
	runtime/trace/tap/cuda_calls.def \
	runtime/trace/tap/tap.h \
	runtime/trace/turns.c \
	runtime/trace/verify/agenda.c \
	runtime/trace/verify/agenda.h \
	runtime/trace/verify/answer.c \
	runtime/trace/verify/answer.h \
	runtime/trace/verify/arguments.c \
	runtime/trace/verify/arguments.h \
	runtime/trace/verify/conclude.c \
	runtime/trace/verify/doubts.c \
	runtime/trace/verify/doubts.h \
	runtime/trace/verify/examine.c \
	runtime/trace/verify/examine.h \
	runtime/trace/verify/mirror.c \
	runtime/trace/verify/mirror.h \
	runtime/trace/verify/pairing.c \
	runtime/trace/verify/pairing.h \
	runtime/trace/verify/results.c \
	runtime/trace/verify/results.h \
	runtime/trace/verify/rounding.c \
	runtime/trace/verify/rounding.h \
	runtime/trace/verify/rules.h \
	runtime/trace/verify/tally.c \
	runtime/trace/verify/tally.h \
	runtime/trace/verify/terms.c \
	runtime/trace/verify/terms.h \
	runtime/trace/verify/verifier.c \
	runtime/trace/verify/watch.h

if EMULATION
trace_sources += \
	runtime/trace/verify/twin.c \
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
