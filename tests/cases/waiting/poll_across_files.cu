// The read that a loop waits on is in another file, or the whole loop is.
// flags: -rdc=true parts/peek.cu
#include "parts/meet.h"

__device__ void peek(int *flag, int *into);
__device__ int hold(int *flag);

WAY(reading_there)
{
    int seen = 0;
    while (!seen)
        peek(flags, &seen);
    return seen;
}

WAY(looping_there)
{
    return hold(flags);
}

int main()
{
    TRY(reading_there);
    TRY(looping_there);
}
