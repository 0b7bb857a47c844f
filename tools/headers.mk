# headers.mk: the toolkit folder's headers. cushim's own are copies; copy_headers.sh says why.
#
# Thrust, CUB and libcu++ are copied without whatever other headers lay beside them. They are in
# include/cccl, as in CUDA 13, with links from include, where older build systems look.

cccl_folders = cub cuda nv thrust
cccl_packages = cccl cub libcudacxx thrust

# $(call copy_cccl,TOOLKIT-FOLDER)
copy_cccl = $(MKDIR_P) "$(1)/include/cccl" "$(1)/lib/cmake" && \
	cp -RLp $(cccl_folders:%="$(CCCL_INCLUDEDIR)/%") "$(1)/include/cccl" && \
	$(LN_S) $(cccl_folders:%=cccl/%) "$(1)/include" \
	$(if $(CCCL_CMAKEDIR),&& cp -RLp $(cccl_packages:%="$(CCCL_CMAKEDIR)/%") "$(1)/lib/cmake")
# $(call remove_headers,TOOLKIT-FOLDER)
remove_headers = rm -rf "$(1)/include" "$(1)/compat" "$(1)/lib/cmake"
# $(call copy_headers,TOOLKIT-FOLDER)
copy_headers = CPP="$(CC) -E" $(SHELL) $(srcdir)/tools/copy_headers.sh "$(srcdir)" "$(1)"

EXTRA_DIST += tools/copy_headers.sh
cccl_stamp = $(toolkit)/cccl.stamp
CLEANFILES += $(cccl_stamp)

$(cccl_stamp): config.status
	$(AM_V_GEN)$(call remove_headers,$(toolkit)) && $(MKDIR_P) $(toolkit)/include
if CCCL
	$(AM_V_at)$(call copy_cccl,$(toolkit))
endif
	$(AM_V_at)touch $@

$(headers_stamp): $(cccl_stamp) tools/copy_headers.sh $(toolkit_headers) $(compat_headers)
	$(AM_V_GEN)$(call copy_headers,$(toolkit)) && touch $@

$(toolkit)/layer/cushim.h:
	$(call link_to,$(abs_srcdir)/runtime/cushim.h)

clean-local:
	$(call remove_headers,$(toolkit))

.PHONY: install-toolkit-headers
install-toolkit-headers:
	$(AM_V_at)$(call remove_headers,$(DESTDIR)$(toolkitdir))
	$(AM_V_at)$(call copy_headers,$(DESTDIR)$(toolkitdir))
	$(AM_V_at)$(MKDIR_P) "$(DESTDIR)$(toolkitdir)/layer" && $(INSTALL_DATA) $(srcdir)/runtime/cushim.h "$(DESTDIR)$(toolkitdir)/layer"
if CCCL
	$(AM_V_at)$(call copy_cccl,$(DESTDIR)$(toolkitdir))
endif
