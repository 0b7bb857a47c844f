/* expect.h: the checks of the API's self-checking tests. Each ends the program at the first difference. */
#ifndef CUSHIM_TESTS_API_EXPECT_H
#define CUSHIM_TESTS_API_EXPECT_H

#include <cuda_runtime.h>

#include <stdio.h>
#include <stdlib.h>

static inline void expect_at(const char *file, int line, const char *text, int got, int wanted)
{
    if (got == wanted)
        return;
    fprintf(stderr, "%s:%d: %s is %d, not %d\n", file, line, text, got, wanted);
    exit(1);
}

#define EXPECT(expression, wanted) expect_at(__FILE__, __LINE__, #expression, (int)(expression), (int)(wanted))
#define SUCCEEDS(call) EXPECT(call, cudaSuccess)

#endif
