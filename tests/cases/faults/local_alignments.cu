// A wide access to an array in local memory must be aligned too.
// engines: simd fiber
#include "parts/apart.h"

enum Form { HALF, WORD, LONG, VECTOR, GENERIC_VECTOR, STORED_VECTOR };

template <Form form> __global__ void reach(unsigned *out, int at, int count)
{
    __align__(16) unsigned own[512];
    for (int i = 0; i < count; i++)
        own[i] = i;
    size_t local = __cvta_generic_to_local(own) + at;
    unsigned x = 0, y = 0, z = 0, w = 0;
    unsigned long long both = 0;
    if (form == HALF)
        asm volatile("ld.local.u16 %0, [%1];" : "=r"(x) : "l"(local) : "memory");
    if (form == WORD)
        asm volatile("ld.local.u32 %0, [%1];" : "=r"(x) : "l"(local) : "memory");
    if (form == LONG)
        asm volatile("ld.local.u64 %0, [%1];" : "=l"(both) : "l"(local) : "memory");
    if (form == VECTOR)
        asm volatile("ld.local.v4.u32 {%0, %1, %2, %3}, [%4];" : "=r"(x), "=r"(y), "=r"(z), "=r"(w) : "l"(local) : "memory");
    if (form == GENERIC_VECTOR)
        asm volatile("ld.v4.u32 {%0, %1, %2, %3}, [%4];"
                     : "=r"(x), "=r"(y), "=r"(z), "=r"(w)
                     : "l"(count ? (char *)own + at : (char *)out)
                     : "memory");
    if (form == STORED_VECTOR) {
        asm volatile("st.local.v4.u32 [%0], {9, 8, 7, 6};" : : "l"(local) : "memory");
        x = own[0], y = own[1], z = own[4], w = own[5];
    }
    *out = x + 10 * y + 100 * z + 1000 * w + both + 10 * (both >> 32);
}

#define TRY(form, at) apart(#form " " #at, [] { auto *out = on_device<unsigned>(4); reach<form><<<1, 32>>>(out, at, 512); printf("%u ", fetch(out)); })

int main()
{
    TRY(HALF, 4);
    TRY(HALF, 3);
    TRY(WORD, 6);
    TRY(LONG, 8);
    TRY(LONG, 4);
    TRY(VECTOR, 16);
    TRY(VECTOR, 4);
    TRY(VECTOR, 6);
    TRY(GENERIC_VECTOR, 4);
    TRY(STORED_VECTOR, 4);
}
