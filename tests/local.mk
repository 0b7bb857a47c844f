
include tests/layer/local.mk
