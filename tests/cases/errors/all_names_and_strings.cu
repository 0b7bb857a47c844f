// The name and message of every error code that exists.
#include <cstdio>

int main() {
    for (int code = 0; code <= 10000; code++) {
        const char *name = cudaGetErrorName((cudaError_t)code);
        if (name[0] == 'c') printf("%d %s: %s\n", code, name, cudaGetErrorString((cudaError_t)code));
    }
}
