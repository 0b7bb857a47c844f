// Waits that look like loops which get on by themselves: they count, probe, draw tickets or retry a swap.
#include "parts/meet.h"

WAY(counting)
{
    for (long long i = 0; i < 1LL << 40; i++)
        if (int seen = *(volatile int *)flags)
            return seen;
    return 0;
}

WAY(stepping_back)
{
    int seen = 0;
    for (int i = 0; i < 4; i++) {
        seen = atomicOr(flags, 0);
        if (!seen)
            i--;
    }
    return seen;
}

WAY(probing)
{
    unsigned slot = 3;
    while (atomicCAS(&flags[slot % 8], 7, 9) != 7)
        slot += 5;
    return atomicAdd(flags, 0);
}

WAY(drawing_tickets)
{
    int ticket;
    do
        ticket = atomicAdd(flags, 8);
    while (!(ticket & 7));
    return ticket & 7;
}

WAY(swapping)
{
    int old = 0, assumed;
    do {
        assumed = old;
        old = atomicCAS(flags, assumed, assumed);
    } while (old != assumed || !old);
    return old;
}

WAY(through_an_array)
{
    int copies[4] = {0, 0, 0, 0};
    for (unsigned i = 0; !copies[i * i % 4]; i++)
        copies[i % 4] = *(volatile int *)flags;
    return *(volatile int *)flags;
}

WAY(by_a_branch)
{
    int rounds_left = 3;
    while (rounds_left)
        if (*(volatile int *)flags)
            atomicAdd(&flags[1], rounds_left--);
    return atomicAdd(&flags[1], 0);
}

int main()
{
    TRY(counting);
    TRY(stepping_back);
    TRY(probing);
    TRY(drawing_tickets);
    TRY(swapping);
    TRY(through_an_array);
    TRY(by_a_branch);
}
