#!/bin/sh
# sanitizers.sh: builds the core with its tests under ThreadSanitizer and under ASan, and runs them.
set -eu
: "${srcdir:=.}" "${CC:=cc}"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# With nothing configured, reports do without libbacktrace.
: >"$scratch/config.h"

# CC may hold several words.
compile() {
    # shellcheck disable=SC2086
    $CC -std=gnu11 -D_GNU_SOURCE -O1 -g -pthread -I"$scratch" -I"$srcdir" -I"$srcdir/emu/include" "$@"
}

status=77
for sanitizer in thread address; do
    echo 'int main(void) { return 0; }' >"$scratch/probe.c"
    if ! compile -fsanitize=$sanitizer "$scratch/probe.c" -o "$scratch/probe" || ! "$scratch/probe"; then
        echo "skipped: -fsanitize=$sanitizer does not work here"
        continue
    fi
    # What the tests never call is dropped, and with it the need for the math library.
    compile -fsanitize=$sanitizer -ffunction-sections -Wl,--gc-sections \
        "$srcdir"/tests/core/*.c "$srcdir"/emu/core/*/*.c "$srcdir"/emu/core/os/cpu/*.c \
        "$srcdir"/emu/device/*.c "$srcdir"/emu/support/*.c -lm -ldl -o "$scratch/tests"
    # ThreadSanitizer would otherwise sleep for a second at the end of each test.
    TSAN_OPTIONS=atexit_sleep_ms=0 "$scratch/tests"
    status=0
done
exit $status
