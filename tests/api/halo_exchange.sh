#!/bin/sh
# An MPI program passes device pointers between three ranks. They talk over shared memory and loopback alone.
set -eu
if ! mpirun --version 2>/dev/null | grep -q 'Open MPI' || ! command -v mpicxx >/dev/null; then
    echo "skipped: Open MPI is not installed (Debian: openmpi-bin and libopenmpi-dev)"
    exit 77
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# shellcheck disable=SC2046
cushim-cc "${srcdir:?}/tests/api/halo_exchange.cu" $(mpicxx --showme:compile) $(mpicxx --showme:link) -o "$scratch/halo"
CUSHIM_DEVICES=2 CUSHIM_THREADS=2 timeout 120 mpirun --allow-run-as-root --oversubscribe -np 3 \
    --mca pml ob1 --mca btl self,vader --mca btl_vader_single_copy_mechanism none --mca oob_tcp_if_include lo \
    --mca plm isolated --mca mpi_yield_when_idle 1 "$scratch/halo" >"$scratch/output"
grep -x '3 ranks agree with the host' "$scratch/output"
