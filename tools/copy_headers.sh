#!/bin/sh
# copy_headers.sh SOURCE TOOLKIT: copies cushim's headers into a toolkit folder, shielded from the user's macros.
#
# A program may define N, real or CUDA, and our headers are written with such plain names. So each public one hides,
# while it is read, every macro of a name that they use:
#
#     #pragma push_macro("real")   #undef real   ...the header...   #pragma pop_macro("real")
#
# Left alone are the names that our headers define or test, those of CUDA, and those of the C library, as $CPP has it.
set -eu
export LC_ALL=C
source=$1 toolkit=$2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

names() {
    tr -c 'A-Za-z0-9_' '\n' | grep '^[A-Za-z]' | sort -u
}

library() {
    printf '#include <%s.h>\n' assert ctype errno float inttypes iso646 limits math stdalign stdarg stdbool stddef \
        stdio stdlib string time
}

# Without comments, strings and headers' names.
find -L "$source/emu/include" "$source/runtime/compat" \( -name '*.h' -o -name '*.def' \) -exec cat {} + |
    sed -Ez 's,/\*([^*]|\*+[^*/])*\*+/|"([^"\n]|\\")*"|<[a-z_/]+\.(h|def)>,,g' >"$scratch/code"
library | $CPP -std=c11 -P - >"$scratch/library"
library | $CPP -D_GNU_SOURCE -dM - >"$scratch/macros"
{
    cat "$scratch/library"
    sed -nE 's/^# *(define|undef) +(\w+).*/\2/p; /^# *(el)?if/p' "$scratch/macros" "$scratch/code"
} | names >"$scratch/kept"
names <"$scratch/code" | grep -vE '^(cu|nv)(da|blas|fft|rand|rtc|tx)?[A-Z_]|^CU([a-z_]|[A-Z]+_)|^cushim' |
    comm -23 - "$scratch/kept" >"$scratch/hidden"

# Only the outermost header acts, and only on macros that are there: the library may define others meanwhile.
shield() {
    mkdir -p "$1"
    sed 's/.*/#ifdef &\n#pragma push_macro("&")\n#undef &\n#define CUSHIM_HIDES_&\n#define CUSHIM_HIDES\n#endif/' \
        "$scratch/hidden" >"$1/hide.h"
    sed 's/.*/#ifdef CUSHIM_HIDES_&\n#undef CUSHIM_HIDES_&\n#pragma pop_macro("&")\n#endif/' \
        "$scratch/hidden" >"$1/restore.h"
    printf '%s\n' '#pragma push_macro("CUSHIM_SHIELDED")' '#ifndef CUSHIM_SHIELDED' '#define CUSHIM_SHIELDED' \
        '#include "hide.h"' '#endif' >"$1/enter.h"
    printf '%s\n' '#pragma pop_macro("CUSHIM_SHIELDED")' '#if !defined(CUSHIM_SHIELDED) && defined(CUSHIM_HIDES)' \
        '#undef CUSHIM_HIDES' '#include "restore.h"' '#endif' >"$1/leave.h"
}

# copy FOLDER TARGET
copy() {
    (cd "$source/$1" && find -L . -name '*.h' -o -name '*.def') | cut -c3- >"$scratch/headers"
    sed -n 's,/[^/]*$,,p' "$scratch/headers" | sort -u | while read -r folder; do mkdir -p "$toolkit/$2/$folder"; done
    shield "$toolkit/$2/cushim/shield"
    while read -r header; do
        case $header in
        cushim/* | crt/*) cat "$source/$1/$header" ;;
        *)
            guard=CUSHIM_READ_$(printf %s "$2/$header" | tr -c A-Za-z0-9 _)
            printf '#ifndef %s\n#define %s\n#include <cushim/shield/enter.h>\n' "$guard" "$guard"
            cat "$source/$1/$header"
            printf '#include <cushim/shield/leave.h>\n#endif\n'
            ;;
        esac >"$toolkit/$2/$header"
    done <"$scratch/headers"
}

umask 022
copy emu/include include
copy runtime/compat compat
