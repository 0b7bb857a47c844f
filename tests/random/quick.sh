#!/bin/sh
# The engines agree on a few random kernels, most of which take the SIMD path. For a longer run:
#     tests/random/compare.py --cc build/bin/cushim-cc --jobs 4 --shrink 1-5000
command -v python3 >/dev/null || exit 77
exec python3 -B "$(dirname "$0")/compare.py" --cc bin/cushim-cc --max-fallbacks 20 1-40
