#!/bin/bash
# planted.sh: shows that the check of the layers fails on each kind of forbidden use, and only then.
set -euo pipefail
layers=$(realpath "$(dirname "$0")/layers.py")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# plant FILE TEXT
plant() {
    mkdir -p {.,build}/"${1%/*}"
    printf '%b\n' "$2" >"$1"
    cc -w -I. -c "$1" -o "build/${1%.c}.o"
}

# expect CHECK MESSAGE FILE TEXT: the check passes without the file, and fails with it.
expect() {
    local output
    python3 "$layers" "$1" "${clean[@]}"
    plant "$3" "$4"
    if output=$(python3 "$layers" "$1" "${clean[@]}" "$3" 2>&1) || [[ $output != *"$2"* ]]; then
        echo "$3 should fail with '$2', and gave '$output'" >&2
        exit 1
    fi
}

clean=(emu/core/os/low.c runtime/high.c emu/api/first.c)
plant emu/core/os/low.c 'void low(void) { mmap(); }'
plant runtime/high.c 'void high(void) {}'
plant emu/api/first.c 'void first(void) { second(); }'
touch runtime/high.h

expect includes "may not use runtime" emu/core/sched/up.c '#include "runtime/high.h"'
expect symbols "may not use high, of runtime" emu/core/sched/up.c 'void high(void); void up(void) { high(); }'
expect symbols "may not use high, of runtime" emu/core/sched/up.c '#pragma weak high\nvoid up(void) { high(); }'
expect symbols "may not use mmap, of linux" emu/core/memory/map.c 'void map(void) { mmap(); }'
expect symbols "emu/api has a circle" emu/api/second.c 'void second(void) { first(); }'
