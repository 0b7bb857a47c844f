trace_sources += \
	emu/twin_abi.h \
	runtime/trace/cuda_calls.def \
	runtime/trace/agenda.c \
	runtime/trace/agenda.h \
	runtime/trace/answer.c \
	runtime/trace/answer.h \
	runtime/trace/arguments.c \
	runtime/trace/arguments.h \
	runtime/trace/checksum.c \
	runtime/trace/checksum.h \
	runtime/trace/codec.c \
	runtime/trace/codec.h \
	runtime/trace/conclude.c \
	runtime/trace/doubts.c \
	runtime/trace/doubts.h \
	runtime/trace/element.c \
	runtime/trace/element.h \
	runtime/trace/elements.def \
	runtime/trace/examine.c \
	runtime/trace/examine.h \
	runtime/trace/file.c \
	runtime/trace/file.h \
	runtime/trace/findings.c \
	runtime/trace/findings.h \
	runtime/trace/format.c \
	runtime/trace/format.h \
	runtime/trace/library_calls.def \
	runtime/trace/mailbox.h \
	runtime/trace/mappings.c \
	runtime/trace/mappings.h \
	runtime/trace/mirror.c \
	runtime/trace/mirror.h \
	runtime/trace/names.c \
	runtime/trace/names.h \
	runtime/trace/pairing.c \
	runtime/trace/pairing.h \
	runtime/trace/picture.c \
	runtime/trace/picture.h \
	runtime/trace/reader.c \
	runtime/trace/reader.h \
	runtime/trace/recorder.c \
	runtime/trace/report.h \
	runtime/trace/report_json.c \
	runtime/trace/report_text.c \
	runtime/trace/results.c \
	runtime/trace/results.h \
	runtime/trace/rounding.c \
	runtime/trace/rounding.h \
	runtime/trace/rules.h \
	runtime/trace/session.c \
	runtime/trace/session.h \
	runtime/trace/site.c \
	runtime/trace/site.h \
	runtime/trace/spans.c \
	runtime/trace/spans.h \
	runtime/trace/tally.c \
	runtime/trace/tally.h \
	runtime/trace/tap.h \
	runtime/trace/terms.c \
	runtime/trace/terms.h \
	runtime/trace/turns.c \
	runtime/trace/verifier.c \
	runtime/trace/watch.h \
	runtime/trace/writer.c \
	runtime/trace/writer.h

if EMULATION
trace_sources += \
	runtime/trace/tap_emu.c \
	runtime/trace/twin.c \
	runtime/trace/twin.h \
	runtime/trace/twin_probe.c
endif

if CUDA
layer_sources += \
	runtime/trace/tap_cuda.h \
	runtime/trace/tap_cuda_array.c \
	runtime/trace/tap_cuda_graph.c \
	runtime/trace/tap_cuda_launch.c \
	runtime/trace/tap_cuda_library.c \
	runtime/trace/tap_cuda_memory.c \
	runtime/trace/tap_cuda_overlap.c

# Sends a program's calls of NVIDIA's runtime through the tap.
gpu_libs += $(shell sed -n -e 's/^WRAP(\(.*\))/-Wl,--wrap=\1/p' \
    -e 's/^WRAP_COPY(\(.*\))/-Wl,--wrap=\1,--wrap=\1_ptds/p' \
    -e 's/^WRAP_BOTH(\(.*\))/-Wl,--wrap=\1,--wrap=\1_ptsz/p' $(srcdir)/runtime/trace/cuda_calls.def)
endif

runtime/trace/tap_cuda_%.$(OBJEXT): cuda_headers = $(CUDA_CPPFLAGS)
