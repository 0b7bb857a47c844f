#!/bin/sh
# The compiler that sccache is given in answer to `nvcc --dryrun --keep`. It asks with -E what compiler this is, and on
# hearing nvcc would begin again.
if [ "${1:-}" = -E ]; then
    set -- -U__NVCC__ "$@"
fi
exec "${0%/*}/../bin/nvcc" --forward-unknown-opts "$@"
