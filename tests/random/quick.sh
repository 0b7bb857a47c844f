#!/bin/sh
# The engines agree on a few random kernels, and with the host on those that cooperate. For a longer run:
#     tests/random/compare.py --cc build/bin/cushim-cc --jobs 4 --shrink 1-5000
command -v python3 >/dev/null || exit 77
python3 -B "$(dirname "$0")/compare.py" --cc bin/cushim-cc --max-fallbacks 5 1-40 || exit
exec python3 -B "$(dirname "$0")/compare.py" --cc bin/cushim-cc --max-fallbacks 0 --family cooperating 1-100
