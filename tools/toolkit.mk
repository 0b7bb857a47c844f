# toolkit.mk: the folder that stands in for a CUDA toolkit. Its headers are links in the build tree, and copies in an
# installation. It is private, so that it shadows no real toolkit unless `cushim exec` or `cushim env` puts it first.

link_to = $(AM_V_GEN)$(MKDIR_P) $(@D) && rm -f $@ && $(LN_S) "$(1)" $@

$(toolkit)/include:
	$(call link_to,$(abs_srcdir)/emu/include)

$(toolkit)/compat:
	$(call link_to,$(abs_srcdir)/runtime/compat)

$(toolkit)/layer/cushim.h:
	$(call link_to,$(abs_srcdir)/runtime/cushim.h)

$(toolkit)/bin/nvcc: | $(cushim_cc)
	$(call link_to,../../../$(cushim_cc))

all-local: $(toolkit_links)

CLEANFILES += $(toolkit_links)

# $(call install_headers,LIST,SOURCE-FOLDER,TOOLKIT-FOLDER)
install_headers = for header in $(patsubst $(2)/%,%,$(1)); do \
	    target="$(DESTDIR)$(toolkitdir)/$(3)/$$header"; \
	    $(MKDIR_P) "$${target%/*}" && $(INSTALL_DATA) "$(srcdir)/$(2)/$$header" "$$target" || exit; \
	done

install-data-local:
	$(AM_V_at)$(call install_headers,$(toolkit_headers),emu/include,include)
	$(AM_V_at)$(call install_headers,$(compat_headers),runtime/compat,compat)
	$(AM_V_at)$(call install_headers,runtime/cushim.h,runtime,layer)
	$(MKDIR_P) "$(DESTDIR)$(toolkitdir)/bin"
	$(LN_S) -f "$$(realpath -sm --relative-to="$(toolkitdir)/bin" "$(bindir)/cushim-cc")" "$(DESTDIR)$(toolkitdir)/bin/nvcc"

uninstall-hook:
	rm -rf "$(DESTDIR)$(toolkitdir)"
