# toolkit.mk: the folder that stands in for a CUDA toolkit. It is private, so that it shadows no real toolkit unless
# `cushim exec` or `cushim env` puts it first.

link_to = $(AM_V_GEN)$(MKDIR_P) $(@D) && rm -f $@ && $(LN_S) "$(1)" $@

$(toolkit)/bin/nvcc: | $(cushim_cc)
	$(call link_to,../../../$(cushim_cc))

include tools/linker/local.mk

# For sccache and ccache; see tools/cc/replay.c and tools/cc/identity.c.
EXTRA_DIST += tools/replay.sh
toolkitexec_SCRIPTS = $(toolkit)/libexec/cushim-replay
toolkitguarddir = $(toolkitexecdir)
toolkitguard_DATA = $(toolkit)/libexec/timely.h
toolchain += $(toolkitexec_SCRIPTS) $(toolkitguard_DATA)
CLEANFILES += $(toolkitexec_SCRIPTS) $(toolkitguard_DATA)

$(toolkitexec_SCRIPTS): tools/replay.sh
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(INSTALL_SCRIPT) $< $@

$(toolkitguard_DATA):
	$(AM_V_GEN)$(MKDIR_P) $(@D) && echo '/* ccache always preprocesses a source whose headers name __TIME__. */' >$@

if EMULATION
# Libraries that builds ask for, and that have no calls of their own.
empty_scripts = $(addprefix $(toolkit)/lib64/,libcudadevrt.a libculibos.a libnvToolsExt.so \
    $(patsubst %,lib%_static.a,cublas cublasLt cufft curand nvrtc nvJitLink))

toolkitlib_DATA += $(empty_scripts)
toolchain += $(toolkitlib_DATA)
CLEANFILES += $(toolkitlib_DATA)

$(empty_scripts): tools/toolkit.mk
	$(AM_V_GEN)$(MKDIR_P) $(@D) && echo '/* All of it is in libcudart. */' >$@

# CMake configures no part of a project if one target names a library that it cannot find, and some targets name one
# that they never call. So these are there, and empty; it is their headers that refuse.
lacked_libraries = cusolver cusparse nvjpeg $(addprefix npp,c ial icc idei if ig im ist isu itc s)
placeholder_scripts = $(lacked_libraries:%=$(toolkit)/lib64/lib%.so)
toolkitlib_DATA += $(placeholder_scripts)
toolkitnvvmdir = $(toolkitdir)/nvvm/lib64
toolkitnvvm_DATA = $(toolkit)/nvvm/lib64/libnvvm.so
toolchain += $(toolkitnvvm_DATA)
CLEANFILES += $(toolkitnvvm_DATA)

$(placeholder_scripts) $(toolkitnvvm_DATA):
	$(AM_V_GEN)$(MKDIR_P) $(@D) && echo '/* cushim lacks this library. */' >$@
endif

# What `cushim exec --backend=cuda` puts on PATH. Makefiles look for headers and libraries beside their nvcc.
EXTRA_DIST += tools/gpu_nvcc.sh
make_gpu_folder = rm -rf "$(1)/gpu" && $(MKDIR_P) "$(1)/gpu/bin" && \
	$(INSTALL_SCRIPT) $(srcdir)/tools/gpu_nvcc.sh "$(1)/gpu/bin/nvcc" && \
	$(LN_S) "$(CUDA_INCLUDEDIR)" "$(1)/gpu/include" && $(LN_S) "$(CUDA_LIBDIR)" "$(1)/gpu/lib64"

if CUDA
toolkit_links += $(toolkit)/gpu/bin/nvcc
CLEANFILES += $(toolkit)/gpu/include $(toolkit)/gpu/lib64

$(toolkit)/gpu/bin/nvcc: tools/gpu_nvcc.sh config.status
	$(AM_V_GEN)$(call make_gpu_folder,$(toolkit))
endif

# Meson reads the version from this file, and looks for headers and libraries in a folder named after the machine.
toolkit_DATA = $(toolkit)/version.txt
toolkit_target = targets/$(host_cpu)-linux

$(toolkit)/version.txt: | $(toolkit)/bin/nvcc
	$(AM_V_GEN)$(toolkit)/bin/nvcc --version | sed -n 's/.*, V/CUDA Version /p' >$@

$(toolkit)/$(toolkit_target)/include: | $(headers_stamp)
	$(call link_to,../../include)

$(toolkit)/$(toolkit_target)/lib:
	$(AM_V_at)$(MKDIR_P) $(toolkit)/lib64
	$(call link_to,../../lib64)

toolkit_links += $(toolkit)/$(toolkit_target)/include $(toolkit)/$(toolkit_target)/lib

all-local: $(toolkit_links)

CLEANFILES += $(toolkit_links) $(toolkit_DATA)

install-data-local: $(toolkit_links) install-toolkit-headers
	$(MKDIR_P) "$(DESTDIR)$(toolkitdir)/bin" "$(DESTDIR)$(toolkitdir)/$(toolkit_target)"
	cp -Pf $(toolkit)/$(toolkit_target)/include $(toolkit)/$(toolkit_target)/lib "$(DESTDIR)$(toolkitdir)/$(toolkit_target)"
	$(LN_S) -f "$$(realpath -sm --relative-to="$(toolkitdir)/bin" "$(bindir)/cushim-cc")" "$(DESTDIR)$(toolkitdir)/bin/nvcc"
if EMULATION
	$(MKDIR_P) "$(DESTDIR)$(toolkitlibdir)" && cp -Pf $(library_links) "$(DESTDIR)$(toolkitlibdir)"
endif
if CUDA
	$(call make_gpu_folder,$(DESTDIR)$(toolkitdir))
endif

uninstall-hook:
	rm -rf "$(DESTDIR)$(toolkitdir)"
