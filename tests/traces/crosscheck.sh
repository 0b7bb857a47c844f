#!/bin/sh
# crosscheck.sh PROGRAM SIZE FOLDER: record each kernel of the collection on the GPU, into FOLDER, and verify it on the
# emulator.
set -eu
program=$1 size=$2 folder=$3
mkdir -p "$folder"
status=0
for kernel in $("$program" --list); do
    echo "$kernel"
    set -- "$program" --size="$size" --repeat=1 "$kernel"
    cushim record -o "$folder/$kernel.trace" -- "$@" --backend=cuda >/dev/null
    # shellcheck disable=SC2016 # the inner shell expands it
    cushim verify "$folder/$kernel.trace" -- sh -c '"$@" >/dev/null' sh "$@" --backend=emu || status=$?
done
exit $status
