#!/bin/sh
# pkg_config.sh: the host's C and C++ compilers link a user of cushim.h with pkg-config's flags alone, and it runs.
set -eu
command -v pkg-config >/dev/null || exit 77
case " $BACKENDS " in *" emu "*) ;; *) exit 77 ;; esac
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
flags=$(pkg-config --define-variable=libdir=lib --define-variable=includedir="${srcdir:-.}/runtime" \
    --cflags --libs runtime/cushim.pc)

cat >"$scratch/main.c" <<'END'
#include <cushim.h>
#include <stdio.h>

int main(void)
{
    cushim_device *device;
    cushim_dim3 block = {1, 1, 1};
    int value = 40, amount = 2;
    void *memory, *arguments[] = {&memory, &amount};
    cushim_status status = cushim_open(&device, NULL);
    if (status)
        return puts(cushim_status_string(status)), 1;
    cushim_alloc(device, &memory, sizeof value);
    cushim_upload(device, memory, &value, sizeof value);
    __set_CUDAConfig(1, block);
    cushim_launch(device, "add", arguments);
    cushim_download(device, &value, memory, sizeof value);
    printf("%s %d\n", cushim_backend_name(device), value);
}
END

for compiler in "cc -std=c11 -x c" "c++ -std=c++11 -x c++"; do
    # shellcheck disable=SC2086 # both are lists of words
    $compiler -Wall -Wextra -pedantic -Werror "$scratch/main.c" -x none tests/layer/api_kernels.all.o $flags \
        -o "$scratch/main"
    test "$(CUSHIM_BACKEND=emu "$scratch/main")" = "emu 42"
    # With the GPUs hidden it takes the emulator, unless it is told otherwise.
    test "$(CUSHIM_BACKEND='' CUDA_VISIBLE_DEVICES='' HIP_VISIBLE_DEVICES=-1 "$scratch/main")" = "emu 42"
    CUSHIM_BACKEND=cuda CUDA_VISIBLE_DEVICES='' "$scratch/main" | grep 'CUSHIM_BACKEND: back end cuda'
done
