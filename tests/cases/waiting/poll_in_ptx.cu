// Waits by inline PTX, and by a 128-bit atomic.
// engines: simd fiber
#include "parts/meet.h"

WAY(acquiring_in_turn)
{
    int seen = 0;
    for (unsigned i = 1; !seen; i++)
        asm volatile("ld.acquire.gpu.u32 %0, [%1];" : "=r"(seen) : "l"(flags + i % 8) : "memory");
    return seen;
}

WAY(within_one_statement)
{
    int seen;
    asm volatile("{ .reg .pred unset; AGAIN: ld.relaxed.gpu.u32 %0, [%1]; setp.eq.u32 unset, %0, 0; @unset bra AGAIN; }"
                 : "=r"(seen)
                 : "l"(flags)
                 : "memory");
    return seen;
}

struct alignas(16) quad {
    int words[4];
};

WAY(swapping_128_bits)
{
    quad wanted = {{7, 0, 0, 0}};
    while (!atomicCAS((quad *)flags, wanted, wanted).words[0]) {
    }
    return atomicAdd(flags, 0);
}

int main()
{
    TRY(acquiring_in_turn);
    TRY(within_one_statement);
    TRY(swapping_128_bits);
}
