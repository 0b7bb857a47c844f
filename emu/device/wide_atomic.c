/* wide_atomic.c: 128-bit atomics. They are out of line so that programs need neither libatomic nor -mcx16. */
#include "emu/include/cushim/device_support.h"

#include <string.h>

__extension__ typedef unsigned __int128 wide;

#ifdef __x86_64__
__attribute__((target("cx16")))
#endif
static wide
swap_if_equal(void *address, wide expected, wide value)
{
    return __sync_val_compare_and_swap((wide *)address, expected, value);
}

static wide load(const void *bytes)
{
    wide value;
    memcpy(&value, bytes, sizeof value);
    return value;
}

void cushim_atomic_compare_exchange_128(void *address, void *expected, const void *value)
{
    wide old = swap_if_equal(address, load(expected), load(value));
    memcpy(expected, &old, sizeof old);
}

void cushim_atomic_exchange_128(void *address, void *value)
{
    wide guess = 0, old;
    while ((old = swap_if_equal(address, guess, load(value))) != guess)
        guess = old;
    memcpy(value, &old, sizeof old);
}
