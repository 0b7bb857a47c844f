#!/bin/sh
# Several emulated devices in one process.
set -eu
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cushim-cc "${srcdir:?}/tests/api/several_devices.cu" -o "$scratch/program"
CUSHIM_DEVICES=3 CUSHIM_MEMORY=64M "$scratch/program"
cushim-cc "$srcdir/tests/api/devices_wait.cu" -o "$scratch/program"
CUSHIM_DEVICES=3 CUSHIM_THREADS=1 "$scratch/program"
CUSHIM_DEVICES=3 CUSHIM_THREADS=4 "$scratch/program"
