/* nvrtc.h: stands in front of an installed toolkit's header, so that the reason comes first. */
#error "cushim lacks NVRTC; its docs/coverage.md lists what it has"
