#!/bin/sh
# The host headers compile cleanly as C and C++, and a name that cushim lacks is refused at the user's line.
set -eu
include=${srcdir:?}/emu/include
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

for header in cuda_runtime.h cuda_runtime_api.h driver_types.h builtin_types.h cuda.h cudaTypedefs.h \
    cuda_profiler_api.h cublas_v2.h cublasLt.h cufftXt.h curand.h nvtx3/nvToolsExtCudaRt.h; do
    echo "#include <$header>" >"$scratch/alone.c"
    for language in '-x c -std=c99' '-x c++ -std=c++11' '-x c++ -std=c++20'; do
        # shellcheck disable=SC2086
        cc $language -Wall -Wextra -Werror -I"$include" -fsyntax-only "$scratch/alone.c"
    done
done

# refuses FILE NAME STATEMENT
refuses() {
    printf '#include <cuda.h>\n#include <cuda_runtime.h>\nvoid use(void) { %s; }\n' "$3" >"$scratch/$1"
    if cushim-cc -c "$scratch/$1" -o "$scratch/out.o" 2>"$scratch/messages"; then
        echo "$1: $3 was accepted"
        exit 1
    fi
    grep "$1:3:.*error: .*cushim lacks $2;" "$scratch/messages" || { cat "$scratch/messages"; exit 1; }
}

for file in use.c use.cpp use.cu; do
    refuses $file cudaIpcCloseMemHandle 'cudaIpcCloseMemHandle(0)'
done
