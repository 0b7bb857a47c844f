// Waits whose loop names nothing volatile or atomic, and waits that have no loop.
#include "parts/meet.h"

template <class T> struct afresh {
    using pointer = volatile T *;
};

WAY(through_auto)
{
    auto place = afresh<int>::pointer(flags);
    for (auto at = place; !*at;) {
    }
    return *place;
}

__device__ int read_first(int *flags)
{
    return atomicAdd(flags, 0);
}

__device__ int read_second(int *flags)
{
    return flags[1];
}

__device__ int (*readers[])(int *) = {read_first, read_second};

WAY(through_a_pointer)
{
    int seen = 0;
    while (!seen)
        seen = readers[flags[2]](flags);
    return seen;
}

__device__ __noinline__ void fetch(int *flags, int *into)
{
    *into = atomicAdd(flags, 0);
}

WAY(through_an_argument)
{
    int seen;
    do
        fetch(flags, &seen);
    while (!seen);
    return seen;
}

struct until_set {
    int *flag;

    __device__ until_set begin() const
    {
        return *this;
    }

    __device__ until_set end() const
    {
        return *this;
    }

    __device__ bool operator!=(const until_set &) const
    {
        return !atomicAdd(flag, 0);
    }

    __device__ void operator++()
    {
    }

    __device__ int operator*() const
    {
        return 0;
    }
};

WAY(over_a_range)
{
    for (int zero : until_set{flags})
        flags[1] = zero;
    return atomicAdd(flags, 0);
}

WAY(in_a_declaration)
{
    while (bool is_unset = until_set{flags} != until_set{flags})
        flags[1] = is_unset;
    return atomicAdd(flags, 0);
}

__device__ __noinline__ int ask_again(int *flags)
{
    if (int seen = atomicAdd(flags, 0))
        return seen;
    return ask_again(flags);
}

WAY(by_recursion)
{
    return ask_again(flags);
}

int main()
{
    TRY(through_auto);
    TRY(through_a_pointer);
    TRY(through_an_argument);
    TRY(over_a_range);
    TRY(in_a_declaration);
    TRY(by_recursion);
}
