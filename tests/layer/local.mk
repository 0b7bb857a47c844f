check_PROGRAMS += tests/layer/api tests/layer/cutil
TESTS += tests/layer/api tests/layer/cutil tests/layer/kernels.sh tests/layer/pkg_config.sh
EXTRA_DIST += tests/layer/api_kernels.cu tests/layer/kernels.sh tests/layer/launch_cost.cu tests/layer/pkg_config.sh
CLEANFILES += tests/layer/api_kernels.all.o

tests_layer_api_DEPENDENCIES = tests/layer/api_kernels.all.o $(layer_archive)
tests_layer_api_LDADD = $(tests_layer_api_DEPENDENCIES) $(layer_libs)

tests/layer/cutil.$(OBJEXT): cuda_headers = -I$(srcdir)/runtime/compat
