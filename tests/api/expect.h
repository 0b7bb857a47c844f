/* expect.h: the checks of the API's self-checking tests. Each ends the program at the first difference. */
#ifndef CUSHIM_TESTS_API_EXPECT_H
#define CUSHIM_TESTS_API_EXPECT_H

#include <cuda_runtime.h>

#include <stdio.h>
#include <stdlib.h>

static inline void expect_at(const char *file, int line, const char *text, long long got, long long wanted)
{
    if (got == wanted)
        return;
    fprintf(stderr, "%s:%d: %s is %lld, not %lld\n", file, line, text, got, wanted);
    exit(1);
}

#define EXPECT(expression, wanted) expect_at(__FILE__, __LINE__, #expression, (expression), (wanted))
#define SUCCEEDS(call) EXPECT(call, cudaSuccess)

#endif
