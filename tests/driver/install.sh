#!/bin/sh
# An installation works after it has been moved, and uninstalling leaves no file.
set -eu
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

make -s install DESTDIR="$scratch/first place" >/dev/null
mv "$scratch/first place" "$scratch/moved"
cushim=$(find "$scratch/moved" -type f -name cushim -perm -u+x)

cat >"$scratch/program.cu" <<'END'
#include <cstdio>
#include <cushim.h>
#include <cutil_inline.h>
__global__ void show() { printf("%g\n", sqrtf(threadIdx.x + 9.0f)); }
int main() { show<<<1, 1>>>(); cutilSafeCall(cudaThreadSynchronize()); }
END
for frontend in ${FRONTENDS:-clang}; do
    test "$("$cushim" run --frontend="$frontend" "$scratch/program.cu")" = 3
done
"$cushim" exec -- nvcc -M "$scratch/program.cu" >"$scratch/headers"
grep -q "$scratch/moved/.*/cuda_runtime.h" "$scratch/headers"

# The manual pages come from the tables, and pkg-config follows the move.
grep -qF 'CUSHIM_TIMEOUT' "$(find "$scratch/moved" -name cushim.1)"
grep -qF '\-\-engine' "$(find "$scratch/moved" -name cushim-cc.1)"
if command -v pkg-config >/dev/null; then
    test -f "$(pkg-config --variable=libdir "$(find "$scratch/moved" -name cushim.pc)")/libcushim.a"
fi

make -s uninstall DESTDIR="$scratch/moved" >/dev/null
test -z "$(find "$scratch/moved" ! -type d)"
