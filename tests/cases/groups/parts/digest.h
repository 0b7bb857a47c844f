// Prints the first words of a result and a hash of all of them.
#include <cstdio>

inline void show(const char *name, const void *result, size_t bytes)
{
    const unsigned *words = static_cast<const unsigned *>(result);
    unsigned long long hash = 0;
    printf("%s:", name);
    for (size_t i = 0; i < bytes / 4; i++) {
        hash = (hash * 1099511628211ull + words[i]) ^ hash >> 31;
        if (i < 6)
            printf(" %x", words[i]);
    }
    printf(" ... %016llx\n", hash);
}

__host__ __device__ inline unsigned scramble(unsigned x)
{
    x = (x ^ x >> 15) * 0x2c1b3c6du + 0x9e3779b9u;
    x = (x ^ x >> 12) * 0x297a2d39u;
    return x ^ x >> 15;
}
