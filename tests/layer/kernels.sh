#!/bin/sh
# kernels.sh: the collection agrees with its references on every usable back end; its program takes and refuses files.
set -eu
program=kernels/cushim-kernels
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
unset CUSHIM_BACKEND

# Runs a program of the collection, unless it says that it has no device.
run_if_usable() {
    "$@" 2>"$scratch/errors" && return
    cat "$scratch/errors"
    grep -q -e 'no back end is usable' -e 'finds no usable GPU' "$scratch/errors" || exit 1
    return 1
}

# refuses STATUS WORDS ARGUMENT...
refuses() {
    wanted=$1 words=$2 status=0
    shift 2
    "$program" --size=tiny "$@" >"$scratch/output" 2>&1 || status=$?
    if [ "$status" != "$wanted" ] || ! grep -q -e "$words" "$scratch/output"; then
        echo "$*: status $status, and:" && cat "$scratch/output" && exit 1
    fi
}

if [ -x "$program-hip" ]; then
    run_if_usable "$program-hip" --backend=hip --size=tiny --repeat=1 || true
fi
run_if_usable "$program" --repeat=2 --pictures="$scratch" || exit 77
"$program" --size=tiny --image="$scratch/sobel.pgm" sobel | grep '1000 x 750 pixels.*agrees'
test "$(head -c 15 "$scratch/raytrace.ppm" | tr '\n' ' ')" = 'P6 640 480 255 '

head -c 100 "$scratch/sobel.pgm" >"$scratch/cut.pgm"
refuses 1 'cut short' --image="$scratch/cut.pgm" sobel
refuses 1 'cannot create' --pictures="$scratch/absent" raytrace
refuses 2 'no kernel fft' fft
refuses 2 'no back end' --backend=metal
