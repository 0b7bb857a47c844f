#!/bin/sh
# Several emulated devices in one process.
set -eu
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cushim-cc "${srcdir:?}/tests/api/several_devices.cu" -o "$scratch/program"
CUSHIM_DEVICES=3 CUSHIM_MEMORY=64M "$scratch/program"
